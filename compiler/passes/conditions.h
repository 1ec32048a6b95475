#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Rewrites each kernel's conditions so that less of them has to be computed.
///
/// Shapes are joined with `min` and `max`, and then only the sign counts. So `min(land, -caves) > 0` is *split* into
/// `land > 0 && -caves > 0`: deep in the land, bounds settle the first half, though they could not tell which of the
/// two is the lesser. And each chain of `&&` or `||` is sorted, so that the cheap conditions can spare the dear ones.
void arrangeConditions(Draft& draft);

} // namespace woglac::passes
