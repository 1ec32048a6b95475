#pragma once

#include "compiler/support/types.h"

#include <array>
#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace woglac::region {

/// A block coordinate >> 4. Ordered by x, then y, then z.
struct ChunkPos {
    i32 x = 0, y = 0, z = 0;
    auto operator<=>(const ChunkPos&) const = default;
};

/// A chunk coordinate >> 4.
struct RegionPos {
    i32 x = 0, y = 0, z = 0;
    auto operator<=>(const RegionPos&) const = default;
};

/// A chunk's place in its region. Slots ascend in the same order as positions.
using Slot = u16;
constexpr std::size_t kRegionSlots = 4096;

inline RegionPos regionOf(ChunkPos pos) { return {pos.x >> 4, pos.y >> 4, pos.z >> 4}; }
inline Slot slotOf(ChunkPos pos) { return static_cast<Slot>((pos.x & 15) << 8 | (pos.y & 15) << 4 | (pos.z & 15)); }
inline ChunkPos chunkAt(RegionPos region, std::size_t slot) {
    return {region.x * 16 + static_cast<i32>(slot >> 8), region.y * 16 + static_cast<i32>(slot >> 4 & 15),
            region.z * 16 + static_cast<i32>(slot & 15)};
}

/// The numbers are those of the record format.
enum class ValueType : u8 { Bool, Block, Float, Float2, Float3 };

constexpr std::array<std::string_view, 5> kTypeNames{"Bool", "Block", "Float", "Float2", "Float3"};
constexpr std::array<std::size_t, 5> kValueSizes{1, 2, 4, 8, 12};

constexpr std::string_view typeName(ValueType type) { return kTypeNames.at(static_cast<std::size_t>(type)); }
constexpr std::size_t valueSize(ValueType type) { return kValueSizes.at(static_cast<std::size_t>(type)); }

constexpr std::size_t kChunkValues = 4096;
constexpr bool isValueCount(std::size_t count) { return count == 1 || count == 256 || count == kChunkValues; }
/// A buffer of this size holds any chunk.
constexpr std::size_t kMaxChunkBytes = kChunkValues * valueSize(ValueType::Float3);

constexpr std::string_view kAirUid = kFixedUids[kAir];
constexpr std::string_view kUndefinedUid = kFixedUids[kUndefinedBlock];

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
    u32 version = 0;
};

struct RegionListing {
    /// In ascending order, saved or not.
    std::vector<ChunkListing> chunks;
    u64 fileSize = 0;
};

} // namespace woglac::region
