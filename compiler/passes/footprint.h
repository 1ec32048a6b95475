#pragma once

#include "compiler/ir/plan.h"

namespace woglac::passes {

/// Each level of sampling reaches a chunk further, so a few lines of samples of samples can need millions of tiles.
/// Throws `ProgramTooLarge` if the tiles behind one tile of some output pass `kMaxFootprintBytes`.
/// Constant offsets are followed exactly, and any other counts as one block.
void checkFootprints(const ir::Plan& plan);

} // namespace woglac::passes
