#include "runtime/world/stored_world.h"

#include "compiler/support/block_states.h"
#include "runtime/region/store_directory.h"

#include <algorithm>

namespace woglac {
namespace {

using region::ErrorCode;

constexpr std::chrono::seconds kSaveInterval{5};

region::ChunkPos chunkAt(Int3 origin) { return {origin[0] >> 4, origin[1] >> 4, origin[2] >> 4}; }

region::ValueType storedType(Type type) {
    return static_cast<region::ValueType>(std::ranges::find(region::kTypeNames, nameOf(type)) -
                                          region::kTypeNames.begin());
}

/// Whether an error from loading concerns that one record, which storing the chunk again will mend.
bool isDamagedRecord(const region::StoreError& error) {
    return error.code != ErrorCode::Io && error.code != ErrorCode::CorruptIndex && error.code != ErrorCode::Closed;
}

/// The UIDs that stored chunks need and `mapping` lacks. An ID that had several needs only one of them.
std::set<std::string> unmappedStoredUids(const region::Manifest& manifest, const BlockMapping& mapping) {
    std::set<std::string> uids;
    for (const region::WorldVersion& version : manifest.versions) {
        std::set<u16> covered{kAir, kUndefinedBlock};
        for (const region::MappedBlock& block : version.blocks)
            if (mapping.contains(block.uid) || mapping.contains(withoutStates(block.uid)) ||
                block.uid == region::kAirUid || block.uid == region::kUndefinedUid)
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
    provider_ = region::Provider::open(
        options_.path, {.level = options_.level,
                        .readOnly = options_.readOnly,
                        .regenerate = options_.regenerate,
                        .onWarning = [this](const std::string& message) { warn(message); },
                        .onBackgroundError = [this](const region::StoreError& error) { noteFailure(error); },
                        .maxOpenRegions = options_.maxOpenRegions});
    for (const ir::Output& output : outputs)
        layers_.push_back(recordBytes(output.type) == 0
                              ? nullptr
                              : provider_->layer({options_.dimension, output.name, storedType(output.type)}));

    // These IDs are no part of the program's version, or undoing an edit would not bring the old one back.
    if (BlockMapping mapping = world.mapping; world.autoMapping)
        addedMapping_ = mapToFreeIds(unmappedStoredUids(provider_->manifest(), mapping), mapping);
    provider_->useProgram(world.fingerprint, world.seed, world.mapping, addedMapping_);
    provider_->enableBackgroundSaves(kSaveInterval);
}

ir::Produced StoredWorld::fetch(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* payload) {
    const region::LayerHandle layer = layerOf(output);
    const std::size_t valueBytes = recordBytes(output.type);

    bool keeps = !options_.readOnly;
    if (!isToBeRegenerated(layer, origin)) {
        try {
            if (const auto chunk =
                    provider_->loadUnlessUniform(layer, chunkAt(origin), {payload, kChunkCells * valueBytes}))
                return {chunk->count * valueBytes, chunk->onlyBlock};
        } catch (const region::StoreError& error) {
            if (isDamagedRecord(error)) {
                warn(fmt::format("{}; the chunk is generated again", error.what()));
            } else {
                // What could not be read may well be intact, so it is not written over.
                giveUpChunk(error);
                keeps = false;
            }
        }
    }
    const std::optional<u16> onlyBlock = worker.generateUnlessUniform(output, origin, payload);
    if (keeps)
        keep(output, origin, onlyBlock, payload);
    return {payloadBytes(output), onlyBlock};
}

StoredWorld::Provision StoredWorld::provide(engine::Worker& worker, const ir::Output& output, Int3 origin,
                                            std::byte* scratch) {
    try {
        if (!provider_->needsGenerating(layerOf(output), chunkAt(origin)))
            return Provision::WasStored;
    } catch (const region::StoreError& error) {
        giveUpChunk(error);
        return Provision::Failed;
    }
    const std::optional<u16> onlyBlock = worker.generateUnlessUniform(output, origin, scratch);
    return keep(output, origin, onlyBlock, scratch) ? Provision::Generated : Provision::Failed;
}

bool StoredWorld::isToBeRegenerated(region::LayerHandle layer, Int3 origin) {
    try {
        return options_.regenerate != region::Regenerate::None && provider_->needsGenerating(layer, chunkAt(origin));
    } catch (const region::StoreError&) {
        return false;
    }
}

bool StoredWorld::keep(const ir::Output& output, Int3 origin, std::optional<u16> onlyBlock, const std::byte* payload) {
    try {
        if (onlyBlock)
            provider_->storeUniform(layerOf(output), chunkAt(origin), *onlyBlock);
        else
            provider_->store(layerOf(output), chunkAt(origin), {payload, payloadBytes(output)});
        return true;
    } catch (const region::StoreError& error) {
        giveUpChunk(error);
        return false;
    }
}

void StoredWorld::save() {
    try {
        provider_->save();
    } catch (const region::StoreError& error) {
        noteFailure(error);
        throw;
    }
    const std::lock_guard lock(reporting_);
    if (firstLoss_ && !options_.readOnly)
        throw firstLoss_->at("some chunks were not stored");
}

void StoredWorld::close() {
    try {
        provider_->close();
    } catch (const region::StoreError& error) {
        noteFailure(error);
    }
}

void StoredWorld::giveUpChunk(const region::StoreError& error) {
    if (error.code == ErrorCode::Closed)
        throw region::StoreError(error);
    if (error.code == ErrorCode::CorruptIndex)
        warn(fmt::format("{}; nothing is read from this region or stored in it", error.what()));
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

void StoredWorld::noteFailure(const region::StoreError& error) {
    hasFailed_ = true;
    const std::lock_guard lock(reporting_);
    if (options_.onFailure && reported_.insert(error.what()).second)
        options_.onFailure(error.what());
}

} // namespace woglac
