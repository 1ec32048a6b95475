#pragma once

#include "compiler/passes/lower.h"
#include "compiler/support/limits.h"

namespace woglac::passes {

struct PlanOptions {
    u32 worldSeed = 0;
    std::vector<u16> blockIds; ///< For each of the program's block UIDs.
    std::vector<Wanted> wanted;
    Switches switches;
    Variant variant;
    bool explains = false; ///< Whether to note which variables each field computes.
    bool verifies = false; ///< Whether to check the invariants after every pass.
    bool isOpen = false;   ///< Whether the kernels are to serve any seed and IDs. See `Given`.
};

/// In the order in which they run.
std::vector<std::string_view> passNames();

/// Runs all passes from typed IR to scheduled kernels, and binds the plan. Throws `ProgramTooLarge`.
Plan makePlan(const Program& program, const PlanOptions& options);

/// The lowest and the highest that each component of the first wanted value can be anywhere. Either may be infinite.
std::vector<std::pair<float, float>> findBounds(const Program& program, const PlanOptions& options);

/// The kernel IR as it stands after the pass of that name.
std::string printAfter(std::string_view pass, const Program& program, const PlanOptions& options);

} // namespace woglac::passes
