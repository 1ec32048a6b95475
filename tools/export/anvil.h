#pragma once

#include "tools/export/formats.h"
#include "tools/export/local_palette.h"
#include "tools/export/nbt.h"

/// The parts of a save of Minecraft's Java Edition.
namespace woglac::exporting {

constexpr std::string_view kMinecraftRelease = "1.20.4";
constexpr i32 kDataVersion = 3700;
constexpr i32 kLowestSection = -4, kSectionCount = 24;

/// Minecraft's Z runs south, so a plain swap of axes would mirror the world. The -1 keeps chunks whole.
constexpr Int3 inMinecraft(Int3 position, i32 lift) { return {position[0], position[2] + lift, -1 - position[1]}; }

/// Makes the NBT of chunk columns. It leaves out light and heightmaps, which the game computes as it loads them.
class ColumnEncoder {
public:
    ColumnEncoder(Source::Reader& reader, const games::Translation& translation, const Biomes& biomes, const Box& area,
                  i32 lift)
        : reader_(reader), translation_(translation), biomes_(biomes), area_(area), lift_(lift),
          palette_(translation.states().size()) {}

    /// `corner` is the column's lowest x and y.
    Bytes encode(Int3 corner);

private:
    struct Entity {
        std::string_view id;
        Int3 position;
    };

    void addBlocks(Int3 origin);
    void addState(const games::State& state);
    void addBiomes(Int3 origin);
    void addIndices(std::span<const u16> indices, std::size_t paletteSize, int leastBits);

    Source::Reader& reader_;
    const games::Translation& translation_;
    const Biomes& biomes_;
    Box area_;
    i32 lift_;

    LocalPalette palette_;
    std::vector<Entity> entities_;
    Nbt nbt_;
};

/// For `level.dat`: a world in creative mode, with nothing but void around what is stored.
Bytes encodeLevel(std::string_view name, Int3 spawn);

} // namespace woglac::exporting
