#include "stdlib/families.h"
#include "stdlib/structures.h"

namespace woglac::stdlib {
namespace {

Value here(Call& call, int axes = 3) { return toFloats(call.environment().place().position, axes); }

/// The first argument, some way from here.
Value sampleBeside(Call& call, const ir::Position& step) {
    const auto& [x, y, z] = call.environment().place().position;
    return call.environment().sample(0, {x + step[0], y + step[1], z + step[2]});
}

/// The first argument east, west, north and south of here, as far away as the second says.
std::array<Value, 4> sampleAround(Call& call) {
    const I32 n = toInt(call[1].number());
    return {sampleBeside(call, {n, 0, 0}), sampleBeside(call, {0 - n, 0, 0}), sampleBeside(call, {0, n, 0}),
            sampleBeside(call, {0, 0 - n, 0})};
}

Value gradient(Call& call) {
    const auto [east, west, north, south] = sampleAround(call);
    // The 1 is ac-worldgen's: a true central difference would divide by 2 d.
    const F32 factor = 1.0f / (1.0f + 2.0f * call[1].number());
    return {(east[0] - west[0]) * factor, (north[0] - south[0]) * factor};
}

Value average(Call& call) {
    const Value centre = sampleBeside(call, {0, 0, 0});
    const std::array<Value, 4> around = sampleAround(call);
    return Value::build(centre.size, [&](int i) {
        return (centre[i] + around[0][i] + around[1][i] + around[2][i] + around[3][i]) * 0.2f;
    });
}

void defineExtreme(Library& library, std::string name, std::string description, ir::Op minOrMax) {
    library.function(std::move(name), std::move(description))
        .overload(positional(Type::Float, DimRule::PerChunk, {{Type::Float, "v", Role::Sampled}}), [minOrMax](
                                                                                                       Call& call) {
            Environment& environment = call.environment();
            return environment.extreme(environment.valueIn(0, ir::Place::own(environment.graph())).number(), minOrMax);
        });
}

void definePositions(Library& library) {
    library.section("Position");
    library
        .function("worldPos",
                  "The position of the block being computed (3D). Inside a structure it also gives the world position "
                  "of a local one, truncated to whole numbers, or of a node.")
        .overload(positional(Type::Float3, DimRule::Solid, {}), [](Call& call) { return here(call); })
        .overload(inFrame(positional(Type::Float3, DimRule::Highest, {{Type::Float3, "local"}})),
                  [](Call& call) { return toFloats(localToWorld(call.environment().graph(), toPosition(call[0]))); })
        .overload(inFrame(positional(Type::Float3, DimRule::Highest, {{Type::ComponentNode, "node"}})),
                  [](Call& call) { return toFloats(nodeInWorld(call, 0)); });
    library.function("worldPos2D", "The x and y of the block being computed. Unlike `worldPos()::xy()`, it is 2D.")
        .overload(positional(Type::Float2, DimRule::Flat, {}), [](Call& call) { return here(call, 2); });

    const Meaning flatDistance = [](Call& call) { return length(here(call, 2) - call[0]); };
    library
        .function("distanceTo", "The distance from the block being computed to a point or, inside a structure, a node. "
                                "3D, but 2D for a Float2.")
        .overload(positional(Type::Float, DimRule::Solid, {{Type::Float3, "target"}}),
                  [](Call& call) { return length(here(call) - call[0]); })
        .overload(positional(Type::Float, DimRule::Flat, {{Type::Float2, "target"}}), flatDistance)
        .overload(inFrame(positional(Type::Float, DimRule::Solid, {{Type::ComponentNode, "node"}})),
                  [](Call& call) { return length(toFloats(nodeInWorld(call, 0)) - here(call)); });
    library.function("distanceTo2D", "The distance from the block being computed to a point, ignoring height. 2D.")
        .overload(positional(Type::Float, DimRule::Flat, {{Type::Float3, "target"}}), flatDistance);
}

} // namespace

Value toFloats(const ir::Position& position, int axes) {
    return Value::build(axes, [&](int axis) { return toFloat(position[axis]); });
}

ir::Position toPosition(const Value& v) { return {toInt(v[0]), toInt(v[1]), v.size == 3 ? toInt(v[2]) : I32(0)}; }

ir::Position blockAt(const Value& v) {
    return toPosition(Value::build(v.size, [&](int axis) { return floor(v[axis]); }));
}

void defineSampling(Library& library) {
    definePositions(library);
    library.section("Sampling");

    library.function("sampleAt",
                     "The value of `v` at a position, truncated to whole numbers, with z = 0 for a Float2; "
                     "or at a node. It has the position's dimensionality, or for a node the lower of the two.");
    for (Type type : kAllTypes) {
        const Parameter v{type, "v", Role::Sampled};
        for (Type position : {Type::Float3, Type::Float2})
            library.overload(positional(type, DimRule::OfLast, {v, {position, "position"}}),
                             [](Call& call) { return call.environment().sample(0, toPosition(call[1])); });
        library.overload(inFrame(positional(type, DimRule::Lowest, {v, {Type::ComponentNode, "node"}})),
                         [](Call& call) { return call.environment().sample(0, nodeInWorld(call, 1)); });
    }

    library.function("sampleOffset", "The value of `v` at an offset from here, truncated to whole numbers. "
                                     "3D if `v` is or, in edition 2, if the offset is; otherwise 2D.");
    for (Type type : kAllTypes) {
        for (Type offset : {Type::Float3, Type::Float2}) {
            const std::vector<Parameter> parameters{{type, "v", Role::Sampled}, blocksParameter(offset, "offset")};
            const Meaning meaning = [](Call& call) { return sampleBeside(call, toPosition(call[1])); };
            library.overload(inEdition(1, positional(type, DimRule::FirstOrFlat, parameters)), meaning);
            library.overload(inEdition(2, positional(type, DimRule::HighestOrFlat, parameters)), meaning);
        }
    }

    library.function("as2D", "The value of `v` at z = 0, as a 2D field.");
    for (Type type : kAllTypes)
        library.overload(positional(type, DimRule::Flat, {{type, "v", Role::Sampled}}),
                         [](Call& call) { return call.environment().valueIn(0, call.environment().place()); });

    library
        .function("sampleGradient2D", "The slope of `v` along x and y: the difference of the samples `distance` to "
                                      "either side, divided by `1 + 2 * distance`. 3D if `v` is, and otherwise 2D.")
        .overload(positional(Type::Float2, DimRule::FirstOrFlat,
                             {{Type::Float, "v", Role::Sampled}, blocksParameter(Type::Float, "distance")}),
                  gradient);

    library.function("sampleAvg2D", "The mean of `v` here and at the four points `distance` away along x and y. "
                                    "3D if `v` is, and otherwise 2D.");
    for (Type type : kNumberTypes)
        library.overload(positional(type, DimRule::FirstOrFlat,
                                    {{type, "v", Role::Sampled}, blocksParameter(Type::Float, "distance")}),
                         average);

    defineExtreme(library, "minPC", "The lowest value of `v` in this column's chunk at z = 0. PC.", ir::Op::FMin);
    defineExtreme(library, "maxPC", "The highest value of `v` in this column's chunk at z = 0. PC.", ir::Op::FMax);
}

} // namespace woglac::stdlib
