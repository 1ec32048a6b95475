#pragma once

#include "runtime/world/sampling.h"
#include "tools/world/world.h"

namespace woglac::inspect {

struct TimeOptions {
    unsigned threads = 1;
    bool showsAll = false; ///< Not only the stages and variables that take the most time.
};

/// Throws a `std::runtime_error` if the area is past the limits of `explain`.
void requireExplainable(const Box& area);

/// Generates the variables at `paths`, or else all exports, over an area. Reports what became of the structures that
/// start there, and where the time went. Gives nothing if the world's diagnostics have gained an error.
std::optional<std::string> explain(World& world, const Box& area, const std::vector<std::string>& paths,
                                   const TimeOptions& options);

} // namespace woglac::inspect
