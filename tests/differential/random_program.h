#pragma once

#include "compiler/support/types.h"

#include <string>
#include <vector>

namespace woglac::test {

struct RandomProgram {
    std::string source;
    std::vector<Int3> chunks; ///< Near its surfaces, and far out.
};

/// A well-typed program that is hard on the optimiser: terrain with steep noise, huge factors, NaN and infinity,
/// sampling, biomes, structures with field-valued params, and several exports.
RandomProgram randomProgram(u32 seed);

} // namespace woglac::test
