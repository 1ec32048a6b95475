// Measures the store through the executable, on the benchmark box of the continents example.
// Arguments are passed on to it, as in `store_bench -t 1`.

#include "tests/support/cases.h"
#include "tests/support/process.h"
#include "tests/support/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <sys/resource.h>
#include <unistd.h>

namespace woglac::test {
namespace {

constexpr int kRounds = 5;

struct Cost {
    double seconds = 1e9, cpuSeconds = 1e9, peakMib = 0;
    u64 outputBytes = 0;

    /// The best times are those that other work on the machine disturbed least.
    void add(const Cost& run) {
        *this = {std::min(seconds, run.seconds), std::min(cpuSeconds, run.cpuSeconds), std::max(peakMib, run.peakMib),
                 run.outputBytes};
    }
};

double childCpuSeconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6; };
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

/// From the start of the process to its exit, reading all that it writes.
Cost measure(Words args, const Words& flags, std::string_view input = "") {
    args.insert(args.end(), flags.begin(), flags.end());
    std::vector<char> buffer(256 << 10);
    const double cpuBefore = childCpuSeconds();
    const auto start = std::chrono::steady_clock::now();
    Process process(woglacCommand(std::move(args)));
    process.write(input);
    process.closeInput();
    u64 outputBytes = 0;
    for (ssize_t count = 0; (count = read(process.outputDescriptor(), buffer.data(), buffer.size())) > 0;)
        outputBytes += count;
    const Outcome outcome = process.wait();
    if (outcome.status != 0)
        throw std::runtime_error(outcome.err);
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            childCpuSeconds() - cpuBefore, static_cast<double>(outcome.peakKib) / 1024, outputBytes};
}

u64 bytesIn(const std::filesystem::path& folder) {
    u64 bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
        bytes += entry.is_regular_file() ? entry.file_size() : 0;
    return bytes;
}

void runBenchmark(const Words& extraFlags) {
    const Case world(examplePath("continents"));
    Words flags = world.flags;
    flags.insert(flags.end(), extraFlags.begin(), extraFlags.end());
    const std::string requests = requestsFor(world.benchChunks);
    const TempFolder folder;
    const std::string store = folder.path() / "store";
    const auto pregen = [&](Int3 first, Int3 last) {
        std::filesystem::remove_all(store);
        return measure({"pregen", "--store", store, "--from", fmt::to_string(fmt::join(first, ",")), "--to",
                        fmt::to_string(fmt::join(last, ","))},
                       flags);
    };

    const Int3 first = world.benchChunks.front(), last = world.benchChunks.back();
    Cost generating, pregenerating, loading;
    for (int round = 0; round < kRounds; ++round) {
        generating.add(measure({}, flags, requests));
        pregenerating.add(pregen(first, last));
        loading.add(measure({"--store", store}, flags, requests));
    }
    if (loading.outputBytes != generating.outputBytes)
        throw std::runtime_error("the replies from the store have another size");
    const auto storeBytes = static_cast<double>(bytesIn(store));
    const auto rawBytes = static_cast<double>(world.benchChunks.size() * kChunkCells * recordBytes(Type::Block));
    const auto stretched = [&](int axis, int times) {
        return last[axis] + (times - 1) * (last[axis] - first[axis] + kChunkSide);
    };
    const Cost tenfold = pregen(first, {stretched(0, 5), stretched(1, 2), last[2]});

    fmt::print("The store, on {} chunks of continents (best of {})\n", world.benchChunks.size(), kRounds);
    fmt::print("{:<26}{:>9}{:>9}{:>8}{:>10}\n", "", "seconds", "CPU", "ratio", "peak MiB");
    const auto printRow = [&](std::string_view name, const Cost& cost) {
        fmt::print("{:<26}{:>9.3f}{:>9.3f}{:>8.2f}{:>10.1f}\n", name, cost.seconds, cost.cpuSeconds,
                   cost.seconds / generating.seconds, cost.peakMib);
    };
    printRow("serving without a store", generating);
    printRow("serving from the store", loading);
    printRow("pregen", pregenerating);
    printRow("pregen, ten times the area", tenfold);
    fmt::print("The store takes {:.1f} MiB, {:.2f}% of the raw payload\n", storeBytes / (1 << 20),
               100 * storeBytes / rawBytes);
}

} // namespace
} // namespace woglac::test

int main(int argc, char** argv) {
    try {
        woglac::test::runBenchmark({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "store_bench: {}\n", error.what());
        return 1;
    }
}
