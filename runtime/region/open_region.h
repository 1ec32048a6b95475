#pragma once

#include "runtime/region/region_file.h"
#include "runtime/region/store_directory.h"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace woglac::region {

/// What all regions together have yet to save.
struct alignas(64) Backlog {
    std::atomic<std::size_t> bytes = 0;
    std::atomic<std::size_t> regions = 0;
};

/// A region in use: its file, with unsaved changes laid over it. Thread-safe, except that one thread saves at a time.
class OpenRegion {
public:
    OpenRegion(StoreDirectory& directory, std::string path, RegionPos pos, Backlog& backlog)
        : directory_(directory), path_(std::move(path)), pos_(pos), backlog_(backlog) {}

    /// Reads the index on the first call. This has to succeed before chunks are read or changed.
    void open();

    /// The chunk's version, if it exists. Also copies its record, unless `record` is null.
    std::optional<u32> find(Slot slot, Bytes* record) const;
    RegionListing list() const;
    /// Does nothing if the chunk exists, and `isKept` says so of its version.
    void put(Change change, const std::function<bool(u32)>& isKept = {});

    bool isDirty() const;
    /// Sets the changes so far aside for `save`.
    void snapshot();
    /// On failure the snapshot is kept, and becomes part of the next one.
    void save(WriteOptions options);

private:
    std::optional<u32> findLocked(Slot slot, Bytes* record) const;
    RegionFile write(WriteOptions options);

    StoreDirectory& directory_;
    const std::string path_;
    const RegionPos pos_;
    Backlog& backlog_;

    std::atomic<bool> opened_ = false;
    /// Shared while a chunk is read, and exclusive for a change or the switch to a new index.
    mutable std::shared_mutex mutex_;
    std::optional<RegionFile> file_;
    std::optional<StoreError> corruption_;
    /// The saving thread reads `saving_` and `file_` without the lock, since it alone changes them.
    Changes saving_;
    Changes pending_;
    bool lastWriteFailed_ = false;
};

} // namespace woglac::region
