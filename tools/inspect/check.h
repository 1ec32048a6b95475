#pragma once

#include "tools/world/world.h"

/// The reports of `woglac check`.
namespace woglac::inspect {

/// The counts of errors and warnings, after a table of the variables if `listsVariables` is set.
std::string checkAsText(const World& world, bool listsVariables);

/// One object, with the diagnostics in full. `docs/tools.md` describes it.
std::string checkAsJson(const World& world, bool listsVariables);

} // namespace woglac::inspect
