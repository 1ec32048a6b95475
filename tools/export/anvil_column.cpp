#include "tools/export/anvil.h"

#include <numeric>

namespace woglac::exporting {
namespace {

constexpr i32 kBiomeSide = 4;

/// The offset in a chunk of one of a section's cells, which are `side` wide and in Minecraft's order.
template <i32 kSide>
constexpr Int3 offsetOf(i32 cell) {
    constexpr i32 kAlong = kChunkSide / kSide;
    return Int3{cell % kAlong, kAlong - 1 - cell / kAlong % kAlong, cell / (kAlong * kAlong)} * kSide;
}

} // namespace

Bytes ColumnEncoder::encode(Int3 corner) {
    std::array<i32, kSectionCount> sections;
    std::iota(sections.begin(), sections.end(), kLowestSection);
    entities_.clear();
    nbt_.addCompound("", [&] {
        nbt_.addInt("DataVersion", kDataVersion);
        nbt_.addString("Status", "minecraft:full");
        nbt_.addInt("xPos", corner[0] >> 4);
        nbt_.addInt("yPos", kLowestSection);
        nbt_.addInt("zPos", inMinecraft(corner, 0)[2] >> 4);
        nbt_.addByte("isLightOn", 0);
        nbt_.addLong("LastUpdate", 0);
        nbt_.addLong("InhabitedTime", 0);
        nbt_.addCompounds("sections", sections, [&](i32 section) {
            const Int3 origin{corner[0], corner[1], section * kChunkSide - lift_};
            nbt_.addByte("Y", section);
            nbt_.addCompound("block_states", [&] { addBlocks(origin); });
            nbt_.addCompound("biomes", [&] { addBiomes(origin); });
        });
        nbt_.addCompounds("block_entities", entities_, [&](const Entity& entity) {
            nbt_.addString("id", fmt::format("minecraft:{}", entity.id));
            nbt_.addInt("x", entity.position[0]);
            nbt_.addInt("y", entity.position[1]);
            nbt_.addInt("z", entity.position[2]);
        });
    });
    return nbt_.take();
}

void ColumnEncoder::addBlocks(Int3 origin) {
    const games::Volume volume = translation_.read(reader_.blocks, chunkBox(origin), area_);
    std::array<u16, kChunkCells> indices{};
    palette_.clear();
    if (std::ranges::count(volume.cells, volume.cells[0]) == kChunkCells)
        palette_.indexOf(volume.cells[0]);
    else
        for (i32 cell = 0; cell < std::ssize(indices); ++cell)
            indices[cell] = palette_.indexOf(volume.cells[cellOf(offsetOf<1>(cell))]);

    nbt_.addCompounds("palette", palette_.values(), [&](u16 state) { addState(translation_.states()[state]); });
    addIndices(indices, palette_.values().size(), 4);

    for (const u16 state : palette_.values()) {
        if (const std::string_view id = translation_.states()[state].fact("entity"); !id.empty())
            forEachPoint(volume.box, [&](Int3 position) {
                if (volume.at(position) == state)
                    entities_.push_back({id, inMinecraft(position, lift_)});
            });
    }
}

void ColumnEncoder::addState(const games::State& state) {
    nbt_.addString("Name", state.name);
    if (!state.properties.empty())
        nbt_.addCompound("Properties", [&] {
            for (const auto& [key, value] : state.properties)
                nbt_.addString(key, value);
        });
}

void ColumnEncoder::addBiomes(Int3 origin) {
    if (biomes_.output == nullptr)
        return nbt_.addStrings("palette", std::array{games::minecraftBiomes().standIn});

    // Each cell takes the biome at its middle, or at the nearest place in the area.
    const auto nearest = [&](Int3 position) {
        for (int axis = 0; axis < 3; ++axis)
            position[axis] = std::clamp(position[axis], area_.low[axis], area_.high[axis]);
        return position;
    };
    const Words words(reader_.worker, *biomes_.output, chunkOrigin(nearest(origin)));
    std::vector<std::string_view> names;
    std::map<u32, u16> byWord;
    std::array<u16, kChunkCells / (kBiomeSide * kBiomeSide * kBiomeSide)> indices;
    for (i32 cell = 0; cell < std::ssize(indices); ++cell) {
        const u32 word = words[cellOf(nearest(origin + offsetOf<kBiomeSide>(cell) + Int3{2, 2, 2}))];
        const auto [entry, isNew] = byWord.try_emplace(word);
        if (isNew) {
            const std::string_view name = biomes_.nameOf(word);
            entry->second = std::ranges::find(names, name) - names.begin();
            if (entry->second == names.size())
                names.push_back(name);
        }
        indices[cell] = entry->second;
    }
    nbt_.addStrings("palette", names);
    addIndices(indices, names.size(), 1);
}

/// The first index is in a word's lowest bits, and none spans two words.
void ColumnEncoder::addIndices(std::span<const u16> indices, std::size_t paletteSize, int leastBits) {
    if (paletteSize == 1)
        return;
    const int bits = std::max<int>(leastBits, std::bit_width(paletteSize - 1));
    std::vector<u64> words;
    for (auto index = indices.begin(); index != indices.end();) {
        u64& word = words.emplace_back();
        for (int shift = 0; shift + bits <= 64 && index != indices.end(); shift += bits)
            word |= u64{*index++} << shift;
    }
    nbt_.addLongs("data", words);
}

} // namespace woglac::exporting
