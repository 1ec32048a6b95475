#pragma once

#include "compiler/passes/ranges.h"

namespace woglac::passes {

/// Says for `explain` where the bounds of some values may be lost: each operation that can make a NaN or an infinity
/// from operands that cannot be, and each sample whose position nothing bounds.
std::vector<LostBounds> findLostBounds(Draft& draft, Ranges& everywhere, FieldId field);

} // namespace woglac::passes
