#include "runtime/region/index.h"

#include <algorithm>

namespace woglac::region {
namespace {

constexpr std::string_view kMagic = "SYNR";
constexpr std::string_view kSealMagic = "SYNS";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kHeaderSize = 16;
constexpr size_t kEntrySize = 28;
constexpr size_t kSpanSize = 12;
constexpr size_t kStampSize = 16;

static_assert(sizeof(ChunkPos) + sizeof(IndexEntry) == kEntrySize);

void appendRowCount(Bytes& out, size_t rows) {
    if (rows > UINT32_MAX)
        failTooLarge("rows of an index table", rows, UINT32_MAX);
    appendRaw(out, uint32_t(rows));
}

Bytes sealOf(ByteView index) {
    Bytes seal(kSealMagic.begin(), kSealMagic.end());
    appendRaw(seal, uint32_t(index.size()), checksum(index));
    return seal;
}

ByteView ifSealHolds(ByteView sealed) {
    const bool holds = std::ranges::equal(sealed.last(kSealSize), sealOf(sealed.first(sealed.size() - kSealSize)));
    return holds ? sealed : ByteView();
}

} // namespace

uint32_t RegionIndex::versionOf(ChunkPos pos) const {
    const auto stamp = stamps.find(pos);
    return stamp == stamps.end() ? baseVersion : stamp->second;
}

void RegionIndex::setVersion(ChunkPos pos, uint32_t version) {
    if (version == baseVersion)
        stamps.erase(pos);
    else
        stamps.insert_or_assign(stamps.end(), pos, version);
}

std::optional<IndexEntry> RegionIndex::remove(ChunkPos pos) {
    const auto node = entries.extract(pos);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

Result<Bytes> encodeIndex(const RegionIndex& index) {
    return guarded([&] {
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
    });
}

Result<RegionIndex> decodeIndex(ByteView bytes) {
    return guarded([&] {
        ByteReader in(bytes);
        in.expectMagic(kMagic);
        expectVersion(kFormatVersion, in.read<uint32_t>());
        RegionIndex index{in.read<uint32_t>(), in.read<uint32_t>()};
        for (ByteReader rows(in.takeTable(kEntrySize)); !rows.rest().empty();) {
            const auto pos = rows.read<ChunkPos>();
            index.insert(pos, rows.read<IndexEntry>());
        }
        for (ByteReader rows(in.takeTable(kSpanSize)); !rows.rest().empty();)
            index.freeSpans.push_back({rows.read<uint64_t>(), rows.read<uint32_t>()});
        for (ByteReader rows(in.takeTable(kStampSize)); !rows.rest().empty();) {
            const auto pos = rows.read<ChunkPos>();
            index.stamps.insert_or_assign(index.stamps.end(), pos, rows.read<uint32_t>());
        }
        return index;
    });
}

Bytes sealIndex(const RegionIndex& index) {
    Bytes sealed = encodeIndex(index).value();
    appendBytes(sealed, sealOf(sealed));
    return sealed;
}

ByteView leadingSealedIndex(ByteView bytes) {
    ByteReader in(bytes);
    const Status complete = guarded([&] {
        in.take(kHeaderSize);
        for (const size_t rowSize : {kEntrySize, kSpanSize, kStampSize})
            in.takeTable(rowSize);
        in.take(kSealSize);
    });
    return complete.ok() ? ifSealHolds(bytes.first(bytes.size() - in.rest().size())) : ByteView();
}

ByteView trailingSealedIndex(ByteView bytes) {
    if (bytes.size() < kSealSize)
        return {};
    const uint64_t size = loadRaw<uint32_t>(bytes.last(kSealSize).data() + kSealMagic.size()) + uint64_t(kSealSize);
    return size <= bytes.size() ? ifSealHolds(bytes.last(size)) : ByteView();
}

} // namespace woglac::region
