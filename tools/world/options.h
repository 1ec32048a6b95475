#pragma once

#include "compiler/codegen/target.h"
#include "compiler/driver/options.h"
#include "runtime/engine/engine.h"

namespace woglac {

/// How to compile a world, and how to run it.
struct WorldOptions : CompileOptions {
    bool interprets = false; ///< Instead of compiling with LLVM.
    codegen::Target target = codegen::Target::of(Cpu::Native);
    std::string codeCache; ///< The folder for compiled kernels, if any.
    engine::EngineOptions engine;
};

} // namespace woglac
