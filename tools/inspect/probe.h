#pragma once

#include "tools/world/world.h"

namespace woglac::inspect {

/// A table of the values at one block: of the variables at `paths` or, without any, of all that have one there.
/// The biome follows. Gives nothing if the world's diagnostics have gained an error.
std::optional<std::string> probe(World& world, Int3 position, const std::vector<std::string>& paths);

} // namespace woglac::inspect
