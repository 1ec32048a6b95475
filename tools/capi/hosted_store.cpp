#include "tools/capi/hosted_store.h"

#include "compiler/support/block_states.h"
#include "runtime/engine/tile.h"

using namespace woglac;
using namespace woglac::capi;

namespace {

constexpr std::size_t kFirstOptionsSize =
    offsetof(woglac_store_options, compression) + sizeof(woglac_store_options::compression);

// Both are indexed by the header's constants.
constexpr std::array kRegenerations{region::Regenerate::None, region::Regenerate::Stale, region::Regenerate::All};
constexpr std::array kCompressions{region::CompressionLevel::Default, region::CompressionLevel::None,
                                   region::CompressionLevel::Fast, region::CompressionLevel::Best};

template <class Choices>
auto chosen(const Choices& choices, u32 index, std::string_view name) {
    if (index >= choices.size())
        badArgument("{} is {}, which release {} does not know", name, index, woglac_version());
    return choices[index];
}

StoreOptions storeOptions(const woglac_store_options& options, HostedWorld& world) {
    checkFlags(options.flags, WOGLAC_STORE_READ_ONLY | WOGLAC_STORE_NO_BACKGROUND_SAVES);
    if (*required(options.path, "options.path") == '\0')
        badArgument("options.path is empty");
    StoreOptions store;
    store.path = options.path;
    if (options.dimension != nullptr)
        store.dimension = options.dimension;
    store.level = chosen(kCompressions, options.compression, "options.compression");
    store.readOnly = (options.flags & WOGLAC_STORE_READ_ONLY) != 0;
    store.regenerate = chosen(kRegenerations, options.regenerate, "options.regenerate");
    if ((options.flags & WOGLAC_STORE_NO_BACKGROUND_SAVES) != 0)
        store.saveInterval.reset();
    store.onWarning = store.onFailure = [&world](std::string_view message) { world.warn(message); };
    return store;
}

/// `payload` has room for 4096 records. Gives the number of bytes written.
std::size_t fetch(woglac_store& store, const ir::Output& output, Int3 origin, std::byte* payload) {
    ir::Produced chunk;
    store.hosted->generator().withWorker(
        {}, [&](engine::Worker& worker) { chunk = store.stored.fetch(worker, output, origin, payload); });
    if (chunk.onlyBlock)
        engine::fill(payload, ir::Storage::Half, kChunkCells, *chunk.onlyBlock);
    return chunk.bytes;
}

woglac_provenance publicProvenance(region::Provenance provenance) {
    switch (provenance) {
    case region::Provenance::Current: return WOGLAC_CHUNK_CURRENT;
    case region::Provenance::Stale: return WOGLAC_CHUNK_STALE;
    case region::Provenance::Imported: return WOGLAC_CHUNK_IMPORTED;
    case region::Provenance::Edited: break;
    }
    return WOGLAC_CHUNK_EDITED;
}

} // namespace

woglac_store::woglac_store(std::shared_ptr<HostedWorld> world, const woglac_store_options& options)
    : hosted(std::move(world)), stored(hosted->world().identity(), hosted->outputs(), storeOptions(options, *hosted)) {
    for (const auto& [uid, id] : withFixedBlocks(hosted->world().blocks().mapping, stored.addedMapping()))
        addBlock(uid, id);
}

const char* woglac_store::keep(const std::string& text) {
    const std::lock_guard lock(mutex_);
    return texts_.insert(text).first->c_str();
}

void woglac_store::addBlock(const std::string& uid, u16 id) {
    const std::lock_guard lock(mutex_);
    if (const auto [kept, isNew] = uids_.insert(uid); isNew)
        blocks_.push_back({kept->c_str(), id});
}

const woglac_block* woglac_store::blockAt(std::size_t index) const {
    const std::lock_guard lock(mutex_);
    return index < blocks_.size() ? &blocks_[index] : nullptr;
}

woglac_status woglac_store_open(woglac_world* world, const woglac_store_options* options, woglac_store** store) {
    return guarded([&] {
        *required(store, "store") = nullptr;
        *store = new woglac_store(required(world, "world")->hosted, readOptions(options, kFirstOptionsSize));
    });
}

const woglac_block* woglac_store_block_at(const woglac_store* store, size_t index) {
    return store != nullptr ? store->blockAt(index) : nullptr;
}

woglac_status woglac_store_map_block(woglac_store* store, const char* uid, uint16_t* id) {
    return guarded([&] {
        const StoredWorld& stored = required(store, "store")->stored;
        *required(id, "id") = kUndefinedBlock;
        const std::string spelled = spellingOf(required(uid, "uid"));
        if (!isUid(spelled))
            badArgument("'{}' is not a block UID, such as block.torch", uid);
        const auto* fixed = std::ranges::find(kFixedUids, spelled);
        *id = fixed != kFixedUids.end() ? fixed - kFixedUids.begin()
                                        : stored.provider().mapBlock(stored.dimension(), spelled);
        store->addBlock(spelled, *id);
    });
}

woglac_status woglac_store_fetch(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                 void* buffer, size_t capacity, size_t* size) {
    return guarded([&] {
        *required(size, "size") = 0;
        const ir::Output& output = required(store, "store")->hosted->checkRequest(what, buffer, capacity);
        const Int3 origin = chunkOrigin({x, y, z});
        if (capacity >= std::size_t{kChunkCells} * recordBytes(output.type)) {
            *size = fetch(*store, output, origin, static_cast<std::byte*>(buffer));
            return;
        }
        // An earlier program may have stored this export with more records than the buffer holds.
        std::array<std::byte, std::size_t{kChunkCells} * recordBytes(Type::Float3)> scratch;
        *size = fetch(*store, output, origin, scratch.data());
        if (*size > capacity)
            badArgument("this chunk of '{}' was stored with {} bytes, and the buffer has {}", output.name, *size,
                        capacity);
        std::memcpy(buffer, scratch.data(), *size);
    });
}

woglac_status woglac_store_put(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                               const void* records, size_t size) {
    return guarded([&] {
        const ir::Output& output = required(store, "store")->hosted->outputOf(what);
        store->stored.edit(output, {x, y, z}, arrayOf(static_cast<const std::byte*>(records), size, "records"));
    });
}

woglac_status woglac_store_remove(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z) {
    return guarded([&] {
        const ir::Output& output = required(store, "store")->hosted->outputOf(what);
        store->stored.remove(output, {x, y, z});
    });
}

woglac_status woglac_store_look_up(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                   woglac_provenance* provenance) {
    return guarded([&] {
        *required(provenance, "provenance") = WOGLAC_CHUNK_ABSENT;
        const ir::Output& output = required(store, "store")->hosted->outputOf(what);
        if (const std::optional<region::Provenance> found = store->stored.provenanceOf(output, {x, y, z}))
            *provenance = publicProvenance(*found);
    });
}

woglac_status woglac_store_count(woglac_store* store, const char* dimension, uint64_t* chunks, uint64_t* edited) {
    return guarded([&] {
        *required(chunks, "chunks") = *required(edited, "edited") = 0;
        const region::ChunkCounts counts =
            required(store, "store")
                ->stored.provider()
                .countChunks(dimension != nullptr ? std::optional<std::string>(dimension) : std::nullopt);
        *chunks = counts.all;
        *edited = counts.edited;
    });
}

bool woglac_store_is_dirty(const woglac_store* store) { return store != nullptr && store->stored.provider().isDirty(); }

woglac_status woglac_store_set_compression(woglac_store* store, uint32_t compression) {
    return guarded([&] {
        required(store, "store")
            ->stored.provider()
            .setCompressionLevel(chosen(kCompressions, compression, "compression"));
    });
}

woglac_status woglac_store_set_save_interval(woglac_store* store, uint32_t milliseconds) {
    return guarded([&] {
        region::Provider& provider = required(store, "store")->stored.provider();
        if (milliseconds == 0)
            provider.disableBackgroundSaves();
        else
            provider.enableBackgroundSaves(std::chrono::milliseconds(milliseconds));
    });
}

woglac_status woglac_store_save_soon(woglac_store* store) {
    return guarded([&] { required(store, "store")->stored.provider().saveAsync(); });
}

woglac_status woglac_store_save(woglac_store* store) {
    return guarded([&] { required(store, "store")->stored.save(); });
}

woglac_status woglac_store_close(woglac_store* store) {
    // Destroying a store closes it. After this save that has nothing left to write, and so nothing to report.
    const std::unique_ptr<woglac_store> owned(store);
    return store != nullptr && !store->stored.isForked() ? woglac_store_save(store) : WOGLAC_OK;
}
