#pragma once

#include "runtime/region/changes.h"
#include "runtime/region/file_system.h"
#include "runtime/region/index.h"
#include "runtime/region/record.h"

namespace woglac::region {

constexpr u64 kPageSize = 4096;

/// When a file is written anew, without gaps. Unless that is `IfDue`, one without chunks is deleted.
enum class Rewrite : u8 { IfDue, Always, Recompressed };

struct WriteOptions {
    CompressionLevel level = CompressionLevel::Default;
    /// Writes each record on its own instead of gathering large runs.
    bool streaming = false;
    Rewrite rewrite = Rewrite::IfDue;
};

/// Where a chunk's record is. The length is 0 for a chunk that is not there.
struct RecordLocation {
    u64 offset = 0;
    u32 length = 0;
    u32 version = 0;
};

/// One committed state of a region's file. It never changes: writing returns the next state and leaves this one
/// readable, so loads go on during a save. Only one thread may write, and only from the latest state.
class RegionFile {
public:
    /// Takes the index from the head, or else from the tail. A missing file is an empty region.
    RegionFile(FileSystem& files, std::string path, RegionPos pos, Access access);

    u64 size() const { return fileSize_; }
    RecordLocation find(Slot slot) const { return locations_.empty() ? RecordLocation() : locations_[slot]; }
    void read(RecordLocation location, Bytes& record) const;

    /// Makes the changes durable, atomically. Commits in place where it can, and replaces the file otherwise.
    /// If this throws, the file holds either state, so the next write has to be `replace`.
    RegionFile commit(const Changes& changes, WriteOptions options) const;
    RegionFile replace(const Changes& changes, WriteOptions options) const;

private:
    void adopt(const RegionIndex& index, std::size_t headSize);
    void settle() const;
    RegionFile removed() const;
    void markWritten(const RegionIndex& index);
    RegionIndex buildIndex() const;
    ByteView recordOf(const Change& change, CompressionLevel level, Bytes& scratch) const;

    FileSystem* files_;
    std::string path_;
    RegionPos pos_;
    std::shared_ptr<File> file_;
    u64 fileSize_ = 0;
    /// No other state of any region has this number.
    u64 serial_ = 0;
    /// By slot. Empty while there is no file.
    std::vector<RecordLocation> locations_;
    u32 baseVersion_ = 0;
    u32 tileVersion_ = 0;
    u64 dataStart_ = kPageSize;
    /// The end of everything that the index refers to, and at least `dataStart_`.
    u64 dataEnd_ = kPageSize;
    /// Whether this state was found on opening, and so may exist in the page cache only.
    bool inherited_ = true;
    /// The tail, if the head was unusable.
    Bytes headToRestore_;
};

} // namespace woglac::region
