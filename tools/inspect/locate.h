#pragma once

#include "tools/world/world.h"

namespace woglac::inspect {

struct Search {
    Int3 near{}; ///< Distances leave out z.
    i64 within = 10'000;
    std::size_t count = 1;
    unsigned threads = 1;
    /// Told now and then how far all has been searched, and how much was found. The search ends if it gives false.
    std::function<bool(i64 searched, std::size_t found)> onProgress;
};

struct Hit {
    double distance;
    Int3 position;
    std::string name;

    auto operator<=>(const Hit&) const = default;
};

/// The nearest of what a path names, nearest first. Gives nothing if the world's diagnostics have gained an error.
/// Throws a `std::runtime_error` if the path names nothing that can be found.
std::optional<std::vector<Hit>> locate(World& world, std::string_view path, const Search& search);

} // namespace woglac::inspect
