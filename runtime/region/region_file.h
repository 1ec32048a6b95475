#pragma once

#include "runtime/region/changes.h"
#include "runtime/region/file_system.h"
#include "runtime/region/index.h"
#include "runtime/region/record.h"

namespace woglac::region {

constexpr uint64_t kPageSize = 4096;

struct WriteOptions {
    CompressionLevel level = CompressionLevel::Default;
    /// Writes each record on its own instead of gathering large runs.
    bool streaming = false;
    /// Rewrites the file with every record at `level`.
    bool compact = false;
};

/// Where a chunk's record is. The length is 0 for a chunk that is not there.
struct Placement {
    uint64_t offset = 0;
    uint32_t length = 0;
    uint32_t version = 0;
};

/// One committed state of a region's file. It never changes: writing returns the next state and leaves this one
/// readable, so loads go on during a save. Only one thread may write, and only from the latest state.
/// Methods throw a Failure.
class RegionFile {
public:
    /// Takes the index from the head, or else from the tail. A missing file is an empty region.
    RegionFile(FileSystem& fileSystem, std::string filePath, RegionPos position, Access access);

    uint64_t size() const { return fileSize; }
    Placement find(Slot slot) const { return placements.empty() ? Placement() : placements[slot]; }
    void read(Placement placement, Bytes& record) const;

    /// Makes the changes durable, atomically. Commits in place where it can, and replaces the file otherwise.
    /// If this throws, the file holds either state, so the next write has to be `replace`.
    RegionFile commit(const Changes& changes, WriteOptions options) const;
    RegionFile replace(const Changes& changes, WriteOptions options) const;

private:
    void adopt(const RegionIndex& index, size_t headSize);
    void settle() const;
    void markWritten(const RegionIndex& index);
    RegionIndex buildIndex() const;
    ByteView recordOf(const Change& change, CompressionLevel level, Bytes& scratch) const;

    FileSystem* files;
    std::string path;
    RegionPos pos;
    std::shared_ptr<File> file;
    uint64_t fileSize = 0;
    /// No other state of any region has this number.
    uint64_t serial = 0;
    /// By slot. Empty while there is no file.
    std::vector<Placement> placements;
    uint32_t baseVersion = 0;
    uint32_t tileVersion = 0;
    uint64_t dataStart = kPageSize;
    /// The end of everything that the index refers to, and at least `dataStart`.
    uint64_t dataEnd = kPageSize;
    /// Whether this state was found on opening, and so may exist in the page cache only.
    bool inherited = true;
    /// The tail, if the head was unusable.
    Bytes headToRestore;
};

} // namespace woglac::region
