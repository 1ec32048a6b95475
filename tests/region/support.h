#pragma once

#include "runtime/region/file_system.h"
#include "runtime/region/maintenance.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <random>

namespace woglac::region {

using Blocks = std::vector<u16>;
using Store = std::unique_ptr<Provider>;

using Action = std::function<void()>;

/// What the action throws, if anything.
inline std::optional<StoreError> errorOf(const Action& action) {
    try {
        action();
        return std::nullopt;
    } catch (const StoreError& error) {
        return error;
    }
}

inline std::optional<ErrorCode> codeOf(const Action& action) {
    const std::optional<StoreError> error = errorOf(action);
    return error ? std::optional(error->code) : std::nullopt;
}

/// The action has to throw, here and in `detailsOf`.
inline std::string messageOf(const Action& action) { return errorOf(action).value().what(); }

/// The code, and the values expected and found.
inline std::tuple<ErrorCode, u64, u64> detailsOf(const Action& action) {
    const StoreError error = errorOf(action).value();
    return {error.code, error.expected, error.found};
}

template <class T>
std::span<const std::byte> valuesOf(const std::vector<T>& values) {
    return std::as_bytes(std::span(values));
}

inline Bytes randomBytes(std::size_t size, u32 seed) {
    std::minstd_rand random(seed + 1);
    Bytes bytes(size);
    for (u8& byte : bytes)
        byte = static_cast<u8>(random() >> 8);
    return bytes;
}

/// A chunk that goes through the given IDs over and over.
inline Blocks cycle(const Blocks& ids, std::size_t count = kChunkValues) {
    Blocks blocks(count);
    for (std::size_t i = 0; i < count; ++i)
        blocks[i] = ids[i % ids.size()];
    return blocks;
}

/// Programs with different seeds get different fingerprints, as they do from the compiler.
inline u32 useProgram(Provider& store, u8 seed, const BlockMapping& mapping = {},
                      Regenerate regenerate = Regenerate::None, const WarningSink& onWarning = {}) {
    u32 version = 0;
    for (const char* dimension : {"overworld", "nether", "end", "moon"})
        version = store.useProgram(dimension, {{{seed}, seed, mapping}, {}, regenerate, onWarning});
    return version;
}

inline void storeBlocks(Provider& store, ChunkPos pos, const Blocks& blocks, const LayerName& layer = {}) {
    store.store(store.layer(layer), pos, valuesOf(blocks));
}

/// Empty if the chunk is absent.
template <class T = u16>
std::vector<T> loadValues(Provider& store, ChunkPos pos, const LayerName& layer = {}) {
    std::vector<T> values(kChunkValues * valueSize(layer.type) / sizeof(T));
    const auto chunk = store.load(store.layer(layer), pos, std::as_writable_bytes(std::span(values)));
    values.resize(chunk ? chunk->count * valueSize(layer.type) / sizeof(T) : 0);
    return values;
}

class TemporaryDirectory {
public:
    TemporaryDirectory() {
        if (!mkdtemp(root_.data()))
            throw std::runtime_error("cannot create " + root_);
    }
    ~TemporaryDirectory() { std::filesystem::remove_all(root_); }

    std::string operator/(const std::string& name) const { return root_ + '/' + name; }

private:
    std::string root_ = testing::TempDir() + "woglac-region-XXXXXX";
};

} // namespace woglac::region
