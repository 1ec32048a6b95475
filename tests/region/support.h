#pragma once

#include "runtime/region/file_system.h"
#include "runtime/region/maintenance.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <random>

namespace woglac::region {

using Blocks = std::vector<uint16_t>;
using Store = std::unique_ptr<Provider>;

template <typename T>
std::optional<ErrorCode> codeOf(const Result<T>& result) {
    return result.ok() ? std::nullopt : std::optional(result.error().code);
}

template <typename T>
std::span<const std::byte> valuesOf(const std::vector<T>& values) {
    return std::as_bytes(std::span(values));
}

inline Bytes randomBytes(size_t size, uint32_t seed) {
    std::minstd_rand random(seed + 1);
    Bytes bytes(size);
    for (uint8_t& byte : bytes)
        byte = uint8_t(random() >> 8);
    return bytes;
}

/// A chunk that goes through the given IDs over and over.
inline Blocks cycle(const Blocks& ids, size_t count = kChunkValues) {
    Blocks blocks(count);
    for (size_t i = 0; i < count; ++i)
        blocks[i] = ids[i % ids.size()];
    return blocks;
}

/// Programs with different seeds get different fingerprints, as they do from the compiler.
inline uint32_t useProgram(Provider& store, uint8_t seed, const BlockMapping& mapping = {}) {
    return store.useProgram({seed}, seed, mapping).value();
}

inline Status storeBlocks(Provider& store, ChunkPos pos, const Blocks& blocks, const LayerName& layer = {}) {
    return store.store(store.layer(layer).value(), pos, valuesOf(blocks));
}

/// Empty if the chunk is absent.
template <typename T = uint16_t>
std::vector<T> loadValues(Provider& store, ChunkPos pos, const LayerName& layer = {}) {
    std::vector<T> values(kChunkValues * valueSize(layer.type) / sizeof(T));
    const auto chunk = store.load(store.layer(layer).value(), pos, std::as_writable_bytes(std::span(values))).value();
    values.resize(chunk ? chunk->count * valueSize(layer.type) / sizeof(T) : 0);
    return values;
}

class TemporaryDirectory {
public:
    TemporaryDirectory() {
        if (!mkdtemp(root.data()))
            throw std::runtime_error("cannot create " + root);
    }
    ~TemporaryDirectory() { std::filesystem::remove_all(root); }

    std::string operator/(const std::string& name) const { return root + '/' + name; }

private:
    std::string root = testing::TempDir() + "woglac-region-XXXXXX";
};

} // namespace woglac::region
