#pragma once

#include "compiler/support/types.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace woglac::ir {

/// How a call's dimensionality follows from its arguments'.
enum class DimRule : u8 {
    Constant,
    PerChunk,
    Flat,
    Solid,
    Highest,
    Lowest,
    OfSecond,
    FirstOrFlat, ///< The first argument's, but at least 2D.
};

/// The rule that always gives `dim`.
constexpr DimRule always(Dim dim) { return static_cast<DimRule>(dim); }
static_assert(always(Dim::Constant) == DimRule::Constant && always(Dim::Solid) == DimRule::Solid);

/// `D` is `Dim`, or a kernel value where a structure param leaves the dimensionality open until run time.
/// `constant` makes a `D` from a `Dim`.
template <class D, class MakeConstant>
D applyRule(DimRule rule, std::span<const D> args, MakeConstant constant) {
    using std::max;
    using std::min;
    switch (rule) {
    case DimRule::Highest: {
        D highest = constant(Dim::Constant);
        for (const D& arg : args)
            highest = max(highest, arg);
        return highest;
    }
    case DimRule::Lowest: return min(args[0], args[1]);
    case DimRule::OfSecond: return args[1];
    case DimRule::FirstOrFlat: return max(args[0], constant(Dim::Flat));
    default: return constant(static_cast<Dim>(rule));
    }
}

inline Dim applyRule(DimRule rule, std::span<const Dim> args) {
    return applyRule(rule, args, [](Dim dim) { return dim; });
}

/// Where a built-in reads an argument, and what the checker demands of it.
enum class Role : u8 {
    Plain,      ///< Read at the call's own (projected) position.
    Once,       ///< Read at (0, 0, 0).
    Scale,      ///< Read at (0, 0, 0); a known value below 1 is an error.
    MaxRadius,  ///< Read at (0, 0, 0); a known value above `kMaxSpawnRadius` is an error.
    Octaves,    ///< Must be a known whole number from 1 to `kMaxOctaves`.
    Sampled,    ///< Read at other positions, at any height.
    SampledLow, ///< Read at other positions, always at z = 0.
    AtSpawn,    ///< Read at a spawn point's x and y, and at z & 15.
    BiomeParam, ///< Must be an `ExprKind::BiomeParam`, which is allowed nowhere else.
};

/// Whether a call reads the argument at one position only, so that its meaning is simply handed the value.
constexpr bool isReadInOnePlace(Role role) {
    return role != Role::Sampled && role != Role::SampledLow && role != Role::AtSpawn && role != Role::BiomeParam;
}

/// The values that a parameter is meant for. Others are legal, but the built-in quietly makes something else of them,
/// so `woglac check` warns of a constant that is not among these. For a vector they hold for each component.
struct StatedValues {
    float lowest = -INFINITY, highest = INFINITY;
    bool isWhole = false;
    std::vector<float> choices; ///< If there are any, it should be one of them.
    std::string_view otherwise; ///< What becomes of other values, as a hint.
};

struct Parameter {
    Type type;
    std::string name;
    Role role = Role::Plain;
    std::optional<StatedValues> stated;
};

/// One overload of a built-in: all that the checker and the printer need to know of it.
struct Signature {
    std::string name;
    Type result;
    std::vector<Parameter> parameters;
    DimRule dim = DimRule::Highest;
    bool isPointwise = false;     ///< Its value follows from its arguments' values alone.
    bool isComponentwise = false; ///< And each component from the same component of its vector arguments.
    bool usesFrame = false;
    bool isSelect = false; ///< Evaluation reaches only the side that the first argument chooses.
    bool spawns = false;   ///< Grows structures from the rule in its first argument.
};

/// An index into the standard library's overloads.
using BuiltinId = u32;

} // namespace woglac::ir
