#pragma once

#include "stdlib/call.h"

namespace woglac::stdlib {

/// One octave of simplex noise, at a position that is counted in its cells.
F32 simplexLayer(u32 edition, I32 worldSeed, I32 seed, u32 octave, const Value& position);

} // namespace woglac::stdlib
