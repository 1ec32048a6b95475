#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Lays out each field's tile: the summaries that bounds kernels read, and then an array for each channel.
void layOutTiles(Draft& draft);

} // namespace woglac::passes
