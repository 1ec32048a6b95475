#include "tools/inspect/locate.h"

#include "tools/cli/area_flags.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace woglac::cli {
namespace {

constexpr i64 kFarthest = 1'000'000, kMostHits = 100'000;

struct LocateFlags {
    CommonFlags common;
    std::string path;
    inspect::Search search;
    bool json = false;
};

std::string asText(const std::vector<inspect::Hit>& hits) {
    std::string text;
    for (const auto& [distance, position, name] : hits)
        text += fmt::format("{}  {}, {:.0f} blocks away\n", fmt::join(position, " "), name, distance);
    return text;
}

std::string asJson(const std::vector<inspect::Hit>& hits) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const auto& [distance, position, name] : hits)
        list.push_back({{"position", position}, {"distance", distance}, {"name", name}});
    return list.dump(2) + '\n';
}

int locate(const LocateFlags& flags) {
    flags.common.check();
    WorldOptions options = flags.common.withAutoMapping();
    options.engine.warn = aboveProgress(printLine);
    World world(options);
    inspect::Search search = flags.search;
    search.threads = flags.common.threads;
    search.onProgress = [&](i64 searched, std::size_t found) {
        showProgress(fmt::format("searched {} of {} blocks around, and found {}", searched, search.within, found));
        return true;
    };
    const auto hits = world.isValid() ? inspect::locate(world, flags.path, search) : std::nullopt;
    showProgress("");
    if (!report(world))
        return 1;
    if (hits->size() < search.count)
        printLine(fmt::format("woglac: found {} {} within {} blocks of {},{}; --within searches further",
                              hits->empty() ? "no" : fmt::format("only {} of", hits->size()), flags.path, search.within,
                              search.near[0], search.near[1]));
    return printResult(flags.json ? asJson(*hits) : asText(*hits));
}

} // namespace

void declareLocate(Command& root) {
    Command command = root.subcommand("locate", "Find the nearest structures, components or biomes");
    const auto flags = std::make_shared<LocateFlags>();
    flags->common.addTo(command);
    command.argument("PATH", "A variable with a spawn2D, an entry rule, a component, a biome or a 2D Bool",
                     [=](const std::string& path) { flags->path = path; });
    command.option("--near", "X,Y", "Where to search from (default 0,0)",
                   [=](const std::string& text) { flags->search.near = parseCorner("--near", text).position; });
    command.option("--within", "R", fmt::format("How many blocks away to search (default {})", flags->search.within),
                   [=](const std::string& text) { flags->search.within = parseCount("--within", text, 0, kFarthest); });
    command.option("--count", "N", "How many to find (default 1)",
                   [=](const std::string& text) { flags->search.count = parseCount("--count", text, 1, kMostHits); });
    command.flag("--json", "Print the hits as JSON", flags->json);
    command.action([flags] { return locate(*flags); });
}

} // namespace woglac::cli
