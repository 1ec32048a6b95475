#pragma once

#include "compiler/ir/place.h"
#include "compiler/plan/plan.h"
#include "stdlib/library.h"

namespace woglac::stdlib {

using ir::F32;
using ir::I32;
using ir::Mask;
using ir::RoutineId;
using ir::Term;

/// A value of the language in kernel IR: one term, or one for each component of a vector.
struct Value {
    std::array<Term, 3> parts;
    int size = 1;

    Value() = default;
    Value(Term only) : parts{only} {}
    Value(F32 x, F32 y) : parts{x, y}, size(2) {}
    Value(F32 x, F32 y, F32 z) : parts{x, y, z}, size(3) {}

    template <class Part>
    static Value build(int size, Part part) {
        Value value;
        value.size = size;
        for (int i = 0; i < size; ++i)
            value.parts[i] = part(i);
        return value;
    }

    /// A component. A Float stands for all of them.
    F32 operator[](int i) const { return F32(parts[size == 1 ? 0 : i]); }
    F32 number() const { return F32(parts[0]); }
    Mask mask() const { return Mask(parts[0]); }
    I32 word() const { return I32(parts[0]); }
    std::span<const Term> terms() const { return std::span(parts).first(size); }
    std::vector<Term> list() const { return {parts.begin(), parts.begin() + size}; }
};

constexpr ir::Kind kindOf(Type type) {
    return type <= Type::Float3 ? ir::Kind::F32 : type == Type::Bool ? ir::Kind::Mask : ir::Kind::I32;
}

inline Value select(Mask mask, const Value& a, const Value& b) {
    return Value::build(a.size, [&](int i) { return ir::selectTerm(mask, a.parts[i], b.parts[i]); });
}

/// What one biome gives for a param.
struct BiomeValue {
    u32 biome;
    Value value;
    bool isSet;
};

/// The column's `ir::BiomeTile` or, for a place that is not in one column, the scattered map.
using BiomeMapView = std::variant<ir::Ptr, ir::FieldId>;

/// Whether, at what height and by which rule a column spawns, and what all columns share. With `heights`, each block
/// between those two spawns for itself.
struct SpawnArguments {
    Mask spawns;
    I32 height, rule;
    I32 radius, seed;
    std::optional<std::array<i32, 2>> heights;
};

/// What a built-in that is not pointwise may ask of the compiler. Arguments are named by their index.
class Environment {
public:
    virtual ir::Graph& graph() = 0;
    virtual const ir::Program& program() = 0;
    virtual I32 worldSeed() = 0;
    /// The switch `tables`.
    virtual bool tabulates() = 0;
    /// Where the call is evaluated, after projection.
    virtual const ir::Place& place() = 0;

    /// An argument at any position.
    virtual Value sample(int arg, const ir::Position& position) = 0;
    /// An argument computed in line.
    virtual Value valueIn(int arg, const ir::Place& place) = 0;

    // The values here of the fields that the runtime computes. Their arguments are values of the kernel's own cell.

    virtual Mask discs(I32 seed, F32 radius) = 0;
    virtual F32 extreme(F32 value, ir::Op minOrMax) = 0;
    virtual I32 spawn(const SpawnArguments& arguments) = 0;

    virtual F32 findZ(int condition, int from, int to) = 0;
    /// `stepsTo`, unless the caller is to sample each step.
    virtual std::optional<I32> scan(int condition, i32 reach) = 0;
    virtual F32 measure(int spawn, u32 areaName, i32 reach, ir::Areas::Measure measure) = 0;

    virtual const Raster& picture(int arg) = 0;
    virtual I32 pixel(int arg, u32 channel, I32 x, I32 y) = 0;
    virtual I32 withoutStates(I32 block) = 0;

    virtual BiomeMapView biomeMap() = 0;
    /// For each biome in the set of the param that an argument names.
    virtual std::vector<BiomeValue> biomeValues(int arg) = 0;
    /// The same, but empty for the biomes of the grid.
    virtual std::vector<F32> biomeScores(int arg) = 0;
    /// The local position of the node that an argument names.
    virtual ir::Position nodePosition(int arg) = 0;

protected:
    ~Environment() = default;
};

/// One use of a built-in, as its meaning sees it.
class Call {
public:
    explicit Call(std::vector<Value> args, Environment* environment = nullptr)
        : args_(std::move(args)), environment_(environment) {}

    /// An argument that is read here, or once. The others come through `environment()`.
    const Value& operator[](int arg) const { return args_[arg]; }
    int size() const { return static_cast<int>(args_.size()); }
    Environment& environment() const { return *environment_; }

private:
    std::vector<Value> args_;
    Environment* environment_;
};

} // namespace woglac::stdlib
