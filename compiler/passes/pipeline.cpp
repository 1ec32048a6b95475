#include "compiler/passes/pipeline.h"

#include "compiler/passes/footprint.h"
#include "compiler/passes/prune.h"
#include "compiler/passes/schedule.h"
#include "compiler/passes/stage.h"

namespace woglac::passes {

Plan makePlan(std::shared_ptr<const Program> program, const PlanOptions& options) {
    Draft draft(options.switches);
    draft.plan.program = std::move(program);
    draft.plan.worldSeed = options.worldSeed;

    lower(draft, options.wanted, options.blockIds);
    splitIntoStages(draft);
    if (options.switches.prune)
        addProbes(draft);
    if (options.switches.guards)
        guardNoises(draft);
    scheduleKernels(draft);
    checkFootprints(draft.plan);
    return std::move(draft.plan);
}

} // namespace woglac::passes
