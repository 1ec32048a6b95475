#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Makes the plan's kernels from the draft's values. Each value goes into the outermost loop that its variance allows
/// and, within that loop, behind every condition that all its uses share, if enough work goes there with it.
void scheduleKernels(Draft& draft);

} // namespace woglac::passes
