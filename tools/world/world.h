#pragma once

#include "compiler/codegen/target.h"
#include "compiler/driver/compilation.h"
#include "runtime/engine/engine.h"

/// Where the front doors join the compiler to the runtime, which know nothing of each other.
namespace woglac {

struct WorldOptions {
    SourceOptions source;
    i64 seed = 0;
    std::vector<std::string> blockMappings; ///< Each as the flag takes it. The last ID for a UID counts.
    bool autoMapping = false;

    bool interprets = false; ///< Instead of compiling with LLVM.
    codegen::Target target = codegen::Target::of(Cpu::Native);
    Switches switches;
    engine::EngineOptions engine;
};

/// A compilation that can be started.
class World : public Compilation {
public:
    explicit World(WorldOptions options);

    /// An engine with one output for each wanted value. Gives nothing after an error.
    std::unique_ptr<engine::Engine> start(std::vector<passes::Wanted> wanted);

private:
    WorldOptions options_;
};

} // namespace woglac
