// Times the executable as a client sees it: the whole process, with its replies read from a pipe.
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <random>
#include <thread>
#include <unistd.h>

namespace woglac::test {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kPayloadBytes = kChunkCells * sizeof(u16), kReadBytes = 1 << 20;
constexpr int kRuns = 5;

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

/// The limit for a server that copies its replies into the pipe, and computes nothing.
int writeBlankReplies() {
    std::vector<char> ignored(kReadBytes);
    while (read(STDIN_FILENO, ignored.data(), ignored.size()) > 0) {
    }
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, kReadBytes);
    std::string batch;
    for (const Int3& chunk : Case(examplePath("meadow")).benchChunks) {
        batch.append(headerOf(chunk)).append(kPayloadBytes, '\0');
        if (batch.size() > 8 * kPayloadBytes)
            std::fwrite(batch.data(), 1, batch.size(), stdout), batch.clear();
    }
    std::fwrite(batch.data(), 1, batch.size(), stdout);
    return 0;
}

std::vector<std::string> commandFor(const Case& world, const std::vector<std::string>& more) {
    std::vector<std::string> command = woglacCommand(world.flags);
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

void benchExamples(const std::string& self) {
    fmt::print("Seconds for each example's @bench box (median of {}), and for ten times its area (one run)\n", kRuns);
    fmt::print("{:<12}{:>9}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "", "1 thread", "2 threads", "shuffled", "first ms",
               "peak MiB", "10x area", "peak MiB");
    for (const char* name : kExampleNames) {
        const Case world(examplePath(name));
        const std::vector<std::string> command = commandFor(world, {"-t", "1"});
        std::vector<Int3> shuffled = world.benchChunks;
        std::ranges::shuffle(shuffled, std::mt19937(1));
        const Int3 first = world.benchChunks.front(), last = world.benchChunks.back();
        const Timing one = measure(command, world.benchChunks),
                     two = measure(commandFor(world, {"-t", "2"}), world.benchChunks);
        const Timing mixed = measure(command, shuffled);
        const Timing wide =
            measure(command, chunksIn(first, {last[0] + 9 * (last[0] + kChunkSide - first[0]), last[1], last[2]}), 1);
        fmt::print("{:<12}{:>9.3f}{:>10.3f}{:>10.3f}{:>10.0f}{:>10}{:>10.2f}{:>10}\n", name, one.seconds, two.seconds,
                   mixed.seconds, one.firstReplySeconds * 1000, one.peakMib, wide.seconds, wide.peakMib);
        std::fflush(stdout);
    }
    fmt::print("{:<12}{:>9.3f}\n", "blank",
               measure({self, "--blank"}, Case(examplePath("meadow")).benchChunks).seconds);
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
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode == "--blank")
        return writeBlankReplies();
    mode == "--soak" ? soak() : benchExamples(argv[0]);
}
