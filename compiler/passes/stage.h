#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Splits the graph into stages, so that costly 2D work is done once a column. What a 3D kernel needs of it becomes
/// that kernel's column stage, and what several kernels need becomes a field of its own. LLVM could hoist such values
/// out of one chunk's loops, but only a stored field lets all the chunks of a column share them.
///
/// In `z + perlin3D(1, #2) < perlin2D(4, #1)`, the 2D noise is the operand of something 3D, so it becomes the column
/// stage of that kernel. If a second export used the noise too, it would be a field of its own, which both would read.
void chooseStages(Draft& draft);

/// Has each kernel read the stored values instead of computing them.
void readStages(Draft& draft);

} // namespace woglac::passes
