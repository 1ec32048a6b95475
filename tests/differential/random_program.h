#pragma once

#include "compiler/support/types.h"

#include <string>
#include <vector>

namespace woglac::test {

struct RandomProgram {
    std::string source;
    std::vector<Int3> chunks; ///< A block of them that its surfaces cut through, and a few far out.
};

/// A well-typed program with several exports that is hard on the optimiser. Seeds take turns at terrain, traps for
/// bounds, structures, terrain with biomes, and arbitrary expressions. Every other round of them
/// has what release 1.0 lacked. Each statement has a line of its own, which
/// makes a failing program easy to cut down; `print_program SEED` shows it.
RandomProgram randomProgram(u32 seed);

/// One group's share of the seeds that the tests try. `WOGLAC_PROGRAMS` and `WOGLAC_FIRST_PROGRAM` choose others, for a
/// long run.
std::vector<u32> seedsOfGroup(u32 group, u32 groups);

} // namespace woglac::test
