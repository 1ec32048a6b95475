#include "stdlib/structures.h"

#include "compiler/support/hash.h"
#include "compiler/support/limits.h"
#include "stdlib/families.h"

#include <fmt/format.h>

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

SpawnArguments sharedArguments(Call& call) {
    Environment& environment = call.environment();
    const I32 seed = environment.program().seedStructures ? hash::step(seedBits(call[2]), environment.worldSeed())
                                                          : seedBits(call[2]);
    return {.radius = toInt(call[1].number()), .seed = seed};
}

Value spawn2D(Call& call) {
    Environment& environment = call.environment();
    const ir::Place column = ir::Place::own(environment.graph()).projected(Dim::Flat);
    const I32 z = toInt(environment.valueIn(3, column).number());
    // ac-worldgen reads these two in the chunk at z = 0, whatever height the structure starts at.
    const ir::Place atSpawn = environment.program().edition == 1
                                  ? ir::Place::inChunk(column.origin, {column.local[0], column.local[1], z & 15})
                                  : ir::Place::at({column.position[0], column.position[1], z});
    SpawnArguments arguments = sharedArguments(call);
    arguments.spawns = environment.valueIn(4, atSpawn).mask();
    arguments.height = ir::select(arguments.spawns, z, 0);
    arguments.rule = ir::select(arguments.spawns, environment.valueIn(0, atSpawn).word(), 0);
    return environment.spawn(arguments);
}

i32 constantIn(const Call& call, int arg) { return toInt32(std::floor(call[arg].number().known().value())); }

Value spawn3D(Call& call) {
    Environment& environment = call.environment();
    const ir::Place cell = ir::Place::own(environment.graph());
    SpawnArguments arguments = sharedArguments(call);
    arguments.spawns = environment.valueIn(5, cell).mask();
    arguments.rule = environment.valueIn(0, cell).word();
    arguments.heights = {constantIn(call, 3), constantIn(call, 4)};
    return environment.spawn(arguments);
}

std::string objectToHeights(std::span<const std::optional<float>> args) {
    const float steps = args[4].value_or(NAN) - args[3].value_or(NAN);
    if (steps < 0)
        return "has its 'zLow' above its 'zHigh'; swap them";
    return steps > kMaxSearchSteps ? fmt::format("has 'zLow' and 'zHigh' {} blocks apart, more than the limit of {}",
                                                 steps, kMaxSearchSteps)
                                   : "";
}

void defineSpawns(Library& library) {
    const auto signatureWith = [](Role ofSite, std::vector<Parameter> parameters) {
        const Parameter maxRadius{
            Type::Float, "maxRadius", Role::MaxRadius,
            wholeNumbers(0, kMaxSpawnRadius, "it counts whole chunks, and from -1 down no structure shows")};
        parameters.insert(parameters.begin(), {{Type::Rule, "entry", ofSite}, maxRadius, seedParameter()});
        parameters.push_back({Type::Bool, "condition", ofSite});
        Signature signature = positional(Type::Block, DimRule::Solid, std::move(parameters));
        signature.spawns = true;
        return signature;
    };
    const Parameter spawnZ{Type::Float, "spawnZ", Role::SampledLow};
    library
        .function("spawn2D",
                  "Grows a structure by the rule `entry` from every column where `condition` holds, at the height "
                  "`spawnZ`, and gives their blocks; `block.undefined` elsewhere. `condition` and `entry` are read at "
                  "that height, or in edition 1 at that height modulo 16. A structure shows only within `maxRadius` "
                  "chunks, at most 64, of the chunk it starts in. 3D.")
        .overload(inEdition(1, signatureWith(Role::AtSpawn, {spawnZ})), spawn2D)
        .overload(inEdition(2, signatureWith(Role::Sampled, {spawnZ})), spawn2D);

    const ir::Demand height = wholeBetween<INT32_MIN, INT32_MAX>();
    Signature stacked =
        signatureWith(Role::Sampled, {constantParameter("zLow", height), constantParameter("zHigh", height)});
    stacked.objection = objectToHeights;
    library
        .function("spawn3D", "Like `spawn2D`, but a structure starts at every block from `zLow` to `zHigh` where "
                             "`condition` holds. Those two are constants, at most 4,096 apart. 3D.")
        .overload(stacked, spawn3D);
}

void defineArea(Library& library, std::string name, std::string description, ir::Areas::Measure measure) {
    const std::vector<Parameter> parameters{{Type::Block, "spawn", Role::Layout},
                                            {Type::Float, "name", Role::Once},
                                            constantParameter("reach", wholeBetween<1, kMaxReach>())};
    library.function(std::move(name), std::move(description))
        .overload(positional(Type::Float, DimRule::Flat, parameters), [=](Call& call) {
            return call.environment().measure(0, constantIn(call, 1), constantIn(call, 2), measure);
        });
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
    defineSpawns(library);
    defineArea(library, "area_distance",
               "Written `area(spawn, name, distance, reach)`: the horizontal distance to the nearest area of that name "
               "in the structures of a spawn, or `reach` if none is nearer. `reach` is a constant from 1 to 64. 2D.",
               ir::Areas::kDistance);
    defineArea(library, "area_floor",
               "Written `area(spawn, name, floor, reach)`: the lowest z of the area over this column. Beside the areas "
               "it is a mean of those within `reach`, in which the nearest counts most, and further away it is 0. 2D.",
               ir::Areas::kFloor);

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
