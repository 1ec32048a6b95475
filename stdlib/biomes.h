#pragma once

#include "stdlib/call.h"

namespace woglac::stdlib {

/// The index of the biome that weighs most at a place, from its column's `ir::BiomeTile`.
I32 nearestBiome(const BiomeMapView& map, const ir::Place& place);

Mask isRuledOut(const ir::Biome& biome, const std::function<Value(ir::ExprId)>& valueOf);

// For a set without a grid. The spans have an element for each of its biomes.

/// Infinite where the biome is ruled out, and never NaN.
F32 scoreOf(const ir::Biome& biome, const std::function<Value(ir::ExprId)>& valueOf);
I32 lowestBiome(std::span<const F32> scores, std::span<const u32> biomes);
Value nearestInSet(std::span<const F32> scores, std::span<const BiomeValue> values);
Value nearestSetterInSet(std::span<const F32> scores, std::span<const BiomeValue> values);
Value weightedInSet(std::span<const F32> scores, std::span<const BiomeValue> values, F32 exponent);

} // namespace woglac::stdlib
