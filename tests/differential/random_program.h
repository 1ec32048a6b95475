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
/// bounds, structures, terrain with biomes, and arbitrary expressions. Each statement has a line of its own, which
/// makes a failing program easy to cut down; `print_program SEED` shows it.
RandomProgram randomProgram(u32 seed);

} // namespace woglac::test
