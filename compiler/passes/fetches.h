#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Turns each `Sample` into the cheapest operations that its access allows, and drops the assumptions, which no later
/// pass reads. A read within one chunk loads from that chunk's tile. One at a fixed distance loads from a window, which
/// the runtime pieces together. Any other is gathered. Perlin noise at the kernel's own cells is read in the same way,
/// from a tile that a routine fills. What is `Sparse` asks only for the bricks that need it.
void chooseFetches(Draft& draft);

} // namespace woglac::passes
