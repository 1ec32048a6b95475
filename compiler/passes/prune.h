#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Gives each 3D field a bounds kernel, where one can succeed: a point kernel that bounds the field over a chunk, from
/// the columns' stored extremes and the noises' proven bounds, and finds most of the sky and deep rock to be uniform.
void boundChunks(Draft& draft);

/// Guards each costly 3D noise that only feeds comparisons. In cells where those come out the same whatever the noise
/// is, a value within its bounds stands in for it, and a row of such cells skips it.
void guardNoises(Draft& draft);

} // namespace woglac::passes
