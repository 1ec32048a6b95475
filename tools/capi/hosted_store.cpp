#include "compiler/driver/fingerprint.h"
#include "runtime/engine/tile.h"
#include "runtime/world/stored_world.h"
#include "tools/capi/hosted_world.h"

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
    checkFlags(options.flags, WOGLAC_STORE_READ_ONLY);
    if (*required(options.path, "options.path") == '\0')
        badArgument("options.path is empty");
    StoreOptions store;
    store.path = options.path;
    if (options.dimension != nullptr)
        store.dimension = options.dimension;
    store.level = chosen(kCompressions, options.compression, "options.compression");
    store.readOnly = (options.flags & WOGLAC_STORE_READ_ONLY) != 0;
    store.regenerate = chosen(kRegenerations, options.regenerate, "options.regenerate");
    store.onWarning = store.onFailure = [&world](std::string_view message) { world.warn(message); };
    return store;
}

} // namespace

struct woglac_store {
    woglac_store(std::shared_ptr<HostedWorld> world, const woglac_store_options& options)
        : hosted(std::move(world)),
          stored(identityOf(hosted->world()), hosted->outputs(), storeOptions(options, *hosted)),
          blocks(hosted->world().mapping(), stored.addedMapping()) {}

    /// `payload` has room for 4096 records. Gives the number of bytes written.
    std::size_t fetch(const ir::Output& output, Int3 origin, std::byte* payload) {
        ir::Produced chunk;
        hosted->generator().withWorker(
            {}, [&](engine::Worker& worker) { chunk = stored.fetch(worker, output, origin, payload); });
        if (chunk.onlyBlock)
            engine::fill(payload, ir::Storage::Half, kChunkCells, *chunk.onlyBlock);
        return chunk.bytes;
    }

    std::shared_ptr<HostedWorld> hosted;
    StoredWorld stored;
    BlockList blocks;
};

woglac_status woglac_store_open(woglac_world* world, const woglac_store_options* options, woglac_store** store) {
    return guarded([&] {
        *required(store, "store") = nullptr;
        *store = new woglac_store(required(world, "world")->hosted, readOptions(options, kFirstOptionsSize));
    });
}

const woglac_block* woglac_store_block_at(const woglac_store* store, size_t index) {
    return store != nullptr ? store->blocks.at(index) : nullptr;
}

woglac_status woglac_store_fetch(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                 void* buffer, size_t capacity, size_t* size) {
    return guarded([&] {
        *required(size, "size") = 0;
        const ir::Output& output = required(store, "store")->hosted->checkRequest(what, buffer, capacity);
        const Int3 origin = chunkOrigin({x, y, z});
        if (capacity >= std::size_t{kChunkCells} * recordBytes(output.type)) {
            *size = store->fetch(output, origin, static_cast<std::byte*>(buffer));
            return;
        }
        // An earlier program may have stored this export with more records than the buffer holds.
        std::array<std::byte, std::size_t{kChunkCells} * recordBytes(Type::Float3)> scratch;
        *size = store->fetch(output, origin, scratch.data());
        if (*size > capacity)
            badArgument("this chunk of '{}' was stored with {} bytes, and the buffer has {}", output.name, *size,
                        capacity);
        std::memcpy(buffer, scratch.data(), *size);
    });
}

woglac_status woglac_store_save(woglac_store* store) {
    return guarded([&] { required(store, "store")->stored.save(); });
}

woglac_status woglac_store_close(woglac_store* store) {
    // Destroying a store closes it. After this save that has nothing left to write, and so nothing to report.
    const std::unique_ptr<woglac_store> owned(store);
    return store != nullptr ? woglac_store_save(store) : WOGLAC_OK;
}
