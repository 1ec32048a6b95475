#pragma once

#include "compiler/codegen/target.h"
#include "compiler/plan/kernel.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace woglac::codegen {

/// Adds a kernel to a module as an `ir::KernelFunction` of that name. The code needs no optimisation and no symbols:
/// it is final as it stands, and finds all that it calls through its `ir::Services`.
llvm::Function& emitKernel(llvm::Module& module, const ir::Kernel& kernel, const Target& target,
                           const std::string& name);

} // namespace woglac::codegen
