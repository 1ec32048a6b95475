#include "runtime/world/stored_world.h"

#include "runtime/region/store_directory.h"

#include <algorithm>

namespace woglac {
namespace {

using region::ErrorCode;

constexpr std::chrono::seconds kSaveInterval{5};

region::ChunkPos chunkAt(Int3 origin) { return {origin[0] >> 4, origin[1] >> 4, origin[2] >> 4}; }

region::ValueType storedType(Type type) {
    return region::ValueType(std::ranges::find(region::kTypeNames, nameOf(type)) - region::kTypeNames.begin());
}

/// Whether an error from loading concerns that one record, which storing the chunk again will mend.
bool isDamagedRecord(const region::Error& error) {
    return error.code != ErrorCode::Io && error.code != ErrorCode::CorruptIndex && error.code != ErrorCode::Closed;
}

/// The UIDs that stored chunks need and `mapping` lacks. An ID that had several needs only one of them.
std::set<std::string> unmappedStoredUids(const region::Manifest& manifest, const BlockMapping& mapping) {
    std::set<std::string> uids;
    for (const region::WorldVersion& version : manifest.versions) {
        std::set<u16> covered{kAir, kUndefinedBlock};
        for (const region::MappedBlock& block : version.blocks)
            if (mapping.contains(block.uid) || block.uid == region::kAirUid || block.uid == region::kUndefinedUid)
                covered.insert(block.id);
        for (const region::MappedBlock& block : version.blocks)
            if (covered.insert(block.id).second)
                uids.insert(block.uid);
    }
    return uids;
}

} // namespace

StoredWorld::StoredWorld(const WorldIdentity& world, std::span<const ir::Output> outputs, StoreOptions options)
    : options_(std::move(options)), outputs_(outputs) {
    region::checkDimensionName(options_.dimension);
    provider_ = region::Provider::open(options_.path,
                                       {.level = options_.level,
                                        .readOnly = options_.readOnly,
                                        .regenerate = options_.regenerate,
                                        .onWarning = [this](const std::string& message) { warn(message); },
                                        .onBackgroundError = [this](const region::Error& error) { noteFailure(error); },
                                        .maxOpenRegions = options_.maxOpenRegions})
                    .value();
    for (const ir::Output& output : outputs)
        layers_.push_back(recordBytes(output.type) == 0
                              ? nullptr
                              : provider_->layer({options_.dimension, output.name, storedType(output.type)}).value());

    // These IDs are no part of the program's version, or undoing an edit would not bring the old one back.
    if (BlockMapping mapping = world.mapping; world.autoMapping)
        addedMapping_ = mapToFreeIds(unmappedStoredUids(provider_->manifest().value(), mapping), mapping);
    provider_
        ->useProgram(world.fingerprint, world.seed, {world.mapping.begin(), world.mapping.end()},
                     {addedMapping_.begin(), addedMapping_.end()})
        .check();
    provider_->enableBackgroundSaves(kSaveInterval).check();
}

ir::Produced StoredWorld::fetch(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* payload) {
    const region::LayerHandle layer = layerOf(output);
    const std::size_t valueBytes = recordBytes(output.type);
    const auto isDue = [&] {
        const region::Result<bool> due = provider_->needsGenerating(layer, chunkAt(origin));
        return due.ok() && due.value();
    };

    bool keeps = !options_.readOnly;
    if (options_.regenerate == region::Regenerate::None || !isDue()) {
        const auto loaded = provider_->loadUnlessUniform(layer, chunkAt(origin), {payload, kChunkCells * valueBytes});
        if (loaded.ok()) {
            if (const std::optional<region::LoadedChunk>& chunk = loaded.value())
                return {chunk->count * valueBytes, chunk->onlyBlock};
        } else if (isDamagedRecord(loaded.error())) {
            warn(loaded.error().message + "; the chunk is generated again");
        } else {
            // What could not be read may well be intact, so it is not written over.
            giveUpChunk(loaded.error());
            keeps = false;
        }
    }
    const std::optional<u16> onlyBlock = worker.generateUnlessUniform(output, origin, payload);
    if (keeps)
        keep(output, origin, onlyBlock, payload);
    return {payloadBytes(output), onlyBlock};
}

StoredWorld::Provision StoredWorld::provide(engine::Worker& worker, const ir::Output& output, Int3 origin,
                                            std::byte* scratch) {
    const region::Result<bool> due = provider_->needsGenerating(layerOf(output), chunkAt(origin));
    if (!due.ok()) {
        giveUpChunk(due.error());
        return Provision::Failed;
    }
    if (!due.value())
        return Provision::WasStored;
    const std::optional<u16> onlyBlock = worker.generateUnlessUniform(output, origin, scratch);
    return keep(output, origin, onlyBlock, scratch) ? Provision::Generated : Provision::Failed;
}

bool StoredWorld::keep(const ir::Output& output, Int3 origin, std::optional<u16> onlyBlock, const std::byte* payload) {
    const region::Status stored =
        onlyBlock ? provider_->storeUniform(layerOf(output), chunkAt(origin), *onlyBlock)
                  : provider_->store(layerOf(output), chunkAt(origin), {payload, payloadBytes(output)});
    if (!stored.ok())
        giveUpChunk(stored.error());
    return stored.ok();
}

region::Status StoredWorld::save() {
    if (region::Status saved = provider_->save(); !saved.ok()) {
        noteFailure(saved.error());
        return saved;
    }
    const std::lock_guard lock(reporting_);
    if (firstLoss_ && !options_.readOnly)
        return firstLoss_->at("some chunks were not stored");
    return {};
}

region::Status StoredWorld::close() {
    region::Status closed = provider_->close();
    if (!closed.ok())
        noteFailure(closed.error());
    return closed;
}

void StoredWorld::giveUpChunk(const region::Error& error) {
    if (error.code == ErrorCode::Closed)
        throw region::Failure(error);
    if (error.code == ErrorCode::CorruptIndex)
        warn(error.message + "; nothing is read from this region or stored in it");
    else
        noteFailure(error);
    const std::lock_guard lock(reporting_);
    if (!firstLoss_)
        firstLoss_ = error;
}

void StoredWorld::warn(const std::string& message) {
    const std::lock_guard lock(reporting_);
    if (options_.onWarning && reported_.insert(message).second)
        options_.onWarning(message);
}

void StoredWorld::noteFailure(const region::Error& error) {
    hasFailed_ = true;
    const std::lock_guard lock(reporting_);
    if (options_.onFailure && reported_.insert(error.message).second)
        options_.onFailure(error.message);
}

} // namespace woglac
