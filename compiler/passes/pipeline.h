#pragma once

#include "compiler/passes/lower.h"
#include "compiler/support/limits.h"

namespace woglac::passes {

struct PlanOptions {
    u32 worldSeed = 0;
    std::vector<u16> blockIds; ///< For each of the program's block UIDs.
    std::vector<Wanted> wanted;
    Switches switches;
};

/// Runs all passes from typed IR to scheduled kernels. Throws `ProgramTooLarge`.
Plan makePlan(std::shared_ptr<const Program> program, const PlanOptions& options);

} // namespace woglac::passes
