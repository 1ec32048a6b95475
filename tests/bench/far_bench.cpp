// Times the questions about a whole world, each as a whole process on all cores. `--vs EXECUTABLE` has another
// generator draw the map that they are compared with.
#include "tests/support/cases.h"
#include "tests/support/process.h"
#include "tests/support/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace woglac::test {
namespace {

/// The median of three runs.
double report(const std::string& title, const Words& command, const std::string& input = "") {
    std::array<std::pair<double, long>, 3> runs;
    for (auto& [seconds, peakKib] : runs) {
        const TempFolder folder;
        Words quiet{"sh", "-c", R"(XDG_CACHE_HOME=$PWD exec "$@" < requests > /dev/null)", "sh"};
        quiet.insert(quiet.end(), command.begin(), command.end());
        folder.write("requests", input);
        const auto start = std::chrono::steady_clock::now();
        const Outcome outcome = Process(quiet, folder.path()).wait();
        if (outcome.status != 0)
            throw std::runtime_error(outcome.err);
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        peakKib = outcome.peakKib;
    }
    std::ranges::sort(runs);
    fmt::print("{:<56}{:>8.2f} s{:>6} MiB\n", title, runs[1].first, runs[1].second / 1024);
    return runs[1].first;
}

Words commandFor(const Case& world, Words words) {
    words.insert(words.end(), world.flags.begin(), world.flags.end());
    return woglacCommand(words);
}

void benchSurface(const std::filesystem::path& source) {
    const Case world(source);
    const i32 lowest = world.benchChunks.front()[2], highest = world.benchChunks.back()[2] + 15;
    std::string surfaces;
    for (const auto& [x, y, z] : world.benchChunks)
        surfaces += z == lowest ? fmt::format("getSurface {} {} resultBlock {} {}\n", x, y, lowest, highest) : "";
    const std::string name = source.stem();
    const Words command = commandFor(world, {"-t", "1"});
    const double whole =
        report(name + ": all chunks of its box, on one thread", command, requestsFor(world.benchChunks));
    fmt::print("  which is {:.2f} of that\n", report(name + ": their surface", command, surfaces) / whole);
}

void benchAll(const std::string& other) {
    const std::filesystem::path source = sourceFolder() / "tests/bench/worlds/overworld.woglac";
    const Case world(source);
    Words map = commandFor(world, {"render", "-o", "map.png", "--from", "-512,-512", "--to", "511,511"});
    report("overworld: a map of 1,024 blocks a side", map);
    map[0] = other;
    if (!other.empty())
        report("the same by the other", map);
    report("a bare map of 32,768 blocks a side, at step 32",
           commandFor(world, {"render", "-o", "map.png", "--from", "-16384,-16384", "--to", "16383,16383", "--step",
                              "32", "--bare"}));
    report("locate landmark.blocks --near 5000,5000",
           commandFor(world, {"locate", "landmark.blocks", "--near", "5000,5000"}));
    benchSurface(source);
    benchSurface(examplePath("caverns"));
}

} // namespace
} // namespace woglac::test

int main(int argc, char** argv) {
    const bool compares = argc > 2 && std::string_view(argv[1]) == "--vs";
    woglac::test::benchAll(compares ? std::filesystem::absolute(argv[2]) : "");
}
