#pragma once

#include "compiler/plan/bundle.h"
#include "runtime/world/generator.h"
#include "tools/world/options.h"

namespace woglac {

/// A world as the pipe and the library see it, whether it is compiled just now or was built beforehand.
class Servable {
public:
    explicit Servable(const WorldOptions& options);
    virtual ~Servable() = default;

    virtual const Diagnostics& diagnostics() const = 0;
    virtual const MappedBlocks& blocks() const = 0;
    i64 seed() const { return seed_; }

    // The rest is only for a world without errors.

    virtual ir::Synopsis synopsis() const = 0;
    virtual WorldIdentity identity() const = 0;
    /// The exports at every detail, for as long as this world lives. Gives nothing after an error.
    virtual std::unique_ptr<Generator> startExports(unsigned threads) = 0;
    /// An engine with one output for each input. Gives nothing after an error. Any thread may call it.
    virtual std::unique_ptr<engine::Engine> startInputs() = 0;

protected:
    /// Has all engines that start from now on use one cache.
    void shareCache();
    const engine::EngineOptions& engineOptions() const { return engineOptions_; }

private:
    i64 seed_;
    engine::EngineOptions engineOptions_;
};

} // namespace woglac
