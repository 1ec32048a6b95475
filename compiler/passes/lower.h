#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Something that clients may ask for: an expression that needs no frame or, without one, the index of the biome
/// that weighs most, as a 2D Float.
struct Wanted {
    std::string name;
    std::optional<ExprId> expr;
};

/// Fills an empty draft with a field for each wanted value, and with the code
/// of all structures if any is needed. `blockIds` has an ID for each of the program's block UIDs.
void lower(Draft& draft, std::span<const Wanted> wanted, std::span<const u16> blockIds);

} // namespace woglac::passes
