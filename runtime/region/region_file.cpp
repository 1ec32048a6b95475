#include "runtime/region/region_file.h"

#include <algorithm>
#include <atomic>

namespace woglac::region {
namespace {

/// A full region with a gap before every record and a stamp on each has an index of 224 KiB.
constexpr uint64_t kMaxSealedIndex = 256 << 10;
/// Smaller files are not worth replacing for their free space.
constexpr uint64_t kSmallFile = 1 << 20;
constexpr size_t kLongestRun = 1 << 20;

uint64_t pageUp(uint64_t offset) { return (offset + kPageSize - 1) / kPageSize * kPageSize; }
uint64_t pageDown(uint64_t offset) { return offset / kPageSize * kPageSize; }

uint64_t nextSerial() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

struct Extent {
    uint64_t begin, end;
};

void sortExtents(std::vector<Extent>& extents) { std::ranges::sort(extents, {}, &Extent::begin); }

/// The gaps between `start` and the last record, in ascending order.
std::vector<Extent> gapsBetween(const std::vector<Placement>& placements, uint64_t start) {
    std::vector<Extent> used, gaps;
    for (const Placement& placement : placements)
        if (placement.length > 0)
            used.push_back({placement.offset, placement.offset + placement.length});
    sortExtents(used);
    for (const Extent& extent : used) {
        if (extent.begin > start)
            gaps.push_back({start, extent.begin});
        start = extent.end;
    }
    return gaps;
}

/// Hands out room, first fit, in pages that hold no committed record: a power cut may garble any page being written.
class PageAllocator {
public:
    PageAllocator(const std::vector<Extent>& gaps, uint64_t dataEnd) {
        for (const Extent& gap : gaps)
            if (pageUp(gap.begin) < pageDown(gap.end))
                holes.push_back({pageUp(gap.begin), pageDown(gap.end)});
        holes.push_back({pageUp(dataEnd), UINT64_MAX});
    }

    uint64_t allocate(uint64_t length) {
        Extent& hole = *std::ranges::find_if(holes, [&](Extent each) { return each.end - each.begin >= length; });
        return std::exchange(hole.begin, hole.begin + length);
    }

private:
    std::vector<Extent> holes;
};

/// Joins adjacent writes, unless streaming.
class RunWriter {
public:
    RunWriter(File& target, bool streaming) : file(target), limit(streaming ? 0 : kLongestRun) {}

    void write(uint64_t offset, ByteView bytes) {
        if (offset != start + run.size()) {
            flush();
            start = offset;
        }
        appendBytes(run, bytes);
        if (run.size() > limit)
            flush();
    }

    void flush() {
        if (!run.empty())
            file.write(start, run);
        start += run.size();
        run.clear();
    }

private:
    File& file;
    size_t limit;
    uint64_t start = 0;
    Bytes run;
};

uint32_t commonestVersion(const std::vector<Placement>& placements) {
    std::map<uint32_t, size_t> counts;
    for (const Placement& placement : placements)
        if (placement.length > 0)
            ++counts[placement.version];
    return counts.empty() ? 0 : std::ranges::max_element(counts, {}, [](auto& count) { return count.second; })->first;
}

} // namespace

RegionFile::RegionFile(FileSystem& fileSystem, std::string filePath, RegionPos position, Access access)
    : files(&fileSystem), path(std::move(filePath)), pos(position), file(files->open(path, access)) {
    if (!file)
        return;
    serial = nextSerial();
    fileSize = file->size();
    Bytes window(std::min(fileSize, kMaxSealedIndex));
    file->read(0, window);
    ByteView sealed = leadingSealedIndex(window);
    if (sealed.empty()) {
        file->read(fileSize - window.size(), window);
        sealed = trailingSealedIndex(window);
        headToRestore.assign(sealed.begin(), sealed.end());
    }
    if (sealed.empty())
        fail(ErrorCode::CorruptIndex, "{}: both copies of the region's index are damaged", path);
    const Result<RegionIndex> index = decodeIndex(sealed);
    if (!index.ok())
        fail(ErrorCode::CorruptIndex, "{}: the region's index is unusable: {}", path, index.error().message);
    adopt(index.value(), sealed.size());
}

void RegionFile::adopt(const RegionIndex& index, size_t headSize) {
    const auto require = [&](bool condition, std::string_view fault) {
        if (!condition)
            fail(ErrorCode::CorruptIndex, "{}: the region's index is damaged: {}", path, fault);
    };
    std::vector<Extent> extents;
    const auto claim = [&](uint64_t offset, uint32_t length) {
        require(offset <= fileSize && length <= fileSize - offset, "it refers to bytes outside the file");
        extents.push_back({offset, offset + length});
    };

    placements.resize(kRegionSlots);
    for (const auto& [chunk, entry] : index.entries) {
        require(regionOf(chunk) == pos, "it lists a chunk of another region");
        require(entry.length > 0, "it lists an empty record");
        claim(entry.offset, entry.length);
        placements[slotOf(chunk)] = {entry.offset, entry.length, index.versionOf(chunk)};
    }
    for (const FreeSpan& span : index.freeSpans)
        claim(span.offset, span.length);

    sortExtents(extents);
    dataStart = dataEnd = extents.empty() ? kPageSize : extents.front().begin;
    require(dataStart >= headSize && dataStart % kPageSize == 0, "the data starts in a page of the head");
    for (const Extent& extent : extents) {
        require(extent.begin >= dataEnd, "two of its ranges overlap");
        dataEnd = extent.end;
    }
    baseVersion = index.baseVersion;
    tileVersion = index.tileVersion;
}

void RegionFile::read(Placement placement, Bytes& record) const {
    if (placement.length > kMaxRecordSize)
        fail(ErrorCode::Malformed, "a record cannot have {} bytes", placement.length);
    // Most records are tiny and the next one wanted is a neighbour, so each thread keeps the pages that it last read.
    struct Window {
        uint64_t serial = 0;
        Extent extent{};
        Bytes bytes;
    };
    thread_local Window window;
    const uint64_t end = placement.offset + placement.length;
    if (window.serial != serial || placement.offset < window.extent.begin || end > window.extent.end) {
        window.serial = 0;
        window.extent = {pageDown(placement.offset), std::min(pageUp(end), dataEnd)};
        window.bytes.resize(window.extent.end - window.extent.begin);
        file->read(window.extent.begin, window.bytes);
        window.serial = serial;
    }
    const uint8_t* start = window.bytes.data() + (placement.offset - window.extent.begin);
    record.assign(start, start + placement.length);
}

void RegionFile::markWritten(const RegionIndex& index) {
    serial = nextSerial();
    tileVersion = index.tileVersion;
    inherited = false;
    headToRestore.clear();
}

void RegionFile::settle() const {
    if (inherited)
        file->sync(SyncReason::Inherited);
    if (!headToRestore.empty()) {
        file->write(0, headToRestore);
        file->sync(SyncReason::RestoredHead);
    }
}

/// Without the free spans, which only a commit has.
RegionIndex RegionFile::buildIndex() const {
    RegionIndex index{baseVersion, tileVersion};
    for (size_t slot = 0; slot < placements.size(); ++slot) {
        if (const Placement& placement = placements[slot]; placement.length > 0) {
            index.insert(chunkAt(pos, slot), {placement.offset, placement.length});
            index.setVersion(chunkAt(pos, slot), placement.version);
        }
    }
    return index;
}

/// Chunks are encoded when they are stored, on the caller's thread. Only a change of level leaves work for the save.
ByteView RegionFile::recordOf(const Change& change, CompressionLevel level, Bytes& scratch) const {
    if (change.level == level || change.record.empty())
        return change.record;
    scratch = recompressRecord(change.record, {chunkAt(pos, change.slot), change.version}, level).value();
    return scratch;
}

RegionFile RegionFile::commit(const Changes& changes, WriteOptions options) const {
    if (!file || options.compact)
        return replace(changes, options);

    RegionFile next = *this;
    Bytes scratch;
    std::vector<Slot> written;
    PageAllocator allocator(gapsBetween(placements, dataStart), dataEnd);
    for (const Change& change : changes) {
        const Slot slot = change.slot;
        const auto length = uint32_t(recordOf(change, options.level, scratch).size());
        next.placements[slot] = {};
        if (length > 0) {
            next.placements[slot] = {allocator.allocate(length), length, change.version};
            written.push_back(slot);
        }
    }

    RegionIndex index = next.buildIndex();
    index.bumpTileVersion();
    // Only a file that is mostly free can have a gap of 4 GiB, and such a file is replaced below.
    for (const Extent& gap : gapsBetween(next.placements, dataStart))
        index.freeSpans.push_back({gap.begin, uint32_t(gap.end - gap.begin)});
    const Bytes sealed = sealIndex(index);

    uint64_t usedBytes = 0;
    next.dataStart = next.dataEnd = index.entries.empty() ? kPageSize : dataStart;
    for (const Placement& placement : next.placements) {
        usedBytes += placement.length;
        next.dataEnd = std::max(next.dataEnd, placement.offset + placement.length);
    }
    const uint64_t tail = pageUp(std::max(dataEnd, next.dataEnd));
    next.fileSize = tail + sealed.size();
    const uint64_t freeBytes = tail - next.dataStart - usedBytes;
    if (sealed.size() > dataStart || (next.fileSize > kSmallFile && freeBytes > next.fileSize / 2))
        return replace(changes, options);

    settle();
    std::ranges::sort(written, {}, [&](Slot slot) { return next.placements[slot].offset; });
    RunWriter writer(*file, options.streaming);
    for (const Slot slot : written)
        writer.write(next.placements[slot].offset, recordOf(*changes.find(slot), options.level, scratch));
    writer.flush();
    // Up to this sync, neither the head nor a page that it refers to is touched. After it, a torn head has a good tail.
    file->write(tail, sealed);
    file->truncate(next.fileSize);
    file->sync(SyncReason::Tail);
    file->write(0, sealed);
    file->sync(SyncReason::Head);

    next.markWritten(index);
    return next;
}

RegionFile RegionFile::replace(const Changes& changes, WriteOptions options) const {
    RegionFile next = *this;
    next.placements.resize(kRegionSlots);
    for (const Change& change : changes)
        next.placements[change.slot] = {0, uint32_t(change.record.size()), change.version};
    next.baseVersion = commonestVersion(next.placements);

    // The index has its final size already, though offsets and lengths are still to come.
    RegionIndex index = next.buildIndex();
    if (!changes.empty())
        index.bumpTileVersion();
    next.dataStart = next.dataEnd = pageUp(2 * sealIndex(index).size());

    Bytes scratch;
    const auto finalRecord = [&](ChunkPos chunk) -> ByteView {
        const Slot slot = slotOf(chunk);
        if (const Change* change = changes.find(slot))
            return recordOf(*change, options.level, scratch);
        // A damaged record is carried over as it is, so that it is still reported and nothing is lost.
        scratch.resize(placements[slot].length);
        file->read(placements[slot].offset, scratch);
        if (options.compact)
            if (auto record = recompressRecord(scratch, {chunk, placements[slot].version}, options.level); record.ok())
                scratch = std::move(record).value();
        return scratch;
    };
    next.file = replaceFile(*files, path, [&](File& out) {
        RunWriter writer(out, options.streaming);
        for (auto& [chunk, entry] : index.entries) {
            const ByteView record = finalRecord(chunk);
            Placement& placement = next.placements[slotOf(chunk)];
            placement.offset = entry.offset = next.dataEnd;
            placement.length = entry.length = uint32_t(record.size());
            writer.write(next.dataEnd, record);
            next.dataEnd += record.size();
        }
        writer.flush();
        const Bytes sealed = sealIndex(index);
        out.write(pageUp(next.dataEnd), sealed);
        out.write(0, sealed);
        next.fileSize = pageUp(next.dataEnd) + sealed.size();
    });

    next.markWritten(index);
    return next;
}

} // namespace woglac::region
