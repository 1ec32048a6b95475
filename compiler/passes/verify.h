#pragma once

#include "compiler/passes/draft.h"

#include <stdexcept>

/// What every pass may assume, and must leave true. A breach is our mistake, never the author's.
namespace woglac::passes {

struct BrokenInvariant : std::logic_error {
    using std::logic_error::logic_error;
};

/// - Each operation has the operands, kinds and attribute of its line in `ops.h`, and may stand in a graph.
/// - Pointers, a loop's count and what a routine prepares from are the same for a whole chunk.
/// - A read has its channel's kind, and its position has only the axes of its field's shape.
/// - A kernel's values have its channels' kinds, vary with no more than its shape and its use of a frame allow, and
///   stand outside every loop.
/// - No field needs itself.
void verify(Draft& draft, std::string_view afterPass);

/// - Each instruction fits its line in `ops.h`, and may stand in a scheduled kernel.
/// - Its operands come before it, in no inner level, and within no `If` or `For` that has ended.
/// - `If` and `For` nest, and name their ends.
/// - Every field and kernel that is named exists, and each has a user.
void verify(const Plan& plan);

} // namespace woglac::passes
