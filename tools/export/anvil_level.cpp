#include "tools/export/anvil.h"

namespace woglac::exporting {
namespace {

template <class Fill>
void addDimension(Nbt& nbt, std::string_view name, Fill fillGenerator) {
    nbt.addCompound(name, [&] {
        nbt.addString("type", name);
        nbt.addCompound("generator", fillGenerator);
    });
}

void addVoid(Nbt& nbt) {
    nbt.addString("type", "minecraft:flat");
    nbt.addCompound("settings", [&] {
        nbt.addString("biome", "minecraft:the_void");
        nbt.addByte("features", 0);
        nbt.addByte("lakes", 0);
        nbt.addStrings("structure_overrides", {});
        nbt.addCompounds("layers", std::array{"minecraft:air"}, [&](std::string_view block) {
            nbt.addString("block", block);
            nbt.addInt("height", 1);
        });
    });
}

/// The Nether and the End are the game's own.
void addDimensions(Nbt& nbt) {
    addDimension(nbt, "minecraft:overworld", [&] { addVoid(nbt); });
    addDimension(nbt, "minecraft:the_nether", [&] {
        nbt.addString("type", "minecraft:noise");
        nbt.addString("settings", "minecraft:nether");
        nbt.addCompound("biome_source", [&] {
            nbt.addString("type", "minecraft:multi_noise");
            nbt.addString("preset", "minecraft:nether");
        });
    });
    addDimension(nbt, "minecraft:the_end", [&] {
        nbt.addString("type", "minecraft:noise");
        nbt.addString("settings", "minecraft:end");
        nbt.addCompound("biome_source", [&] { nbt.addString("type", "minecraft:the_end"); });
    });
}

} // namespace

Bytes encodeLevel(std::string_view name, Int3 spawn) {
    constexpr i32 kAnvilFormat = 19133, kCreative = 1, kNoon = 6000;
    Nbt nbt;
    nbt.openCompound("");
    nbt.addCompound("Data", [&] {
        nbt.addInt("DataVersion", kDataVersion);
        nbt.addInt("version", kAnvilFormat);
        nbt.addCompound("Version", [&] {
            nbt.addInt("Id", kDataVersion);
            nbt.addString("Name", kMinecraftRelease);
            nbt.addString("Series", "main");
            nbt.addByte("Snapshot", 0);
        });
        nbt.addString("LevelName", name);
        nbt.addInt("GameType", kCreative);
        nbt.addByte("allowCommands", 1);
        nbt.addByte("initialized", 1);
        nbt.addInt("SpawnX", spawn[0]);
        nbt.addInt("SpawnY", spawn[1]);
        nbt.addInt("SpawnZ", spawn[2]);
        nbt.addCompound("GameRules", [&] { nbt.addString("spawnRadius", "0"); });
        nbt.addLong("DayTime", kNoon);
        // The time of day would make two exports of one area differ.
        nbt.addLong("LastPlayed", 0);
        nbt.addCompound("DataPacks", [&] {
            nbt.addStrings("Enabled", std::array<std::string_view, 1>{"vanilla"});
            nbt.addStrings("Disabled", {});
        });
        nbt.addCompound("WorldGenSettings", [&] {
            nbt.addLong("seed", 0);
            nbt.addByte("generate_features", 0);
            nbt.addByte("bonus_chest", 0);
            nbt.addCompound("dimensions", [&] { addDimensions(nbt); });
        });
    });
    nbt.closeCompound();
    return nbt.take();
}

} // namespace woglac::exporting
