#pragma once

#include "compiler/plan/kernel.h"

namespace woglac::engine {

/// Runs a kernel one cell at a time. It is the reference that the JIT is tested against, and runs the point kernels
/// that are too seldom used to be worth compiling.
void interpret(const ir::Kernel& kernel, const ir::Invocation& call);

} // namespace woglac::engine
