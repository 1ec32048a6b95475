#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Guards each 3D simplex noise that only feeds comparisons, cell by cell, where bricks are too coarse.
///
/// In `height - z + osimplex3D(0.5, #1) * 2 > 0`, a cell over 2.1 blocks from the height gives the same answer whatever
/// the noise is. So the guard bounds each comparison with that noise left open and all cheaper values exact. Where all
/// are decided, the noise's lower bound stands in for it, and a patch of such cells skips it. Noises are ranked, and a
/// guard may use the true values of those below it, so the octaves of a fractal are added only while they can matter.
void guardNoises(Draft& draft);

} // namespace woglac::passes
