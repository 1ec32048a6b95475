#pragma once

#include "stdlib/call.h"

namespace woglac::stdlib {

/// The index of the biome that weighs most at a place, from its column's `ir::BiomeTile`.
I32 nearestBiome(const BiomeMapView& map, const ir::Place& place);

} // namespace woglac::stdlib
