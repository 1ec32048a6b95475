#pragma once

#include "runtime/region/bytes.h"

#include <array>
#include <map>

namespace woglac::region {

/// A SHA-256 of everything that decides what a program generates, or of an imported file.
using Fingerprint = std::array<uint8_t, 32>;

/// From a UID, such as `block.stone`, to its ID.
using BlockMapping = std::map<std::string, uint16_t>;

struct MappedBlock {
    uint16_t id = 0;
    std::string uid;
    /// The exact string that an imported file had for this block, state included.
    std::string importedName;

    bool operator==(const MappedBlock&) const = default;
};

/// What made a chunk, and what its block IDs mean.
struct WorldVersion {
    Fingerprint fingerprint{};
    int64_t seed = 0;
    bool imported = false;
    std::vector<MappedBlock> blocks;

    bool operator==(const WorldVersion&) const = default;
};

/// In WOGLAC's axes, where z is up.
struct BlockPos {
    int32_t x = 0, y = 0, z = 0;
    bool operator==(const BlockPos&) const = default;
};

using PlayerId = std::array<uint8_t, 16>;

struct Settings {
    std::string name = "World";
    BlockPos spawn{0, 0, 64};
    int64_t time = 6000;
    int64_t rainTime = 0;
    int64_t thunderTime = 0;
    int64_t currentTick = 0;
    bool timeCycle = true;
    bool weatherCycle = true;
    bool raining = false;
    bool thundering = false;
    /// 0 to 3: survival, creative, adventure, spectator.
    int32_t defaultGameMode = 0;
    /// 0 to 3: peaceful to hard.
    int32_t difficulty = 2;

    bool operator==(const Settings&) const = default;
    bool inRange() const { return defaultGameMode >= 0 && defaultGameMode <= 3 && difficulty >= 0 && difficulty <= 3; }
};

constexpr size_t kMaxUserData = 16 << 20;

/// Everything in a store that is not a chunk.
struct Manifest {
    /// Version n is row n - 1. Rows are only ever added.
    std::vector<WorldVersion> versions;
    Settings settings;
    std::map<PlayerId, BlockPos> playerSpawns;
    /// By dimension. No value is empty.
    std::map<std::string, Bytes> userData;

    bool operator==(const Manifest&) const = default;
};

Bytes encodeManifest(const Manifest& manifest);
Result<Manifest> decodeManifest(ByteView bytes);

} // namespace woglac::region
