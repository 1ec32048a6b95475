#pragma once

#include "runtime/region/background_saver.h"
#include "runtime/region/catalog.h"
#include "runtime/region/provider.h"
#include "runtime/region/region_cache.h"

namespace woglac::region {

/// Takes an open store's changes, and decides when and in what order they reach the disk. Thread-safe.
class WriteBack {
public:
    /// All four must outlive this object.
    WriteBack(const OpenOptions& options, StoreDirectory& directory, Catalog& catalog, RegionCache& cache);

    /// Waits for a save if too much is unsaved. A chunk stays as it is if `isKept` accepts its version.
    void put(const Layer& layer, RegionPos pos, Change change, const std::function<bool(u32)>& isKept = {});
    void save(Rewrite rewrite = Rewrite::IfDue);
    /// Writes a region anew, at the level of compression of the moment.
    void recompress(const Layer& layer, RegionPos pos);
    /// That of the last save, if it failed.
    std::optional<StoreError> lastError() const;

    void setLevel(CompressionLevel level) { level_ = level; }
    CompressionLevel level() const { return level_; }
    void setStreaming(bool streaming) { streaming_ = streaming; }
    BackgroundSaver& background() { return background_; }

private:
    using Clock = std::chrono::steady_clock;

    bool isFull() const;
    bool failedRecently() const;
    void noteSave(const std::optional<StoreError>& error);
    void saveInBackground();

    // These need `saveMutex_`.
    void makeRoom();
    void saveLocked(Rewrite rewrite);
    void writeChanges(Rewrite rewrite);
    void syncInherited();

    const OpenOptions& options_;
    StoreDirectory& directory_;
    Catalog& catalog_;
    RegionCache& cache_;
    const std::size_t maxDirtyRegions_;
    std::atomic<CompressionLevel> level_;
    std::atomic<bool> streaming_ = false;

    /// Held for a whole save. Loads never take it, and stores only when too much is unsaved.
    std::mutex saveMutex_;
    /// The regions that were opened, and whether syncing them has been tried.
    std::map<RegionKey, bool> unsynced_;

    mutable std::mutex errorMutex_;
    std::optional<StoreError> error_;
    std::atomic<Clock::time_point> retryTime_{};

    std::atomic<bool> savingInBackground_ = false;
    BackgroundSaver background_;
};

} // namespace woglac::region
