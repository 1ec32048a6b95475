#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/encoding.h"

#include <map>
#include <optional>

namespace woglac::region {

struct IndexEntry {
    u64 offset = 0;
    u32 length = 0;
    u32 flags = 0;
    bool operator==(const IndexEntry&) const = default;
};

struct FreeSpan {
    u64 offset = 0;
    u32 length = 0;
    bool operator==(const FreeSpan&) const = default;
};

/// A `SYNR` index as plain data. It gives offsets no meaning; RegionFile does.
struct RegionIndex {
    u32 baseVersion = 0;
    /// Tells level-of-detail caches that the region changed.
    u32 tileVersion = 0;
    std::map<ChunkPos, IndexEntry> entries;
    std::vector<FreeSpan> freeSpans;
    /// The versions of chunks that do not have the base version.
    std::map<ChunkPos, u32> stamps;

    bool operator==(const RegionIndex&) const = default;

    u32 versionOf(ChunkPos pos) const;
    void setVersion(ChunkPos pos, u32 version);

    /// Replaces any earlier entry. Takes constant time when positions come in ascending order.
    void insert(ChunkPos pos, IndexEntry entry) { entries.insert_or_assign(entries.end(), pos, entry); }
    /// Leaves the stamps and the free spans alone.
    std::optional<IndexEntry> remove(ChunkPos pos);

    void bumpTileVersion() { tileVersion += tileVersion != UINT32_MAX; }
};

Bytes encodeIndex(const RegionIndex& index);

/// Ignores whatever follows the index.
RegionIndex decodeIndex(ByteView bytes);

/// A seal is `SYNS`, the index's length and its CRC. It follows the index, where plain readers ignore it.
constexpr std::size_t kSealSize = 12;

Bytes sealIndex(const RegionIndex& index);

/// The sealed index at the very start, or the very end, of `bytes`. Empty if no seal holds there.
ByteView leadingSealedIndex(ByteView bytes);
ByteView trailingSealedIndex(ByteView bytes);

} // namespace woglac::region
