#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace woglac::region {

/// A block coordinate >> 4. Ordered by x, then y, then z.
struct ChunkPos {
    int32_t x = 0, y = 0, z = 0;
    auto operator<=>(const ChunkPos&) const = default;
};

/// A chunk coordinate >> 4.
struct RegionPos {
    int32_t x = 0, y = 0, z = 0;
    auto operator<=>(const RegionPos&) const = default;
};

/// A chunk's place in its region. Slots ascend in the same order as positions.
using Slot = uint16_t;
constexpr size_t kRegionSlots = 4096;

inline RegionPos regionOf(ChunkPos pos) { return {pos.x >> 4, pos.y >> 4, pos.z >> 4}; }
inline Slot slotOf(ChunkPos pos) { return Slot((pos.x & 15) << 8 | (pos.y & 15) << 4 | (pos.z & 15)); }
inline ChunkPos chunkAt(RegionPos region, size_t slot) {
    return {region.x * 16 + int32_t(slot >> 8), region.y * 16 + int32_t(slot >> 4 & 15),
            region.z * 16 + int32_t(slot & 15)};
}

/// The numbers are those of the record format.
enum class ValueType : uint8_t { Bool, Block, Float, Float2, Float3 };

constexpr std::array<std::string_view, 5> kTypeNames{"Bool", "Block", "Float", "Float2", "Float3"};
constexpr std::array<size_t, 5> kValueSizes{1, 2, 4, 8, 12};

constexpr std::string_view typeName(ValueType type) { return kTypeNames.at(size_t(type)); }
constexpr size_t valueSize(ValueType type) { return kValueSizes.at(size_t(type)); }

constexpr size_t kChunkValues = 4096;
/// A buffer of this size holds any chunk.
constexpr size_t kMaxChunkBytes = kChunkValues * valueSize(ValueType::Float3);

constexpr uint16_t kAirId = 0;
constexpr uint16_t kUndefinedId = 1;
constexpr std::string_view kAirUid = "block.air";
constexpr std::string_view kUndefinedUid = "block.undefined";

constexpr std::string_view kDefaultDimension = "overworld";

/// All the chunks of one export in one dimension. With a position, this is a chunk's key.
struct LayerName {
    std::string dimension{kDefaultDimension};
    std::string exportName = "resultBlock";
    ValueType type = ValueType::Block;

    bool operator==(const LayerName&) const = default;
};

struct ChunkListing {
    ChunkPos pos;
    uint32_t version = 0;
};

struct RegionListing {
    /// In ascending order, saved or not.
    std::vector<ChunkListing> chunks;
    uint64_t fileSize = 0;
};

} // namespace woglac::region
