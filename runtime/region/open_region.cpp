#include "runtime/region/open_region.h"

namespace woglac::region {

void OpenRegion::open() {
    if (opened_)
        return;
    const std::unique_lock lock(mutex_);
    if (corruption_)
        throw StoreError(*corruption_);
    if (opened_)
        return;
    try {
        if (directory_.isLocked())
            file_.emplace(directory_.files, path_, pos_, directory_.access);
    } catch (const StoreError& error) {
        // Damage stays, whereas an I/O error may pass.
        if (error.code == ErrorCode::CorruptIndex)
            corruption_ = error;
        throw;
    }
    opened_ = true;
}

std::optional<u32> OpenRegion::findLocked(Slot slot, Bytes* record) const {
    for (const Changes* changes : {&pending_, &saving_}) {
        if (const Change* change = changes->find(slot)) {
            if (change->record.empty())
                return std::nullopt;
            if (record)
                *record = change->record;
            return change->version;
        }
    }
    const RecordLocation location = file_ ? file_->find(slot) : RecordLocation();
    if (location.length == 0)
        return std::nullopt;
    if (record)
        file_->read(location, *record);
    return location.version;
}

std::optional<u32> OpenRegion::find(Slot slot, Bytes* record) const {
    const std::shared_lock lock(mutex_);
    return findLocked(slot, record);
}

RegionListing OpenRegion::list() const {
    const std::shared_lock lock(mutex_);
    RegionListing listing{.fileSize = file_ ? file_->size() : 0};
    for (std::size_t slot = 0; slot < kRegionSlots; ++slot)
        if (const std::optional<u32> version = findLocked(static_cast<Slot>(slot), nullptr))
            listing.chunks.push_back({chunkAt(pos_, slot), *version});
    return listing;
}

void OpenRegion::put(Change change, const std::function<bool(u32)>& isKept) {
    const std::unique_lock lock(mutex_);
    if (const std::optional<u32> version = findLocked(change.slot, nullptr); version && isKept && isKept(*version))
        return;
    const bool wasClean = pending_.empty() && saving_.empty();
    const std::size_t before = pending_.memory();
    pending_.put(std::move(change));
    backlog_.bytes += pending_.memory() - before;
    if (wasClean)
        ++backlog_.regions;
}

bool OpenRegion::isDirty() const {
    const std::shared_lock lock(mutex_);
    return !pending_.empty() || !saving_.empty();
}

void OpenRegion::snapshot() {
    const std::unique_lock lock(mutex_);
    const std::size_t before = saving_.memory() + pending_.memory();
    saving_.absorb(std::exchange(pending_, {}));
    backlog_.bytes -= before - saving_.memory();
}

RegionFile OpenRegion::write(WriteOptions options) {
    try {
        RegionFile next = lastWriteFailed_ ? file_->replace(saving_, options) : file_->commit(saving_, options);
        lastWriteFailed_ = false;
        return next;
    } catch (...) {
        lastWriteFailed_ = true;
        // A rename may be left unsynced, and after a failed compaction this object is clean and can be evicted.
        directory_.distrust(parentOf(path_));
        throw;
    }
}

void OpenRegion::save(WriteOptions options) {
    directory_.prepare(parentOf(path_));
    RegionFile next = write(options);

    // The old file and the saved records are released after the lock.
    Changes saved;
    const std::unique_lock lock(mutex_);
    std::swap(*file_, next);
    std::swap(saved, saving_);
    backlog_.bytes -= saved.memory();
    if (!saved.empty() && pending_.empty())
        --backlog_.regions;
}

} // namespace woglac::region
