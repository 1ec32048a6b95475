#pragma once

#include "runtime/world/sampling.h"
#include "tools/world/world.h"

/// How a field's values are distributed over an area.
namespace woglac::inspect {

struct StatsRequest {
    Box area;
    bool hasHeights = false;
    Detail detail;
    std::optional<std::string> field; ///< Otherwise the world's blocks.
    std::optional<i32> bandHeight;    ///< To group by height.
    bool isByBiome = false;
    std::vector<std::string> only; ///< Patterns of the names to keep, unless all are kept.
    unsigned threads = 1;
    std::function<void(u64 done, u64 total)> onProgress;
};

inline constexpr std::array kPercentiles{0, 1, 5, 25, 50, 75, 95, 99, 100};

struct Stats {
    /// The values that have one name.
    struct Count {
        u32 value;
        u64 count;
    };
    /// One component of a number. A percentile is the least value that so many of the numbers do not exceed.
    struct Spread {
        u64 nans = 0;
        std::array<float, kPercentiles.size()> percentiles{}; ///< NaN if there are no numbers.
    };
    struct Group {
        std::string label; ///< A band's lowest z, a biome, or nothing.
        u64 samples = 0;
        std::vector<Count> counts; ///< The commonest first.
        std::vector<Spread> spreads;
    };

    std::string subject;
    Type type;
    std::string grouping;                          ///< "z", "biome", or nothing.
    std::optional<std::vector<std::string>> names; ///< By value, unless the subject is made of numbers.
    std::vector<Group> groups;
};

/// Throws a `std::runtime_error` if the request is past a limit, whatever the program.
void requireCountable(const StatsRequest& request);

/// Gives nothing if the world's diagnostics have gained an error. Throws a `std::runtime_error` if the request does
/// not suit the program.
std::optional<Stats> gatherStats(World& world, const StatsRequest& request);

} // namespace woglac::inspect
