#pragma once

#include "runtime/engine/cache.h"
#include "runtime/structures/frame.h"

namespace woglac::engine {

class Worker;

/// The tile of a Poisson field. Its column's discs follow the bits, for the neighbours that must keep clear of them.
Cached placeDiscs(Worker& worker, ir::FieldId field, Int3 origin, const structures::Frame* frame);

} // namespace woglac::engine
