#include "runtime/region/region_file.h"

#include "compiler/support/per_thread.h"

#include <algorithm>
#include <atomic>

namespace woglac::region {
namespace {

/// A full region with a gap before every record and a stamp on each has an index of 224 KiB.
constexpr u64 kMaxSealedIndex = 256 << 10;
/// Smaller files are not worth replacing for their free space.
constexpr u64 kSmallFile = 1 << 20;
constexpr u64 kLargestFile = u64{1} << 40;
constexpr std::size_t kLongestRun = 1 << 20;

u64 pageUp(u64 offset) { return (offset + kPageSize - 1) / kPageSize * kPageSize; }
u64 pageDown(u64 offset) { return offset / kPageSize * kPageSize; }

u64 nextSerial() {
    static std::atomic<u64> last = 0;
    return ++last;
}

struct Extent {
    u64 begin, end;
};

void sortExtents(std::vector<Extent>& extents) { std::ranges::sort(extents, {}, &Extent::begin); }

/// The gaps between `start` and the last record, in ascending order.
std::vector<Extent> gapsBetween(const std::vector<RecordLocation>& locations, u64 start) {
    std::vector<Extent> used, gaps;
    for (const RecordLocation& location : locations)
        if (location.length > 0)
            used.push_back({location.offset, location.offset + location.length});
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
    PageAllocator(const std::vector<Extent>& gaps, u64 dataEnd) {
        for (const Extent& gap : gaps)
            if (pageUp(gap.begin) < pageDown(gap.end))
                holes_.push_back({pageUp(gap.begin), pageDown(gap.end)});
        holes_.push_back({pageUp(dataEnd), UINT64_MAX});
    }

    u64 allocate(u64 length) {
        Extent& hole = *std::ranges::find_if(holes_, [&](Extent each) { return each.end - each.begin >= length; });
        return std::exchange(hole.begin, hole.begin + length);
    }

private:
    std::vector<Extent> holes_;
};

/// Joins adjacent writes, unless streaming.
class RunWriter {
public:
    RunWriter(File& file, bool streaming) : file_(file), limit_(streaming ? 0 : kLongestRun) {}

    void write(u64 offset, ByteView bytes) {
        if (offset != start_ + run_.size()) {
            flush();
            start_ = offset;
        }
        appendBytes(run_, bytes);
        if (run_.size() > limit_)
            flush();
    }

    void flush() {
        if (!run_.empty())
            file_.write(start_, run_);
        start_ += run_.size();
        run_.clear();
    }

private:
    File& file_;
    std::size_t limit_;
    u64 start_ = 0;
    Bytes run_;
};

u32 commonestVersion(const std::vector<RecordLocation>& locations) {
    std::map<u32, std::size_t> counts;
    for (const RecordLocation& location : locations)
        if (location.length > 0)
            ++counts[location.version];
    return counts.empty() ? 0 : std::ranges::max_element(counts, {}, [](auto& count) { return count.second; })->first;
}

/// A damaged record is carried over as it is, so that it is still reported and nothing is lost.
Bytes recompressIfIntact(const Bytes& record, RecordStamp stamp, CompressionLevel level) {
    try {
        return recompressRecord(record, stamp, level);
    } catch (const StoreError&) {
        return record;
    }
}

} // namespace

RegionFile::RegionFile(FileSystem& files, std::string path, RegionPos pos, Access access)
    : files_(&files), path_(std::move(path)), pos_(pos), file_(files_->open(path_, access)) {
    if (!file_)
        return;
    serial_ = nextSerial();
    fileSize_ = file_->size();
    Bytes window(std::min(fileSize_, kMaxSealedIndex));
    file_->read(0, window);
    ByteView sealed = leadingSealedIndex(window);
    if (sealed.empty()) {
        file_->read(fileSize_ - window.size(), window);
        sealed = trailingSealedIndex(window);
        headToRestore_.assign(sealed.begin(), sealed.end());
    }
    if (sealed.empty())
        fail(ErrorCode::CorruptIndex, "{}: both copies of the region's index are damaged", path_);
    RegionIndex index;
    try {
        index = decodeIndex(sealed);
    } catch (const StoreError& error) {
        fail(ErrorCode::CorruptIndex, "{}: the region's index is unusable: {}", path_, error.what());
    }
    adopt(index, sealed.size());
}

void RegionFile::adopt(const RegionIndex& index, std::size_t headSize) {
    const auto require = [&](bool condition, std::string_view fault) {
        if (!condition)
            fail(ErrorCode::CorruptIndex, "{}: the region's index is damaged: {}", path_, fault);
    };
    std::vector<Extent> extents;
    const auto claim = [&](u64 offset, u32 length) {
        // A file that was cut short still has the records before the cut.
        require(offset <= kLargestFile, "it refers to bytes outside any file");
        extents.push_back({offset, offset + length});
    };

    locations_.resize(kRegionSlots);
    for (const auto& [chunk, entry] : index.entries) {
        require(regionOf(chunk) == pos_, "it lists a chunk of another region");
        require(entry.length > 0, "it lists an empty record");
        claim(entry.offset, entry.length);
        locations_[slotOf(chunk)] = {entry.offset, entry.length, index.versionOf(chunk)};
    }
    for (const FreeSpan& span : index.freeSpans)
        claim(span.offset, span.length);

    sortExtents(extents);
    dataStart_ = dataEnd_ = extents.empty() ? kPageSize : extents.front().begin;
    require(dataStart_ >= headSize && dataStart_ % kPageSize == 0, "the data starts in a page of the head");
    for (const Extent& extent : extents) {
        require(extent.begin >= dataEnd_, "two of its ranges overlap");
        dataEnd_ = extent.end;
    }
    baseVersion_ = index.baseVersion;
    tileVersion_ = index.tileVersion;
}

void RegionFile::read(RecordLocation location, Bytes& record) const {
    if (location.length > kMaxRecordSize)
        fail(ErrorCode::Malformed, "a record cannot have {} bytes", location.length);
    // Most records are tiny and the next one wanted is a neighbour, so each thread keeps the pages that it last read.
    struct Window {
        u64 serial = 0;
        Extent extent{};
        Bytes bytes;
    };
    Window& window = perThread<Window>();
    const u64 end = location.offset + location.length;
    if (end > fileSize_)
        fail(ErrorCode::Truncated, "the file ends before the record does");
    if (window.serial != serial_ || location.offset < window.extent.begin || end > window.extent.end) {
        window.serial = 0;
        window.extent = {pageDown(location.offset), std::min({pageUp(end), dataEnd_, fileSize_})};
        window.bytes.resize(window.extent.end - window.extent.begin);
        file_->read(window.extent.begin, window.bytes);
        window.serial = serial_;
    }
    const u8* start = window.bytes.data() + (location.offset - window.extent.begin);
    record.assign(start, start + location.length);
}

void RegionFile::markWritten(const RegionIndex& index) {
    serial_ = nextSerial();
    tileVersion_ = index.tileVersion;
    inherited_ = false;
    headToRestore_.clear();
}

void RegionFile::settle() const {
    if (inherited_)
        file_->sync(SyncReason::Inherited);
    if (!headToRestore_.empty()) {
        file_->write(0, headToRestore_);
        file_->sync(SyncReason::RestoredHead);
    }
}

/// Without the free spans, which only a commit has.
RegionIndex RegionFile::buildIndex() const {
    RegionIndex index{baseVersion_, tileVersion_};
    for (std::size_t slot = 0; slot < locations_.size(); ++slot) {
        if (const RecordLocation& location = locations_[slot]; location.length > 0) {
            index.insert(chunkAt(pos_, slot), {location.offset, location.length});
            index.setVersion(chunkAt(pos_, slot), location.version);
        }
    }
    return index;
}

/// Chunks are encoded when they are stored, on the caller's thread. Only a change of level leaves work for the save.
ByteView RegionFile::recordOf(const Change& change, CompressionLevel level, Bytes& scratch) const {
    if (change.level == level || change.record.empty())
        return change.record;
    scratch = recompressRecord(change.record, {chunkAt(pos_, change.slot), change.version}, level);
    return scratch;
}

RegionFile RegionFile::commit(const Changes& changes, WriteOptions options) const {
    if (!file_ || options.rewrite != Rewrite::IfDue || dataEnd_ > fileSize_)
        return replace(changes, options);

    RegionFile next = *this;
    Bytes scratch;
    std::vector<Slot> written;
    PageAllocator allocator(gapsBetween(locations_, dataStart_), dataEnd_);
    for (const Change& change : changes) {
        const Slot slot = change.slot;
        const auto length = static_cast<u32>(recordOf(change, options.level, scratch).size());
        next.locations_[slot] = {};
        if (length > 0) {
            next.locations_[slot] = {allocator.allocate(length), length, change.version};
            written.push_back(slot);
        }
    }

    RegionIndex index = next.buildIndex();
    index.bumpTileVersion();
    // Only a file that is mostly free can have a gap of 4 GiB, and such a file is replaced below.
    for (const Extent& gap : gapsBetween(next.locations_, dataStart_))
        index.freeSpans.push_back({gap.begin, static_cast<u32>(gap.end - gap.begin)});
    const Bytes sealed = sealIndex(index);

    u64 usedBytes = 0;
    next.dataStart_ = next.dataEnd_ = index.entries.empty() ? kPageSize : dataStart_;
    for (const RecordLocation& location : next.locations_) {
        usedBytes += location.length;
        next.dataEnd_ = std::max(next.dataEnd_, location.offset + location.length);
    }
    const u64 tail = pageUp(std::max(dataEnd_, next.dataEnd_));
    next.fileSize_ = tail + sealed.size();
    const u64 freeBytes = tail - next.dataStart_ - usedBytes;
    if (sealed.size() > dataStart_ || (next.fileSize_ > kSmallFile && freeBytes > next.fileSize_ / 2))
        return replace(changes, options);

    settle();
    std::ranges::sort(written, {}, [&](Slot slot) { return next.locations_[slot].offset; });
    RunWriter writer(*file_, options.streaming);
    for (const Slot slot : written)
        writer.write(next.locations_[slot].offset, recordOf(*changes.find(slot), options.level, scratch));
    writer.flush();
    // Up to this sync, neither the head nor a page that it refers to is touched. After it, a torn head has a good tail.
    file_->write(tail, sealed);
    file_->truncate(next.fileSize_);
    file_->sync(SyncReason::Tail);
    file_->write(0, sealed);
    file_->sync(SyncReason::Head);

    next.markWritten(index);
    return next;
}

RegionFile RegionFile::removed() const {
    if (files_->exists(path_))
        files_->remove(path_);
    files_->syncDirectory(parentOf(path_), SyncReason::Renamed);
    return {*files_, path_, pos_, Access::Write};
}

RegionFile RegionFile::replace(const Changes& changes, WriteOptions options) const {
    RegionFile next = *this;
    next.locations_.resize(kRegionSlots);
    for (const Change& change : changes)
        next.locations_[change.slot] = {0, static_cast<u32>(change.record.size()), change.version};
    next.baseVersion_ = commonestVersion(next.locations_);

    // The index has its final size already, though offsets and lengths are still to come.
    RegionIndex index = next.buildIndex();
    if (index.entries.empty() && options.rewrite != Rewrite::IfDue)
        return removed();
    if (!changes.empty())
        index.bumpTileVersion();
    next.dataStart_ = next.dataEnd_ = pageUp(2 * sealIndex(index).size());

    Bytes scratch;
    const auto finalRecord = [&](ChunkPos chunk) -> ByteView {
        const Slot slot = slotOf(chunk);
        if (const Change* change = changes.find(slot))
            return recordOf(*change, options.level, scratch);
        // What is left of a record that was cut stays, so that its loss is still reported.
        const u64 offset = std::min(locations_[slot].offset, fileSize_);
        scratch.resize(std::min<u64>(locations_[slot].length, fileSize_ - offset));
        file_->read(offset, scratch);
        scratch.resize(std::max<std::size_t>(scratch.size(), 1));
        if (options.rewrite == Rewrite::Recompressed)
            scratch = recompressIfIntact(scratch, {chunk, locations_[slot].version}, options.level);
        return scratch;
    };
    next.file_ = replaceFile(*files_, path_, [&](File& out) {
        RunWriter writer(out, options.streaming);
        for (auto& [chunk, entry] : index.entries) {
            const ByteView record = finalRecord(chunk);
            RecordLocation& location = next.locations_[slotOf(chunk)];
            location.offset = entry.offset = next.dataEnd_;
            location.length = entry.length = static_cast<u32>(record.size());
            writer.write(next.dataEnd_, record);
            next.dataEnd_ += record.size();
        }
        writer.flush();
        const Bytes sealed = sealIndex(index);
        out.write(pageUp(next.dataEnd_), sealed);
        out.write(0, sealed);
        next.fileSize_ = pageUp(next.dataEnd_) + sealed.size();
    });

    next.markWritten(index);
    return next;
}

} // namespace woglac::region
