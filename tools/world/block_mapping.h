#pragma once

#include "compiler/diagnostics.h"

#include <map>
#include <set>

namespace woglac {

/// Block IDs by UID. `block.air` and `block.undefined` are always 0 and 1, and are not kept here.
using BlockMapping = std::map<std::string, u16, std::less<>>;

/// Adds items such as `block.dirt=10,block.stone=11`. Faults become diagnostics.
void parseBlockMapping(std::string_view items, BlockMapping& mapping, Diagnostics& diagnostics);

/// Gives unmapped UIDs the lowest free IDs, in sorted order and as far as those last, and returns what it added.
BlockMapping mapToFreeIds(const std::set<std::string>& unmapped, BlockMapping& mapping);

/// The same for the program's unmapped UIDs.
BlockMapping completeMapping(const ir::Program& program, BlockMapping& mapping);

/// The ID of each of the program's UIDs. Those that have none are errors.
std::vector<u16> blockIdsOf(const ir::Program& program, const BlockMapping& mapping, Diagnostics& diagnostics);

/// In the form that `parseBlockMapping` reads.
std::string toString(const BlockMapping& mapping);

} // namespace woglac
