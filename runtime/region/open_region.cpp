#include "runtime/region/open_region.h"

namespace woglac::region {
namespace {

/// The record, with the map's node and the allocator's headers.
size_t memoryOf(const Change& change) { return change.record.size() + 112; }

size_t memoryOf(const Changes& changes) {
    size_t bytes = 0;
    for (const auto& entry : changes)
        bytes += memoryOf(entry.second);
    return bytes;
}

} // namespace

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
        if (const auto entry = changes->find(slot); entry != changes->end()) {
            const Change& change = entry->second;
            if (change.record.empty())
                return std::nullopt;
            if (record)
                *record = change.record;
            return change.version;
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

void OpenRegion::put(Slot slot, Change change) {
    const std::unique_lock lock(mutex);
    const bool wasClean = pending.empty() && saving.empty();
    const auto [entry, isNew] = pending.try_emplace(slot);
    backlog.bytes += memoryOf(change) - (isNew ? 0 : memoryOf(entry->second));
    entry->second = std::move(change);
    if (wasClean)
        ++backlog.regions;
}

bool OpenRegion::isDirty() const {
    const std::shared_lock lock(mutex);
    return !pending.empty() || !saving.empty();
}

void OpenRegion::snapshot() {
    const std::unique_lock lock(mutex);
    // What stays behind in `saving` has been superseded.
    pending.merge(saving);
    backlog.bytes -= memoryOf(saving);
    saving = std::exchange(pending, {});
}

void OpenRegion::save(WriteOptions options) {
    directory.prepare(parentOf(path));
    const bool mustReplace = std::exchange(lastWriteFailed, true);
    RegionFile next = mustReplace ? file->replace(saving, options) : file->commit(saving, options);
    lastWriteFailed = false;

    // The old file and the saved records are released after the lock.
    Changes saved;
    const size_t savedBytes = memoryOf(saving);
    const std::unique_lock lock(mutex);
    std::swap(*file, next);
    saved.swap(saving);
    backlog.bytes -= savedBytes;
    if (!saved.empty() && pending.empty())
        --backlog.regions;
}

} // namespace woglac::region
