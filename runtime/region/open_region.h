#pragma once

#include "runtime/region/region_file.h"
#include "runtime/region/store_directory.h"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace woglac::region {

/// What all regions together have yet to save.
struct alignas(64) Backlog {
    std::atomic<size_t> bytes = 0;
    std::atomic<size_t> regions = 0;
};

/// A region in use: its file, with unsaved changes laid over it. Thread-safe, except that one thread saves at a time.
/// Methods throw a Failure.
class OpenRegion {
public:
    OpenRegion(StoreDirectory& storeDirectory, std::string filePath, RegionPos position, Backlog& sharedBacklog)
        : directory(storeDirectory), path(std::move(filePath)), pos(position), backlog(sharedBacklog) {}

    /// Reads the index on the first call. This has to succeed before chunks are read or changed.
    void open();

    /// The chunk's version, if it exists. Also copies its record, unless `record` is null.
    std::optional<uint32_t> find(Slot slot, Bytes* record) const;
    RegionListing list() const;
    void put(Change change);

    bool isDirty() const;
    /// Sets the changes so far aside for `save`.
    void snapshot();
    /// On failure the snapshot is kept, and becomes part of the next one.
    void save(WriteOptions options);

private:
    std::optional<uint32_t> findLocked(Slot slot, Bytes* record) const;

    StoreDirectory& directory;
    const std::string path;
    const RegionPos pos;
    Backlog& backlog;

    std::atomic<bool> opened = false;
    /// Shared while a chunk is read, and exclusive for a change or the switch to a new index.
    mutable std::shared_mutex mutex;
    std::optional<RegionFile> file;
    std::optional<Error> corruption;
    /// The saving thread reads `saving` and `file` without the lock, since it alone changes them.
    Changes saving;
    Changes pending;
    bool lastWriteFailed = false;
};

} // namespace woglac::region
