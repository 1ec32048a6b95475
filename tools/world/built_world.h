#pragma once

#include "compiler/plan/block_coding.h"
#include "tools/world/servable.h"

namespace woglac {

/// A world from an object file, given its seed and its mapping. It needs none of the compiler.
class BuiltWorld final : public Servable {
public:
    explicit BuiltWorld(const ir::Built& built, const WorldOptions& options);

    const Diagnostics& diagnostics() const override { return diagnostics_; }
    const MappedBlocks& blocks() const override { return blocks_; }
    ir::Synopsis synopsis() const override { return bundle_.synopsis; }
    WorldIdentity identity() const override;
    std::unique_ptr<Generator> startExports(unsigned threads) override;
    std::unique_ptr<engine::Engine> startInputs() override { return start(ir::Bundle::kInputs); }

private:
    void compareSources(const SourceOptions& source);
    std::unique_ptr<engine::Engine> start(u32 number) const;

    ir::Bundle bundle_;
    Diagnostics diagnostics_;
    MappedBlocks blocks_;
    std::optional<ir::BlockCoding> coding_;
    bool autoMapping_;
};

} // namespace woglac
