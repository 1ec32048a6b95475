#pragma once

#include "compiler/codegen/target.h"
#include "compiler/driver/compilation.h"
#include "runtime/world/generator.h"

/// Where the front doors join the compiler to the runtime, which know nothing of each other.
namespace woglac {

/// How to compile a world, and how to run it.
struct WorldOptions : CompileOptions {
    bool interprets = false; ///< Instead of compiling with LLVM.
    codegen::Target target = codegen::Target::of(Cpu::Native);
    std::string codeCache; ///< The folder for compiled kernels, if any.
    engine::EngineOptions engine;
};

/// A compilation that can be started.
class World : public Compilation {
public:
    explicit World(const WorldOptions& options);

    /// An engine with one output for each wanted value. Gives nothing after an error. Any thread may call it.
    std::unique_ptr<engine::Engine> start(std::vector<passes::Wanted> wanted, ir::Variant variant = {});
    /// The wanted values at every detail, for as long as this world lives. Gives nothing after an error.
    std::unique_ptr<Generator> startGenerator(unsigned threads, const std::vector<passes::Wanted>& wanted);
    std::unique_ptr<Generator> startGenerator(unsigned threads) { return startGenerator(threads, exports()); }

    /// The diagnostics, as an exception for a start that gave nothing.
    std::runtime_error failure();

private:
    std::optional<codegen::Target> target_; ///< None for the interpreter.
    std::string codeCache_;
    engine::EngineOptions engineOptions_;
    std::mutex starting_;
};

} // namespace woglac
