#pragma once

#include "runtime/structures/grove.h"

namespace woglac::structures {

/// Paints the part of a stroke that lies in the chunk at `origin`, which it must meet. The chunk's cells are
/// in a tile's order. Gives the bricks that it may have changed.
Bricks paint(const Stroke& stroke, const ir::BlockTurns& turns, Int3 origin, u16* chunk, Evaluator& evaluator);

} // namespace woglac::structures
