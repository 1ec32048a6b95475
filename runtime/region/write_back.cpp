#include "runtime/region/write_back.h"

#include <algorithm>

namespace woglac::region {
namespace {

/// A dirty region cannot be evicted, and holds a file descriptor however small its changes are.
constexpr std::size_t kMaxDirtyRegions = 256;
/// After a failed save, only explicit saves try again before this has passed, so that a full disk does not slow
/// serving.
constexpr auto kRetryDelay = std::chrono::seconds(1);

} // namespace

WriteBack::WriteBack(const OpenOptions& options, StoreDirectory& directory, Catalog& catalog, RegionCache& cache)
    : options_(options), directory_(directory), catalog_(catalog), cache_(cache),
      maxDirtyRegions_(std::min(kMaxDirtyRegions, options.files->mostOpenFiles() / 4)), level_(options.level),
      background_([this] { saveInBackground(); }) {}

void WriteBack::put(const Layer& layer, RegionPos pos, Change change, const std::function<bool(u32)>& isKept) {
    if (isFull()) {
        const std::lock_guard lock(saveMutex_);
        if (isFull() && failedRecently())
            throw StoreError(*lastError());
        if (isFull())
            makeRoom();
    }
    cache_.get(layer, pos)->put(std::move(change), isKept);
    const Backlog& backlog = cache_.backlog;
    // Saving early keeps memory flat, and the disk busy while chunks are still being generated.
    const bool isFilling = backlog.bytes > options_.maxUnsavedBytes / 16 || backlog.regions > maxDirtyRegions_ / 2;
    if (isFilling && !savingInBackground_ && !failedRecently())
        background_.request();
}

void WriteBack::save(Rewrite rewrite) {
    const std::lock_guard lock(saveMutex_);
    saveLocked(rewrite);
}

void WriteBack::recompress(const Layer& layer, RegionPos pos) {
    const std::lock_guard lock(saveMutex_);
    cache_.get(layer, pos)->save({level_, streaming_, Rewrite::Recompressed});
}

std::optional<StoreError> WriteBack::lastError() const {
    const std::lock_guard lock(errorMutex_);
    return error_;
}

bool WriteBack::isFull() const {
    return cache_.backlog.bytes > options_.maxUnsavedBytes || cache_.backlog.regions > maxDirtyRegions_;
}

bool WriteBack::failedRecently() const {
    const Clock::time_point time = retryTime_;
    return time != Clock::time_point() && Clock::now() < time;
}

void WriteBack::noteSave(const std::optional<StoreError>& error) {
    const std::lock_guard lock(errorMutex_);
    error_ = error;
    retryTime_ = error ? Clock::now() + kRetryDelay : Clock::time_point();
}

void WriteBack::saveInBackground() {
    savingInBackground_ = true;
    try {
        save();
        savingInBackground_ = false;
    } catch (const StoreError& error) {
        savingInBackground_ = false;
        if (options_.onBackgroundError)
            options_.onBackgroundError(error);
    }
}

/// One region that cannot be saved need not stop chunks once the others have made room.
void WriteBack::makeRoom() {
    try {
        saveLocked(Rewrite::IfDue);
    } catch (const StoreError&) {
        if (isFull())
            throw;
    }
}

void WriteBack::saveLocked(Rewrite rewrite) {
    if (options_.readOnly)
        return;
    try {
        withOutOfMemoryAsIo([&] { writeChanges(rewrite); });
    } catch (const StoreError& error) {
        noteSave(error);
        throw;
    }
    noteSave(std::nullopt);
}

void WriteBack::writeChanges(Rewrite rewrite) {
    for (const RegionKey& key : cache_.takeOpened())
        unsynced_.emplace(key, false);
    // Chunks are set aside first and written last, so that the manifest on disk knows all their versions.
    auto dirty = cache_.dirtyRegions();
    for (const auto& each : dirty)
        each.second->snapshot();
    catalog_.save();
    FirstError first;
    for (auto& each : dirty) {
        first.attempt([&] { each.second->save({level_, streaming_, rewrite}); });
        each.second.reset();
        unsynced_.erase(each.first);
    }
    first.attempt([&] { syncInherited(); });
    first.rethrow();
}

/// A killed writer may have left what we loaded in the page cache only.
void WriteBack::syncInherited() {
    directory_.prepare(directory_.root);
    for (auto each = unsynced_.begin(); each != unsynced_.end(); each = unsynced_.erase(each)) {
        const auto [layer, pos] = each->first;
        if (!directory_.files.exists(layer->path))
            continue;
        directory_.prepare(layer->path);
        const auto file = directory_.files.open(StoreDirectory::regionPath(layer->path, pos), Access::Read);
        // After a sync has failed, the next may succeed and yet write nothing.
        if (file && std::exchange(each->second, true))
            cache_.get(*layer, pos)->save({level_, streaming_, Rewrite::Always});
        else if (file)
            file->sync(SyncReason::Inherited);
    }
}

} // namespace woglac::region
