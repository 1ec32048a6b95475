#include "runtime/region/index.h"

#include <algorithm>

namespace woglac::region {
namespace {

constexpr std::string_view kMagic = "SYNR";
constexpr std::string_view kSealMagic = "SYNS";
constexpr u32 kFormatVersion = 1;
constexpr std::size_t kHeaderSize = 16;
constexpr std::size_t kEntrySize = 28;
constexpr std::size_t kSpanSize = 12;
constexpr std::size_t kStampSize = 16;

static_assert(sizeof(ChunkPos) + sizeof(IndexEntry) == kEntrySize);

void appendRowCount(Bytes& out, std::size_t rows) {
    if (rows > UINT32_MAX)
        failTooLarge("rows of an index table", rows, UINT32_MAX);
    appendRaw(out, static_cast<u32>(rows));
}

Bytes sealOf(ByteView index) {
    Bytes seal(kSealMagic.begin(), kSealMagic.end());
    appendRaw(seal, static_cast<u32>(index.size()), checksum(index));
    return seal;
}

ByteView ifSealHolds(ByteView sealed) {
    const bool holds = std::ranges::equal(sealed.last(kSealSize), sealOf(sealed.first(sealed.size() - kSealSize)));
    return holds ? sealed : ByteView();
}

} // namespace

u32 RegionIndex::versionOf(ChunkPos pos) const {
    const auto stamp = stamps.find(pos);
    return stamp == stamps.end() ? baseVersion : stamp->second;
}

void RegionIndex::setVersion(ChunkPos pos, u32 version) {
    if (version == baseVersion)
        stamps.erase(pos);
    else
        stamps.insert_or_assign(stamps.end(), pos, version);
}

std::optional<IndexEntry> RegionIndex::remove(ChunkPos pos) {
    const auto node = entries.extract(pos);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

Bytes encodeIndex(const RegionIndex& index) {
    Bytes out(kMagic.begin(), kMagic.end());
    appendRaw(out, kFormatVersion, index.baseVersion, index.tileVersion);
    appendRowCount(out, index.entries.size());
    for (const auto& [pos, entry] : index.entries)
        appendRaw(out, pos, entry);
    appendRowCount(out, index.freeSpans.size());
    for (const FreeSpan& span : index.freeSpans)
        appendRaw(out, span.offset, span.length);
    appendRowCount(out, index.stamps.size());
    for (const auto& [pos, version] : index.stamps)
        appendRaw(out, pos, version);
    return out;
}

RegionIndex decodeIndex(ByteView bytes) {
    StoreReader in(bytes);
    expectMagic(in, kMagic);
    expectVersion(kFormatVersion, in.read<u32>());
    RegionIndex index{in.read<u32>(), in.read<u32>()};
    for (StoreReader rows(in.takeTable(kEntrySize)); !rows.isAtEnd();) {
        const auto pos = rows.read<ChunkPos>();
        index.insert(pos, rows.read<IndexEntry>());
    }
    for (StoreReader rows(in.takeTable(kSpanSize)); !rows.isAtEnd();)
        index.freeSpans.push_back({rows.read<u64>(), rows.read<u32>()});
    for (StoreReader rows(in.takeTable(kStampSize)); !rows.isAtEnd();) {
        const auto pos = rows.read<ChunkPos>();
        index.stamps.insert_or_assign(index.stamps.end(), pos, rows.read<u32>());
    }
    return index;
}

Bytes sealIndex(const RegionIndex& index) {
    Bytes sealed = encodeIndex(index);
    appendBytes(sealed, sealOf(sealed));
    return sealed;
}

ByteView leadingSealedIndex(ByteView bytes) {
    StoreReader in(bytes);
    try {
        in.take(kHeaderSize);
        for (const std::size_t rowSize : {kEntrySize, kSpanSize, kStampSize})
            in.takeTable(rowSize);
        in.take(kSealSize);
    } catch (const StoreError&) {
        return {};
    }
    return ifSealHolds(bytes.first(bytes.size() - in.rest().size()));
}

ByteView trailingSealedIndex(ByteView bytes) {
    if (bytes.size() < kSealSize)
        return {};
    const u64 size = loadRaw<u32>(bytes.last(kSealSize).data() + kSealMagic.size()) + static_cast<u64>(kSealSize);
    return size <= bytes.size() ? ifSealHolds(bytes.last(size)) : ByteView();
}

} // namespace woglac::region
