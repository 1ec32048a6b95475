#include "compiler/passes/pipeline.h"

#include "compiler/passes/attribution.h"
#include "compiler/passes/conditions.h"
#include "compiler/passes/fetches.h"
#include "compiler/passes/footprint.h"
#include "compiler/passes/guards.h"
#include "compiler/passes/print_draft.h"
#include "compiler/passes/prune.h"
#include "compiler/passes/ranges.h"
#include "compiler/passes/schedule.h"
#include "compiler/passes/stage.h"
#include "compiler/passes/tiles.h"
#include "compiler/passes/verify.h"
#include "compiler/plan/bind.h"
#include "compiler/plan/print.h"

namespace woglac::passes {
namespace {

struct Pass {
    std::string_view name;
    std::function<void(Draft&)> run;
    bool isOn = true;
};

constexpr std::string_view kLastPass = "schedule";

std::vector<Pass> passesFor(const PlanOptions& options) {
    const Switches& switches = options.switches;
    return {
        {"lower", [&options](Draft& draft) { lower(draft, options.wanted); }},
        {"chooseStages", chooseStages},
        {"attribute", attributeVariables, options.explains},
        {"readStages", readStages},
        {"footprints", checkFootprints},
        {"conditions", arrangeConditions},
        {"prune", pruneBricks, switches.prune},
        {"guards", guardNoises, switches.guards},
        {"tiles", layOutTiles},
        {"fetches", chooseFetches},
        {kLastPass, scheduleKernels},
    };
}

std::optional<Known> knownOf(const Program& program, const PlanOptions& options) {
    if (options.isOpen)
        return std::nullopt;
    return Known{options.worldSeed, BlockCoding(program.blockUids, options.blockIds)};
}

void runUpTo(std::string_view last, Draft& draft, const PlanOptions& options) {
    draft.variant = options.variant;
    draft.explains = options.explains;
    for (const Pass& pass : passesFor(options)) {
        if (pass.isOn)
            pass.run(draft);
        if (pass.isOn && options.verifies && pass.name == kLastPass)
            verify(draft.plan);
        else if (pass.isOn && options.verifies)
            verify(draft, pass.name);
        if (pass.name == last)
            return;
    }
}

} // namespace

std::vector<std::string_view> passNames() {
    std::vector<std::string_view> names;
    for (const Pass& pass : passesFor({}))
        names.push_back(pass.name);
    return names;
}

Plan makePlan(const Program& program, const PlanOptions& options) {
    Draft draft(program, knownOf(program, options), options.switches);
    runUpTo(kLastPass, draft, options);
    bind(draft.plan, options.worldSeed, BlockCoding(program.blockUids, options.blockIds));
    return std::move(draft.plan);
}

std::vector<std::pair<float, float>> findBounds(const Program& program, const PlanOptions& options) {
    Draft draft(program, knownOf(program, options), options.switches);
    runUpTo("lower", draft, options);
    Ranges everywhere(draft);
    std::vector<std::pair<float, float>> bounds;
    for (const Term component : draft.valuesOf(draft.plan.outputs.at(0).field)) {
        const Range range = everywhere.of(component);
        bounds.emplace_back(F32(range.lowest).known().value_or(-INFINITY),
                            F32(range.highest).known().value_or(INFINITY));
    }
    return bounds;
}

std::string printAfter(std::string_view pass, const Program& program, const PlanOptions& options) {
    Draft draft(program, knownOf(program, options), options.switches);
    runUpTo(pass, draft, options);
    return pass == kLastPass ? toString(draft.plan) : toString(draft);
}

} // namespace woglac::passes
