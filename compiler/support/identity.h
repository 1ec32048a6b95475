#pragma once

#include "compiler/support/sha256.h"

#include <map>
#include <set>
#include <string>

namespace woglac {

/// Block IDs by UID. `block.air` and `block.undefined` are always 0 and 1, and are not kept here.
using BlockMapping = std::map<std::string, u16, std::less<>>;

/// Gives unmapped UIDs the lowest free IDs, in sorted order and as far as those last, and returns what it added.
BlockMapping mapToFreeIds(const std::set<std::string>& unmapped, BlockMapping& mapping);

/// Joins the digest of a program with what its host has chosen.
Sha256 fingerprintOf(const Sha256& program, i64 seed, const BlockMapping& mapping);

/// What a store needs to know of a world, to tell its chunks from another's.
struct WorldIdentity {
    Sha256 fingerprint{};
    i64 seed = 0;
    BlockMapping mapping;
    bool autoMapping = false; ///< Whether stored blocks that the mapping lacks get free IDs.
    /// What release 1.0 called this program. It hashed the sources as they were typed, with their comments and blanks.
    std::optional<Sha256> formerFingerprint;
};

} // namespace woglac
