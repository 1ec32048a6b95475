#pragma once

#include "runtime/engine/tape.h"

namespace woglac::engine {

/// Runs a kernel without compiling it, a brick at a time, and gives the number of steps that it took. Each step is a
/// loop over `ir::evaluate`, so this is the reference that compiled code is tested against; and at a few times their
/// cost, it serves until a kernel has run long enough to be worth compiling.
/// `call.scratch` must have room for the tape's `scratchBytes`.
/// Unless `counts` is empty, it adds to it how many vectors each instruction computed.
u64 interpret(const Tape& tape, const ir::Invocation& call, std::span<u64> counts);

} // namespace woglac::engine
