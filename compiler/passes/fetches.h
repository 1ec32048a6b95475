#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Turns each `Sample` into the cheapest operations that its access allows, and drops the assumptions, which no later
/// pass reads. A read within one chunk loads from that chunk's tile. One at a fixed distance loads from a window, which
/// the runtime pieces together. Any other is gathered.
void chooseFetches(Draft& draft);

} // namespace woglac::passes
