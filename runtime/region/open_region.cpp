#include "runtime/region/open_region.h"

namespace woglac::region {

void OpenRegion::open() {
    if (opened)
        return;
    const std::unique_lock lock(mutex);
    if (corruption)
        throw Failure(*corruption);
    if (opened)
        return;
    try {
        if (directory.isLocked())
            file.emplace(directory.files, path, pos, directory.access);
    } catch (const Failure& failure) {
        // Damage stays, whereas an I/O error may pass.
        if (failure.error.code == ErrorCode::CorruptIndex)
            corruption = failure.error;
        throw;
    }
    opened = true;
}

std::optional<uint32_t> OpenRegion::findLocked(Slot slot, Bytes* record) const {
    for (const Changes* changes : {&pending, &saving}) {
        if (const Change* change = changes->find(slot)) {
            if (change->record.empty())
                return std::nullopt;
            if (record)
                *record = change->record;
            return change->version;
        }
    }
    const Placement placement = file ? file->find(slot) : Placement();
    if (placement.length == 0)
        return std::nullopt;
    if (record)
        file->read(placement, *record);
    return placement.version;
}

std::optional<uint32_t> OpenRegion::find(Slot slot, Bytes* record) const {
    const std::shared_lock lock(mutex);
    return findLocked(slot, record);
}

RegionListing OpenRegion::list() const {
    const std::shared_lock lock(mutex);
    RegionListing listing{.fileSize = file ? file->size() : 0};
    for (size_t slot = 0; slot < kRegionSlots; ++slot)
        if (const std::optional<uint32_t> version = findLocked(Slot(slot), nullptr))
            listing.chunks.push_back({chunkAt(pos, slot), *version});
    return listing;
}

void OpenRegion::put(Change change) {
    const std::unique_lock lock(mutex);
    const bool wasClean = pending.empty() && saving.empty();
    const size_t before = pending.memory();
    pending.put(std::move(change));
    backlog.bytes += pending.memory() - before;
    if (wasClean)
        ++backlog.regions;
}

bool OpenRegion::isDirty() const {
    const std::shared_lock lock(mutex);
    return !pending.empty() || !saving.empty();
}

void OpenRegion::snapshot() {
    const std::unique_lock lock(mutex);
    const size_t before = saving.memory() + pending.memory();
    saving.absorb(std::exchange(pending, {}));
    backlog.bytes -= before - saving.memory();
}

void OpenRegion::save(WriteOptions options) {
    directory.prepare(parentOf(path));
    auto written =
        guarded([&] { return lastWriteFailed ? file->replace(saving, options) : file->commit(saving, options); });
    lastWriteFailed = !written.ok();
    // A rename may be left unsynced, and after a failed compaction this object is clean and can be evicted.
    if (lastWriteFailed)
        directory.distrust(parentOf(path));
    RegionFile next = std::move(written).value();

    // The old file and the saved records are released after the lock.
    Changes saved;
    const std::unique_lock lock(mutex);
    std::swap(*file, next);
    std::swap(saved, saving);
    backlog.bytes -= saved.memory();
    if (!saved.empty() && pending.empty())
        --backlog.regions;
}

} // namespace woglac::region
