#pragma once

#include "compiler/driver/block_mapping.h"
#include "compiler/driver/front_end.h"
#include "compiler/passes/pipeline.h"

/// From sources to a plan: the one path that the executable, its tools and the library all take.
namespace woglac {

struct CompileOptions {
    SourceOptions source;
    i64 seed = 0;
    std::vector<std::pair<std::string, u16>> blockIds; ///< By UID. The last ID for a UID counts.
    std::vector<std::string> blockMappings;            ///< More of them, as the flag takes them.
    bool autoMapping = false;
    Switches switches;
    bool explains = false, verifies = false; ///< See `passes::PlanOptions`.
};

/// A program that has been checked and given its block IDs. All that goes wrong ends up in its diagnostics.
class Compilation {
public:
    explicit Compilation(CompileOptions options);

    /// Whether there have been no errors. Only then is there a program.
    bool isValid() const { return !analysis_.diagnostics.hasErrors(); }
    const CompileOptions& options() const { return options_; }
    const Analysis& analysis() const { return analysis_; }
    const Diagnostics& diagnostics() const { return analysis_.diagnostics; }
    const ir::Program& program() const { return *analysis_.program; }

    const BlockMapping& mapping() const { return mapping_; }
    /// The part of the mapping that `autoMapping` made up.
    const BlockMapping& addedMapping() const { return addedMapping_; }

    std::vector<passes::Wanted> exports() const;
    /// Compiles down to kernels, with one output for each wanted value. Gives nothing after an error.
    std::optional<ir::Plan> plan(std::vector<passes::Wanted> wanted, ir::Variant variant = {});
    /// See `passes::findBounds`. The value must be made of numbers, and need no frame. Gives nothing after an error.
    std::optional<std::vector<std::pair<float, float>>> boundsOf(ir::ExprId value);
    /// The kernel IR of the exports after one of `passes::passNames`. Gives nothing after an error.
    std::optional<std::string> printAfter(std::string_view pass);

private:
    template <class Run>
    auto runPasses(std::vector<passes::Wanted> wanted, ir::Variant variant, Run run);

    CompileOptions options_;
    Analysis analysis_;

    BlockMapping mapping_, addedMapping_;
    std::vector<u16> blockIds_;
};

} // namespace woglac
