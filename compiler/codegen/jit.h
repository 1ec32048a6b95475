#pragma once

#include "compiler/codegen/target.h"
#include "compiler/plan/plan.h"

#include <memory>

namespace woglac::codegen {

/// Compiles kernels with LLVM. Compiling throws a `std::runtime_error` if LLVM cannot be set up.
/// The code is kept in a `DiskCache` in that folder, unless the name is empty.
std::unique_ptr<ir::Backend> makeJit(const Target& target, const std::string& cacheFolder = {});

enum class Listing { Llvm, Assembly };

std::string list(const ir::Plan& plan, const Target& target, Listing listing);

} // namespace woglac::codegen
