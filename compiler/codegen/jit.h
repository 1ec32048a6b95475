#pragma once

#include "compiler/codegen/target.h"
#include "compiler/plan/plan.h"

#include <memory>

namespace woglac::codegen {

/// Compiles kernels with LLVM. Throws `std::runtime_error` if LLVM cannot be set up.
std::unique_ptr<ir::Backend> makeJit(const Target& target);

enum class Listing { Llvm, Assembly };

std::string list(const ir::Plan& plan, const Target& target, Listing listing);

} // namespace woglac::codegen
