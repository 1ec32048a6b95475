#include "runtime/world/stored_world.h"

#include "compiler/support/block_states.h"
#include "runtime/region/store_directory.h"

#include <algorithm>

namespace woglac {
namespace {

using region::ErrorCode;

region::ChunkPos chunkAt(Int3 origin) { return {origin[0] >> 4, origin[1] >> 4, origin[2] >> 4}; }

region::ValueType storedType(Type type) {
    return static_cast<region::ValueType>(std::ranges::find(region::kTypeNames, nameOf(type)) -
                                          region::kTypeNames.begin());
}

StoreOptions checked(StoreOptions options) {
    region::checkDimensionName(options.dimension);
    return options;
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
    : options_(checked(std::move(options))), outputs_(outputs),
      share_(options_.path, options_.dimension, shareOptions()) {
    for (const ir::Output& output : outputs)
        layers_.push_back(recordBytes(output.type) == 0
                              ? nullptr
                              : provider().layer({options_.dimension, output.name, storedType(output.type)}));

    // These IDs are no part of the program's version, or undoing an edit would not bring the old one back.
    if (BlockMapping mapping = world.mapping; world.autoMapping)
        addedMapping_ = mapToFreeIds(unmappedStoredUids(provider().manifest(), mapping), mapping);
    provider().useProgram(options_.dimension, {world, addedMapping_, options_.regenerate,
                                               [this](const std::string& message) { warn(message); }});
}

StoreShare::Options StoredWorld::shareOptions() {
    return {{.level = options_.level,
             .readOnly = options_.readOnly,
             .onBackgroundError = [this](const region::StoreError& error) { noteFailure(error); },
             .maxOpenRegions = options_.maxOpenRegions},
            options_.saveInterval};
}

ir::Produced StoredWorld::fetch(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* payload) {
    const region::LayerHandle layer = layerOf(output);
    const std::size_t valueBytes = recordBytes(output.type);

    bool keeps = !options_.readOnly;
    if (!isToBeRegenerated(layer, origin)) {
        try {
            if (const auto chunk =
                    provider().loadUnlessUniform(layer, chunkAt(origin), {payload, kChunkCells * valueBytes}))
                return {chunk->count * valueBytes, chunk->onlyBlock};
        } catch (const region::StoreError& error) {
            if (isDamagedRecord(error)) {
                warnOfDamage(error, layer, origin);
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
        if (!provider().needsGenerating(layerOf(output), chunkAt(origin)))
            return Provision::WasStored;
    } catch (const region::StoreError& error) {
        giveUpChunk(error);
        return Provision::Failed;
    }
    const std::optional<u16> onlyBlock = worker.generateUnlessUniform(output, origin, scratch);
    return keep(output, origin, onlyBlock, scratch) ? Provision::Generated : Provision::Failed;
}

void StoredWorld::edit(const ir::Output& output, Int3 origin, std::span<const std::byte> records) {
    const std::size_t one = recordBytes(output.type);
    if (!region::isValueCount(records.size() / one) || records.size() % one != 0)
        fail(ErrorCode::InvalidArgument, "{} bytes are not 1, 256 or 4096 records of {}", records.size(),
             nameOf(output.type));
    std::vector<std::byte> whole;
    while (whole.size() < payloadBytes(output))
        whole.insert(whole.end(), records.begin(), records.end());
    try {
        provider().edit(layerOf(output), chunkAt(origin), whole);
    } catch (const region::StoreError& error) {
        if (error.code != ErrorCode::ReadOnly)
            giveUpChunk(error);
        throw;
    }
}

void StoredWorld::remove(const ir::Output& output, Int3 origin) { provider().remove(layerOf(output), chunkAt(origin)); }

std::optional<region::Provenance> StoredWorld::provenanceOf(const ir::Output& output, Int3 origin) {
    return provider().provenanceOf(layerOf(output), chunkAt(origin));
}

void StoredWorld::warnOfDamage(const region::StoreError& error, region::LayerHandle layer, Int3 origin) {
    const bool isEdit = provider().provenanceOf(layer, chunkAt(origin)) == region::Provenance::Edited;
    warn(fmt::format("{}; {}", error.what(),
                     isEdit ? "the generated chunk stands in for this edit, which is not written over"
                            : "the chunk is generated again"));
}

bool StoredWorld::isToBeRegenerated(region::LayerHandle layer, Int3 origin) {
    try {
        return options_.regenerate != region::Regenerate::None && provider().needsGenerating(layer, chunkAt(origin));
    } catch (const region::StoreError&) {
        return false;
    }
}

bool StoredWorld::keep(const ir::Output& output, Int3 origin, std::optional<u16> onlyBlock, const std::byte* payload) {
    try {
        if (onlyBlock)
            provider().storeUniform(layerOf(output), chunkAt(origin), *onlyBlock);
        else
            provider().store(layerOf(output), chunkAt(origin), {payload, payloadBytes(output)});
        return true;
    } catch (const region::StoreError& error) {
        giveUpChunk(error);
        return false;
    }
}

void StoredWorld::save() {
    try {
        provider().save();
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
        share_.leave();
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
