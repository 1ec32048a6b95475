#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Each level of sampling reaches a chunk further, so a few lines of samples of samples can need millions of tiles.
/// Throws `ProgramTooLarge` if the tiles behind one run of any kernel, a structure's too, pass `kMaxFootprintBytes`.
void checkFootprints(Draft& draft);

} // namespace woglac::passes
