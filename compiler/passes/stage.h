#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Splits the graph into stages, so that costly 2D work is done once a column. What a 3D kernel needs of it becomes
/// that kernel's column stage, and what several kernels need becomes a field of its own. LLVM could hoist such values
/// out of one chunk's loops, but only a stored field lets all the chunks of a column share them.
/// Afterwards each kernel reads stored values instead of computing them, and tests cheap conditions before dear ones.
void splitIntoStages(Draft& draft);

} // namespace woglac::passes
