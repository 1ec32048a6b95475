#pragma once

#include "compiler/support/identity.h"
#include "runtime/region/chunk.h"
#include "runtime/region/encoding.h"

#include <array>
#include <map>

namespace woglac::region {

struct MappedBlock {
    u16 id = 0;
    std::string uid;
    /// The exact string that an imported file had for this block, state included.
    std::string importedName;

    bool operator==(const MappedBlock&) const = default;
};

/// The numbers are those of the file.
enum class Maker : u8 { Program, Import, Editor };

/// What made a chunk, and what its block IDs mean.
struct WorldVersion {
    /// Of everything that decides what a program generates, or of an imported file. Edits have zeros.
    Sha256 fingerprint{};
    i64 seed = 0;
    Maker maker = Maker::Program;
    std::vector<MappedBlock> blocks;

    bool operator==(const WorldVersion&) const = default;
};

std::vector<MappedBlock> blocksOf(const BlockMapping& mapping);
WorldVersion versionOf(const WorldIdentity& program);
bool isVersionOf(const WorldIdentity& program, const WorldVersion& version);

using PlayerId = std::array<u8, 16>;

struct Settings {
    std::string name = "World";
    /// In WOGLAC's axes, where z is up, as are the players' spawns.
    Int3 spawn{0, 0, 64};
    i64 time = 6000;
    i64 rainTime = 0;
    i64 thunderTime = 0;
    i64 currentTick = 0;
    bool timeCycle = true;
    bool weatherCycle = true;
    bool raining = false;
    bool thundering = false;
    /// 0 to 3: survival, creative, adventure, spectator.
    i32 defaultGameMode = 0;
    /// 0 to 3: peaceful to hard.
    i32 difficulty = 2;

    bool operator==(const Settings&) const = default;
    bool inRange() const { return defaultGameMode >= 0 && defaultGameMode <= 3 && difficulty >= 0 && difficulty <= 3; }
};

constexpr std::size_t kMaxUserData = 16 << 20;

/// Everything in a store that is not a chunk.
struct Manifest {
    /// Version n is row n - 1. Rows are never dropped.
    std::vector<WorldVersion> versions;
    Settings settings;
    std::map<PlayerId, Int3> playerSpawns;
    /// By dimension. No value is empty.
    std::map<std::string, Bytes> userData;

    bool operator==(const Manifest&) const = default;

    /// A number that is not in the table is damage, and so may as well be generated again.
    Maker makerOf(u32 version) const {
        return version - 1 < versions.size() ? versions[version - 1].maker : Maker::Program;
    }
};

u64 countEdits(const RegionListing& region, const Manifest& manifest);

Bytes encodeManifest(const Manifest& manifest);
Manifest decodeManifest(ByteView bytes);

} // namespace woglac::region
