#include "tools/inspect/explain.h"

#include "tools/inspect/reports.h"
#include "tools/world/subject.h"

#include <fmt/core.h>

namespace woglac::inspect {
namespace {

constexpr i64 kLongestSide = 4096;
constexpr double kMostBlocks = 0x1p32;

} // namespace

void requireExplainable(const Box& area) {
    requireSides(area, kLongestSide, "explain");
    if (area.volume() > kMostBlocks)
        throw std::runtime_error(
            fmt::format("the area has {:.0f} blocks, above the limit of 2^32 for explain", area.volume()));
}

std::optional<std::string> explain(World& world, const Box& area, const std::vector<std::string>& paths,
                                   const TimeOptions& options) {
    std::vector<passes::Wanted> subjects = paths.empty() ? world.exports() : std::vector<passes::Wanted>();
    for (const std::string& path : paths)
        subjects.push_back(subjectAt(world.program(), path));
    if (subjects.empty())
        throw std::runtime_error("the program exports nothing; name a variable with --field");
    const std::unique_ptr<engine::Engine> engine = world.start(std::move(subjects));
    if (!engine)
        return std::nullopt;
    // The census would fill the caches, so the clock runs first.
    const std::string time = timeReport(*engine, area, options);
    return structureReport(world, engine->plan(), takeCensus(*engine, area)) + '\n' + time;
}

} // namespace woglac::inspect
