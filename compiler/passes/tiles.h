#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Lays out each field's tile, and decides who keeps it. Workers share whole tiles. Those that are partial or belong to
/// one frame are private. Only the last is kept of a field whose tiles have one use each: an output, a block statement,
/// and what is read only at the reader's own cell and is a spawn or the argument of a field that the runtime provides.
void layOutTiles(Draft& draft);

} // namespace woglac::passes
