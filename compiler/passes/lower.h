#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Something that clients may ask for: an expression that needs no frame or, without one, the index of the biome
/// that a set has at each place, as a Float.
struct Wanted {
    std::string name;
    std::optional<ExprId> expr;
    u32 biomeSet = 0;
    std::optional<u32> onlyBiome; ///< If set, it is a Block instead, and air in all other biomes.
};

/// Fills an empty draft with a field for each wanted value, and with the code of all structures if any is needed.
void lower(Draft& draft, std::span<const Wanted> wanted);

} // namespace woglac::passes
