// Times the executable as a client sees it: the whole process, with its replies read from a pipe.
// `--built` times standalone servers instead, and `--soak` watches the memory of a long run. A final `--vs EXECUTABLE`
// times another generator in turn with ours.
#include "tests/support/cases.h"
#include "tests/support/standalone.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>
#include <thread>
#include <unistd.h>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kPayloadBytes = kChunkCells * sizeof(u16), kReadBytes = 1 << 20;
constexpr int kRuns = 3;

struct Timing {
    double seconds, firstReplySeconds;
    long peakMib;
};

double secondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

std::string headerOf(Int3 chunk) {
    return fmt::format("data {} {} {} resultBlock {}\n", chunk[0], chunk[1], chunk[2], kPayloadBytes);
}

std::size_t replyBytes(const std::vector<Int3>& chunks) {
    std::size_t bytes = 0;
    for (const Int3& chunk : chunks)
        bytes += headerOf(chunk).size() + kPayloadBytes;
    return bytes;
}

void discard(const Process& server, std::size_t bytes) {
    static std::vector<char> buffer(kReadBytes);
    while (bytes > 0) {
        const ssize_t count = read(server.outputDescriptor(), buffer.data(), std::min(bytes, buffer.size()));
        if (count <= 0)
            throw std::runtime_error("the replies ended early");
        bytes -= count;
    }
}

Timing measureOnce(const std::vector<std::string>& command, const std::string& requests, std::size_t bytes) {
    const Clock::time_point start = Clock::now();
    Process server(command);
    const std::jthread writer([&] {
        server.write(requests);
        server.closeInput();
    });
    discard(server, 1);
    const double firstReply = secondsSince(start);
    discard(server, bytes - 1);
    const Outcome outcome = server.wait();
    if (outcome.status != 0 || !outcome.out.empty())
        throw std::runtime_error("the server failed: " + outcome.err);
    return {secondsSince(start), firstReply, outcome.peakKib / 1024};
}

Timing measure(const std::vector<std::string>& command, const std::vector<Int3>& chunks, int runs = kRuns) {
    const std::string requests = requestsFor(chunks);
    const std::size_t bytes = replyBytes(chunks);
    std::vector<Timing> timings(runs);
    std::ranges::generate(timings, [&] { return measureOnce(command, requests, bytes); });
    std::ranges::sort(timings, {}, &Timing::seconds);
    return timings[runs / 2];
}

std::vector<std::string> commandFor(const Case& world, const std::vector<std::string>& more) {
    std::vector<std::string> command = woglacCommand(world.flags);
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

/// The time and the peak memory of the other generator, and how many times as fast this one is.
std::string compare(const std::string& other, const Case& world, const std::string& threads,
                    const std::vector<Int3>& chunks, const Timing& ours) {
    if (other.empty())
        return "";
    std::vector<std::string> command = commandFor(world, {"-t", threads});
    command[0] = other;
    const Timing theirs = measure(command, chunks);
    return fmt::format("{:>10.3f}{:>10}{:>8.1f}x", theirs.seconds, theirs.peakMib, theirs.seconds / ours.seconds);
}

void benchBoxes(const std::vector<fs::path>& sources, const std::string& other) {
    fmt::print("{:<12}{:>9}{:>10}{:>10}{:>10}{:>10}{}\n", "", "1 thread", "2 threads", "shuffled", "first ms",
               "peak MiB", other.empty() ? "" : "     other  peak MiB    ratio");
    for (const fs::path& source : sources) {
        const Case world(source);
        const std::vector<std::string> command = commandFor(world, {"-t", "1", "--codeCache=off"});
        std::vector<Int3> shuffled = world.benchChunks;
        std::ranges::shuffle(shuffled, std::mt19937(1));
        const Timing one = measure(command, world.benchChunks);
        const std::string comparison = compare(other, world, "1", world.benchChunks, one);
        const Timing two = measure(commandFor(world, {"-t", "2", "--codeCache=off"}), world.benchChunks);
        fmt::print("{:<12}{:>9.3f}{:>10.3f}{:>10.3f}{:>10.0f}{:>10}{}\n", source.stem().string(), one.seconds,
                   two.seconds, measure(command, shuffled).seconds, one.firstReplySeconds * 1000, one.peakMib,
                   comparison);
        std::fflush(stdout);
    }
}

void benchStarts(const std::vector<fs::path>& sources, const std::string& other) {
    fmt::print("\nOne column on two threads\n{:<12}{:>9}{:>10}\n", "", "cold", "cached");
    for (const fs::path& source : sources) {
        const Case world(source);
        const TempFolder cache;
        const std::vector<Int3> column(world.benchChunks.begin(), world.benchChunks.begin() + 16);
        const Timing cold = measure(commandFor(world, {"-t", "2", "--codeCache=off"}), column);
        const std::vector<std::string> cached = commandFor(world, {"-t", "2", "--codeCache", cache.path()});
        measure(cached, world.benchChunks, 1);
        fmt::print("{:<12}{:>9.3f}{:>10.3f}{}\n", source.stem().string(), cold.seconds, measure(cached, column).seconds,
                   compare(other, world, "2", column, cold));
    }
}

std::vector<fs::path> worldsIn(const fs::path& folder) {
    std::vector<fs::path> sources;
    for (const fs::path& file : fs::directory_iterator(sourceFolder() / folder))
        if (file.extension() == ".woglac" && !Case(file).benchChunks.empty())
            sources.push_back(file);
    std::ranges::sort(sources);
    return sources;
}

/// Standalone servers, in turn with the executable. That has a full code cache, so that it compiles nothing either.
void benchBuilt(const std::string& other) {
    std::vector<fs::path> sources = worldsIn("tests/bench/worlds");
    sources.push_back(examplePath("continents"));
    fmt::print("\nBuilt, on one thread\n{:<12}{:>9}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "", "build s", "MB", "seconds",
               "JIT", "first ms", "other's");
    for (const fs::path& source : sources) {
        const Case world(source);
        const Clock::time_point start = Clock::now();
        Standalone server;
        server.add(world.flags);
        const double buildSeconds = secondsSince(start);
        server.link();

        const TempFolder cache;
        const std::vector<std::string> cached = commandFor(world, {"-t", "1", "--codeCache", cache.path()});
        measure(cached, world.benchChunks, 1);
        std::vector<std::string> command = commandFor(world, {"-t", "1"});
        const auto firstMs = [&](const std::string& executable) {
            command[0] = executable;
            return executable.empty() ? NAN : measure(command, {{0, 0, 64}}, 9).firstReplySeconds * 1000;
        };
        const double theirFirst = firstMs(other), first = firstMs(server.executable());
        fmt::print("{:<12}{:>9.1f}{:>10.2f}{:>10.3f}{:>10.3f}{:>10.1f}{:>10.1f}\n", source.stem().string(),
                   buildSeconds, static_cast<double>(file_size(server.executable())) / 1e6,
                   measure(command, world.benchChunks).seconds, measure(cached, world.benchChunks).seconds, first,
                   theirFirst);
    }
}

/// A program with so many ores, each in a band of its own.
std::string oresProgram(int count) {
    std::string source =
        "Float z = worldPos()::z(); export Block resultBlock = z > 64 + perlin2D(8, #1) * 20 ? block.air :\n";
    for (int i = 0; i < count; ++i)
        source += fmt::format("z > {0} && z < {0} + 12 && perlin3D(1, #{0}) > 0.6 ? block.ore{0} :\n", i);
    return source + "block.stone;";
}

void benchSizes() {
    fmt::print("\nPrograms of many ores\n{:<12}{:>9}{:>22}\n", "", "first ms", "with all compiled, ms");
    const TempFolder folder;
    for (const int count : {100, 1000}) {
        const Case world(folder.write("ores.woglac", oresProgram(count)));
        const auto firstMs = [&](const std::vector<std::string>& flags) {
            return measure(commandFor(world, flags), {{0, 0, 48}}).firstReplySeconds * 1000;
        };
        fmt::print("{:<12}{:>9.0f}{:>22.0f}\n", count, firstMs({"--codeCache=off"}),
                   firstMs({"--codeCache=off", "--disable=tiering"}));
    }
}

void benchAll(const std::string& other) {
    fmt::print("Seconds for each world's @bench box, the median of {} runs\n", kRuns);
    for (const char* folder : {"tests/bench/worlds", "examples", "tests/bench/idioms"})
        benchBoxes(worldsIn(folder), other);
    // Release 1.0 lacks edition 2.
    benchBoxes(worldsIn("examples/overworld"), "");
    benchStarts(worldsIn("tests/bench/worlds"), other);
    benchSizes();
}

long residentMib(const Process& server) {
    const std::string status = readFile(fmt::format("/proc/{}/status", server.id()));
    return std::stol(status.substr(status.find("VmRSS:") + 6)) / 1024;
}

/// A player wanders through the village world, with a store, and then stops reading.
void soak() {
    constexpr std::size_t kChunks = 5'000'000, kUnread = 1'000'000;
    const TempFolder folder;
    Process server(commandFor(Case(examplePath("village")), {"--store", folder.path() / "store"}));
    std::mt19937 random(1);
    const Clock::time_point start = Clock::now();
    Int3 at{};
    for (std::size_t served = 0, nextReport = 0; served < kChunks;) {
        // The drift keeps most of the walk on new ground.
        at = {at[0] + 128 * (static_cast<i32>(random() % 4) - 1), at[1] + 128 * (static_cast<i32>(random() % 3) - 1),
              0};
        const std::vector<Int3> chunks = chunksIn(at, {at[0] + 112, at[1] + 112, 240});
        server.write(requestsFor(chunks));
        discard(server, replyBytes(chunks));
        served += chunks.size();
        if (served >= nextReport + kChunks / 10) {
            fmt::print("{:>9} chunks {:>6.1f} s {:>5} MiB\n", served, secondsSince(start), residentMib(server));
            nextReport += kChunks / 10;
        }
    }
    server.write(requestsFor(chunksIn({0, 0, 0}, {3984, 3984, 240})));
    std::this_thread::sleep_for(std::chrono::seconds(3));
    fmt::print("{:>9} requests whose replies nobody reads: {} MiB\n", kUnread, residentMib(server));
}

} // namespace
} // namespace woglac::test

int main(int argc, char** argv) {
    using namespace woglac::test;
    const Words args(argv + 1, argv + argc);
    const auto has = [&](const char* flag) { return std::ranges::count(args, flag) > 0; };
    const std::string other = has("--vs") ? args.back() : "";
    if (has("--soak"))
        soak();
    else if (has("--built"))
        benchBuilt(other);
    else
        benchAll(other);
}
