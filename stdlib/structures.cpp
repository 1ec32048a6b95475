#include "stdlib/structures.h"

#include "compiler/support/hash.h"
#include "compiler/support/limits.h"
#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

I32 frameWord(ir::Graph& graph, std::size_t byteOffset, int element = 0) {
    return ir::bankWord(graph, ir::Bank::Frame, byteOffset / sizeof(u32) + element);
}

I32 frameSeed(Call& call) { return frameWord(call.environment().graph(), offsetof(ir::FrameWords, seed)); }

I32 matrix(ir::Graph& graph, int row, int column) {
    return frameWord(graph, offsetof(ir::FrameWords, rows), 3 * row + column);
}

ir::Position framePosition(ir::Graph& graph, std::size_t byteOffset) {
    return {frameWord(graph, byteOffset, 0), frameWord(graph, byteOffset, 1), frameWord(graph, byteOffset, 2)};
}

/// The matrix only turns and mirrors, so its inverse is its transpose.
Value worldToLocal(ir::Graph& graph, const ir::Position& world) {
    const ir::Position translation = framePosition(graph, offsetof(ir::FrameWords, translation));
    ir::Position local;
    for (int column = 0; column < 3; ++column)
        for (int row = 0; row < 3; ++row)
            local[column] = local[column] + matrix(graph, row, column) * (world[row] - translation[row]);
    return toFloats(local);
}

Value spawn(Call& call) {
    Environment& environment = call.environment();
    const ir::Place column = ir::Place::own(environment.graph()).projected(Dim::Flat);
    const I32 z = toInt(environment.valueIn(3, column).number());
    // ac-worldgen reads these two in the chunk at z = 0, whatever height the structure starts at.
    const ir::Place atSpawn = ir::Place::inChunk(column.origin, {column.local[0], column.local[1], z & 15});
    const Mask spawns = environment.valueIn(4, atSpawn).mask();
    const I32 rule = environment.valueIn(0, atSpawn).word();
    const I32 seed = environment.program().seedStructures ? hash::step(seedBits(call[2]), I32(environment.worldSeed()))
                                                          : seedBits(call[2]);
    return environment.spawn(
        {spawns, ir::select(spawns, z, 0), ir::select(spawns, rule, 0), toInt(call[1].number()), seed});
}

} // namespace

ir::Position frameOrigin(ir::Graph& graph) { return framePosition(graph, offsetof(ir::FrameWords, origin)); }

ir::Position localToWorld(ir::Graph& graph, const ir::Position& local) {
    ir::Position world = framePosition(graph, offsetof(ir::FrameWords, translation));
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            world[row] = world[row] + matrix(graph, row, column) * local[column];
    return world;
}

void defineStructures(Library& library) {
    library.section("Structures");
    const Parameter maxRadius{
        Type::Float, "maxRadius", Role::MaxRadius,
        wholeNumbers(0, kMaxSpawnRadius, "it counts whole chunks, and from -1 down no structure shows")};
    Signature spawning = positional(Type::Block, DimRule::Solid,
                                    {{Type::Rule, "entry", Role::AtSpawn},
                                     maxRadius,
                                     seedParameter(),
                                     {Type::Float, "spawnZ", Role::SampledLow},
                                     {Type::Bool, "condition", Role::AtSpawn}});
    spawning.spawns = true;
    library
        .function("spawn2D",
                  "Grows a structure by the rule `entry` from every column where `condition` holds, at the height "
                  "`spawnZ`, and gives their blocks; `block.undefined` elsewhere. A structure shows only within "
                  "`maxRadius` chunks, at most 64, of the chunk it starts in. 3D.")
        .overload(spawning, spawn);

    library
        .function("localPos", "A position in the coordinates of the current rule, expansion or component: that of the "
                              "block being computed (3D), or a given one in the world, truncated to whole numbers.")
        .overload(
            inFrame(positional(Type::Float3, DimRule::Solid, {})),
            [](Call& call) { return worldToLocal(call.environment().graph(), call.environment().place().position); })
        .overload(inFrame(positional(Type::Float3, DimRule::Highest, {{Type::Float3, "world"}})),
                  [](Call& call) { return worldToLocal(call.environment().graph(), toPosition(call[0])); });

    library.function("localSeed", "A whole number from 0 to 65534 that differs for each use of a rule or component. C.")
        .overload(inFrame(positional(Type::Float, DimRule::Constant, {})),
                  [](Call& call) { return toFloat(frameSeed(call) % 65535); });

    library.function("randL", "A random number from 0 to 1, one for each use of a rule or component. C.")
        .overload(inFrame(positional(Type::Float, DimRule::Constant, {seedParameter()})),
                  [](Call& call) { return unit(hash::step(seedBits(call[0]), frameSeed(call))); });
}

} // namespace woglac::stdlib
