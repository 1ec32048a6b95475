#pragma once

#include "compiler/plan/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/identity.h"

namespace woglac {

/// What a host chooses when it starts a world, even one that was built beforehand.
struct HostOptions {
    i64 seed = 0;
    std::vector<std::pair<std::string, u16>> blockIds; ///< By UID. The last ID for a UID counts.
    std::vector<std::string> blockMappings;            ///< More of them, as in `block.dirt=10,block.stone=11`.
    bool autoMapping = false;
};

struct MappedBlocks {
    BlockMapping mapping;
    BlockMapping added;   ///< The part of it that `autoMapping` made up.
    std::vector<u16> ids; ///< For each of the program's UIDs, unless there are errors.
};

/// Gives a program's UIDs their IDs. Faults become diagnostics. Without any UIDs, as after an error in the program, it
/// only reads the options.
MappedBlocks mapBlocks(const HostOptions& options, std::span<const ir::BlockUid> uids, Diagnostics& diagnostics);

/// In the form of `HostOptions::blockMappings`.
std::string toString(const BlockMapping& mapping);

/// Both mappings, and the two blocks that every world has.
BlockMapping withFixedBlocks(BlockMapping mapping, const BlockMapping& more);

/// The first UID of each ID, up to the highest. An ID that no block has gets an empty one.
std::vector<std::string> uidsById(const BlockMapping& mapping);

} // namespace woglac
