#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Gives each 3D field a bounds kernel, and has its own kernel skip what the bounds decide, brick by brick.
///
/// Take `max(ground, tower) > 0 ? ore : block.air`. Where bounds give the brick one block, the runtime fills it and the
/// kernel never sees it. Where they decide the comparison, the kernel takes the answer from the verdicts. Where `tower`
/// stays below `ground`, it takes `ground` alone; and where a factor is 0, it skips the other. Going from users to
/// operands, these decisions tell in which bricks each noise and each read can matter, and elsewhere they are neither
/// computed nor fetched. All that depends on them there is garbage, which some decision above discards.
///
/// A stored 3D number becomes partial: a reader computes only the bricks that it needs.
void pruneBricks(Draft& draft);

} // namespace woglac::passes
