#pragma once

#include "compiler/plan/block_coding.h"

namespace woglac::ir {

/// Fills in all of a plan's data that depends on the seed or on the block IDs. Every plan needs this before it runs.
/// Unless it is open, they must be those that it was compiled with.
void bind(Plan& plan, u32 worldSeed, const BlockCoding& blocks);

} // namespace woglac::ir
