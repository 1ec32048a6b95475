#include "compiler/support/text.h"
#include "tools/cli/area_flags.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/inspect/stats_report.h"
#include "tools/render/watch.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

struct StatsFlags {
    CommonFlags common;
    AreaFlags where;
    inspect::StatsRequest request;
    std::optional<std::string> chart;
    bool csv = false;
};

void parseGrouping(std::string_view text, inspect::StatsRequest& request) {
    constexpr std::string_view kBands = "z:";
    request.isByBiome = text == kBiomePath;
    request.bandHeight = text == "z"                ? 1
                         : text.starts_with(kBands) ? parseWhole<i32>(text.substr(kBands.size()))
                                                    : std::nullopt;
    if (!request.isByBiome && request.bandHeight.value_or(0) < 1)
        throw UsageError(fmt::format("--by: {:?} is not 'biome', or a height of bands as in 'z:16'", text));
}

int stats(const StatsFlags& flags) {
    flags.common.check();
    inspect::StatsRequest request = flags.request;
    const std::optional<Box> area = flags.where.area();
    if (!area)
        throw UsageError("give the area with --from and --to");
    request.area = *area;
    request.hasHeights = flags.where.hasHeights();
    request.detail = {flags.where.step.value_or(1), flags.where.isBare};
    request.threads = flags.common.threads;
    request.onProgress = [](u64 done, u64 total) { showProgress(fmt::format("{} of {} columns", done, total)); };
    inspect::requireCountable(request);

    WorldOptions options = flags.common.withAutoMapping();
    options.engine.warn = aboveProgress(printLine);
    World world(options);
    if (flags.chart) {
        render::Watch inputs;
        inputs.add(world.analysis().files, {});
        inputs.requireOutside(*flags.chart);
    }
    const std::optional<inspect::Stats> stats = world.isValid() ? inspect::gatherStats(world, request) : std::nullopt;
    showProgress("");
    if (!report(world))
        return 1;
    if (flags.chart)
        render::draw(inspect::statsAsChart(*stats)).save(*flags.chart);
    return printResult(flags.csv ? inspect::statsAsCsv(*stats) : inspect::statsAsText(*stats));
}

} // namespace

void declareStats(Command& root) {
    Command command = root.subcommand("stats", "Count the blocks in an area, or give a number's percentiles");
    const auto flags = std::make_shared<StatsFlags>();
    flags->common.addTo(command);
    flags->where.addTo(command, "a 2D field needs no Z", "1");
    command.option("--field", "PATH",
                   fmt::format("Any global variable, or '{}' (default: the exported blocks)", kBiomePath),
                   [=](const std::string& path) { flags->request.field = path; });
    command.option("--by", "z:N|biome", "Count each band of N heights, or each biome, by itself",
                   [=](const std::string& text) { parseGrouping(text, flags->request); });
    command.option("--only", "GLOB", "List only the names that match, as in '*_ore'; repeatable",
                   [=](const std::string& pattern) { flags->request.only.push_back(pattern); });
    command.flag("--csv", "Print the table with commas", flags->csv);
    command.option("-o,--output", "FILE", "Also draw a chart, as a PNG",
                   [=](const std::string& path) { flags->chart = path; });
    command.action([flags] { return stats(*flags); });
}

} // namespace woglac::cli
