#include "tests/differential/random_program.h"

#include "tests/differential/parts.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace woglac::test {
namespace {

enum class Flavour : u8 { Terrain, BoundsTraps, Structures, Biomes, Arbitrary };

constexpr std::array kFlavours{Flavour::Terrain,   Flavour::BoundsTraps, Flavour::Structures, Flavour::Biomes,
                               Flavour::Arbitrary, Flavour::BoundsTraps, Flavour::Structures};

/// Where floats grow coarse, and where integers wrap. There is room for two chunks from each.
constexpr std::array kFar{1 << 12, -(1 << 16), -1'000'000,     1 << 20,        (1 << 22) - 16, (1 << 24) - 16,
                          1 << 27, -(1 << 30), INT32_MAX - 31, INT32_MAX - 31, INT32_MIN};

Int3 chooseHome(Dice& dice) {
    Int3 home{kChunkSide * dice.between(-2, 1), kChunkSide * dice.between(-2, 1), 0};
    for (int axis = 0; axis < 2; ++axis)
        if (dice.chance(15))
            home[axis] = dice.pick(kFar);
    if (dice.chance(15))
        home[2] = dice.pick(std::array{-32, 4096, -1'000'000, 1 << 22});
    return home;
}

/// Two by two columns from `home`, between two heights above it, and three chunks far out.
std::vector<Int3> chooseChunks(Dice& dice, Int3 home, i32 lowest, i32 highest) {
    std::vector<Int3> chunks;
    for (i32 y : {0, kChunkSide})
        for (i32 x : {0, kChunkSide})
            for (i32 z = lowest; z <= highest; z += kChunkSide)
                chunks.push_back({home[0] + x, home[1] + y, home[2] + z});
    const i32 surface = home[2] + kChunkSide;
    chunks.push_back({dice.pick(kFar), dice.pick(kFar), surface});
    chunks.push_back({home[0], home[1], dice.pick(kFar)});
    constexpr std::array kEdges{INT32_MIN, INT32_MAX - 15};
    chunks.push_back({dice.pick(kEdges), home[1], dice.chance(50) ? surface : dice.pick(kEdges)});
    return chunks;
}

/// Exports the spawns, the last on top, over the ground.
void exportWorld(ProgramWriter& writer, std::vector<std::string> spawns, const std::string& ground) {
    std::ranges::reverse(spawns);
    spawns.push_back(ground);
    writer.write(fmt::format("export Block resultBlock = {};", fmt::join(spawns, " ?: ")));
}

void writeLandscape(ProgramWriter& writer) {
    writeHeight(writer);
    const std::string ground = writeTerrain(writer);
    exportWorld(writer, writeStructures(writer, writer.dice.chance(15) ? 1 : 0), ground);
}

void writeSettlement(ProgramWriter& writer) {
    writeHeight(writer);
    writeFunctions(writer, writer.dice.between(0, 1));
    writeVariables(writer, writer.dice.between(0, 2), 0);
    const int count = writer.dice.pick(std::array{1, 2, 2, 3});
    exportWorld(writer, writeStructures(writer, count), "(z < $height ? block.stone : block.air)");
}

void writeArbitrary(ProgramWriter& writer) {
    writer.globals.add({"number", writer.dice.below(5), "$special"});
    writeVariables(writer, 2, 50);
    writeFunctions(writer, 2);
    if (writer.dice.chance(50))
        writePerChunkValue(writer);
    writeVariables(writer, 6, 90);
    writer.write("export Block resultBlock = $B ? $K : $K;", {.depth = 3, .samples = 2});
}

} // namespace

RandomProgram randomProgram(u32 seed) {
    ProgramWriter writer(seed);
    const Flavour flavour = kFlavours[seed % kFlavours.size()];
    const Int3 home = chooseHome(writer.dice);
    writePreamble(writer, home);
    if (seed / kFlavours.size() % 2 == 1)
        writeAdditions(writer);
    if (writer.usesAdditions && writer.dice.chance(35))
        writeBiomeSet(writer);
    if (flavour == Flavour::Biomes || (flavour != Flavour::Terrain && writer.dice.chance(25)))
        writeBiomes(writer);

    switch (flavour) {
    case Flavour::Terrain:
    case Flavour::Biomes: writeLandscape(writer); break;
    case Flavour::BoundsTraps: writeBoundsTraps(writer); break;
    case Flavour::Structures: writeSettlement(writer); break;
    case Flavour::Arbitrary: writeArbitrary(writer); break;
    }

    const bool hasSkyAndDepths = flavour == Flavour::Terrain || flavour == Flavour::Biomes;
    return {writer.source(), chooseChunks(writer.dice, home, hasSkyAndDepths ? -32 : 0, hasSkyAndDepths ? 64 : 32)};
}

std::vector<u32> seedsOfGroup(u32 group, u32 groups) {
    const auto fromEnvironment = [](const char* name, u32 otherwise) {
        const char* text = std::getenv(name);
        return text != nullptr ? static_cast<u32>(std::stoul(text)) : otherwise;
    };
    std::vector<u32> seeds;
    for (u32 index = group; index < fromEnvironment("WOGLAC_PROGRAMS", 48); index += groups)
        seeds.push_back(fromEnvironment("WOGLAC_FIRST_PROGRAM", 0) + index);
    return seeds;
}

} // namespace woglac::test
