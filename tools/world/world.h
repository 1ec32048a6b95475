#pragma once

#include "compiler/driver/compilation.h"
#include "tools/world/servable.h"

/// Where the front doors join the compiler to the runtime, which know nothing of each other.
namespace woglac {

/// A compilation that can be started.
class World : public Compilation, public Servable {
public:
    explicit World(const WorldOptions& options);

    const Diagnostics& diagnostics() const override { return Compilation::diagnostics(); }
    const MappedBlocks& blocks() const override { return Compilation::blocks(); }
    ir::Synopsis synopsis() const override { return Compilation::synopsis(); }
    WorldIdentity identity() const override;
    std::unique_ptr<Generator> startExports(unsigned threads) override { return startGenerator(threads, exports()); }
    std::unique_ptr<engine::Engine> startInputs() override { return start(inputs()); }

    /// An engine with one output for each wanted value. Gives nothing after an error. Any thread may call it.
    std::unique_ptr<engine::Engine> start(std::vector<passes::Wanted> wanted, ir::Variant variant = {});
    /// The wanted values at every detail, for as long as this world lives. Gives nothing after an error.
    std::unique_ptr<Generator> startGenerator(unsigned threads, const std::vector<passes::Wanted>& wanted);

    /// The diagnostics, as an exception for a start that gave nothing.
    std::runtime_error failure();

private:
    std::optional<codegen::Target> target_; ///< None for the interpreter.
    std::string codeCache_;
    std::mutex starting_;
};

} // namespace woglac
