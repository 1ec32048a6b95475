#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/identity.h"

namespace woglac {

/// Gives a UID an ID, in place of any that it had. Faults become diagnostics.
void mapBlock(std::string_view uid, u16 id, BlockMapping& mapping, Diagnostics& diagnostics);
/// The same for items such as `block.dirt=10,block.stone=11`.
void parseBlockMapping(std::string_view items, BlockMapping& mapping, Diagnostics& diagnostics);

/// Gives each of the program's UIDs with states, unless it has an ID, that of the UID without them.
void coverStates(const ir::Program& program, BlockMapping& mapping);

/// `mapToFreeIds` for the program's unmapped UIDs.
BlockMapping completeMapping(const ir::Program& program, BlockMapping& mapping);

/// The ID of each of the program's UIDs. Those that have none are errors.
std::vector<u16> blockIdsOf(const ir::Program& program, const BlockMapping& mapping, Diagnostics& diagnostics);

/// In the form that `parseBlockMapping` reads.
std::string toString(const BlockMapping& mapping);

/// Both mappings, and the two blocks that every world has.
BlockMapping withFixedBlocks(BlockMapping mapping, const BlockMapping& more);

} // namespace woglac
