#pragma once

#include "compiler/driver/front_end.h"
#include "compiler/driver/options.h"
#include "compiler/passes/pipeline.h"
#include "compiler/plan/bundle.h"

/// From sources to a plan: the one path that the executable, its tools and the library all take.
namespace woglac {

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

    const MappedBlocks& blocks() const { return blocks_; }
    const BlockMapping& mapping() const { return blocks_.mapping; }
    ir::Synopsis synopsis() const;

    std::vector<passes::Wanted> exports() const;
    /// The inputs that have a value outside structures.
    std::vector<passes::Wanted> inputs() const;
    /// Compiles down to kernels, with one output for each wanted value. Gives nothing after an error.
    std::optional<ir::Plan> plan(std::vector<passes::Wanted> wanted, ir::Variant variant = {});
    /// See `passes::findBounds`. The value must be made of numbers, and need no frame. Gives nothing after an error.
    std::optional<std::vector<std::pair<float, float>>> boundsOf(ir::ExprId value);
    /// The kernel IR of the exports after one of `passes::passNames`. Gives nothing after an error.
    std::optional<std::string> printAfter(std::string_view pass);
    /// All that a built world needs, with open plans; so the switch `baking` must be off. Gives nothing after an
    /// error.
    std::optional<ir::Bundle> bundle();

private:
    /// A place where a constant with a limit depends on which blocks share an ID. Such a plan cannot be open.
    std::optional<Span> needOfIds() const;
    passes::PlanOptions planOptions(std::vector<passes::Wanted> wanted, ir::Variant variant) const;
    void addVariant(ir::Variant variant, ir::Bundle& bundle);
    template <class Run>
    auto runPasses(std::vector<passes::Wanted> wanted, ir::Variant variant, Run run);

    CompileOptions options_;
    Analysis analysis_;
    MappedBlocks blocks_;
};

} // namespace woglac
