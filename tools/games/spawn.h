#pragma once

#include "tools/games/translation.h"

namespace woglac::games {

/// The tallest area that a spawn is looked for in.
constexpr i64 kTallestSpawnSearch = 4096;

/// The block that a new player's feet are in: on dry ground under the sky near the area's middle if there is any, and
/// otherwise on a roof, in a cave or on whatever else there is. All above the area counts as air.
Int3 findSpawn(const Translation& translation, BlockReader& reader, const Box& area);

} // namespace woglac::games
