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
    OfLast,
    FirstOrFlat, ///< The first argument's, but at least 2D.
    HighestOrFlat,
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
    case DimRule::Highest:
    case DimRule::HighestOrFlat: {
        D highest = constant(rule == DimRule::Highest ? Dim::Constant : Dim::Flat);
        for (const D& arg : args)
            highest = max(highest, arg);
        return highest;
    }
    case DimRule::Lowest: return min(args[0], args[1]);
    case DimRule::OfLast: return args.back();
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
    Constant,   ///< Must be known, and meet its parameter's demand.
    Sampled,    ///< Read at other positions, at any height.
    SampledLow, ///< Read at other positions, always at z = 0.
    AtSpawn,    ///< Read at a spawn point's x and y, and at z & 15.
    BiomeParam, ///< Must be an `ExprKind::BiomeParam`, which is allowed nowhere else.
    Layout,     ///< A variable whose value is a spawn. Its blocks are not read.
    Picture,    ///< A file's name in the source, and a literal index into the program's pictures from then on.
};

/// Whether a call reads the argument at one position only, so that its meaning is simply handed the value.
constexpr bool isReadInOnePlace(Role role) { return role <= Role::Constant; }

/// Whether a call with such a first argument has a syntax of its own.
constexpr bool isSpecial(Role role) { return role >= Role::BiomeParam; }

/// The values that a parameter is meant for. Others are legal, but the built-in quietly makes something else of them,
/// so `woglac check` warns of a constant that is not among these. For a vector they hold for each component.
struct StatedValues {
    float lowest = -INFINITY, highest = INFINITY;
    bool isWhole = false;
    std::vector<float> choices; ///< If there are any, it should be one of them.
    std::string_view otherwise; ///< What becomes of other values, as a hint.
};

/// What an argument must be, if it is known.
struct Demand {
    std::string wording; ///< Follows "must be a".
    bool (*accepts)(float);
};

/// What is wrong with a call's arguments taken together, or nothing. It sees each Float that is known.
using Objection = std::string (*)(std::span<const std::optional<float>>);

struct Parameter {
    Type type;
    std::string name;
    Role role = Role::Plain;
    std::optional<StatedValues> stated;
    std::optional<Demand> demand;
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
    bool isSelect = false;       ///< Evaluation reaches only the side that the first argument chooses.
    bool spawns = false;         ///< Grows structures from the rule in its first argument.
    bool comparesBlocks = false; ///< By their IDs.
    u32 onlyInEdition = 0;
    std::size_t repeated = 0; ///< So many of its last parameters may be given again, any number of times.
    Objection objection = nullptr;

    bool isIn(u32 edition) const { return onlyInEdition == 0 || onlyInEdition == edition; }

    const Parameter& parameter(std::size_t arg) const {
        const std::size_t count = parameters.size();
        return parameters[arg < count ? arg : count - repeated + (arg - count) % repeated];
    }

    bool takes(std::span<const Type> types) const {
        const std::size_t count = parameters.size();
        bool fits =
            types.size() == count || (repeated > 0 && types.size() > count && (types.size() - count) % repeated == 0);
        for (std::size_t arg = 0; fits && arg < types.size(); ++arg)
            fits = parameter(arg).type == types[arg];
        return fits;
    }
};

/// An index into the standard library's overloads.
using BuiltinId = u32;

} // namespace woglac::ir
