#pragma once

#include "runtime/structures/grove.h"

namespace woglac::structures {

/// Paints the part of a stroke that lies in the chunk at `origin`, which it must meet.
void paint(const Stroke& stroke, Int3 origin, u16* chunk, Evaluator& evaluator);

} // namespace woglac::structures
