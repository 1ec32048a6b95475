// Chunks a second through libwoglac, for each example's `@bench` box. Every run compiles the world anew, and counts
// the time that this takes.

#include "tests/capi/support.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <future>
#include <span>
#include <thread>

namespace woglac::test {
namespace {

double chunksPerSecond(const std::string& example, std::span<const Int3> chunks, unsigned threadCount) {
    constexpr std::size_t kBatch = 256;
    const auto start = std::chrono::steady_clock::now();
    const OwnedWorld world = compileExample(example);
    const woglac_export* blocks = exportOf(world);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        std::array<u16, kChunkCells> ids;
        for (std::size_t first = 0; (first = next.fetch_add(kBatch)) < chunks.size();)
            for (const auto& [x, y, z] : chunks.subspan(first, std::min(kBatch, chunks.size() - first)))
                check(woglac_generate(world.get(), blocks, x, y, z, ids.data(), sizeof ids));
    };
    std::vector<std::future<void>> threads(threadCount);
    std::ranges::generate(threads, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(threads, &std::future<void>::get);
    return chunks.size() / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double medianRate(const std::string& example, std::span<const Int3> chunks, unsigned threadCount) {
    std::array<double, 3> rates{};
    std::ranges::generate(rates, [&] { return chunksPerSecond(example, chunks, threadCount); });
    std::ranges::sort(rates);
    return rates[1];
}

} // namespace
} // namespace woglac::test

int main() {
    using namespace woglac::test;
    const unsigned cores = std::thread::hardware_concurrency();
    fmt::print("Chunks/s in process, compilation included (median of 3)\n{:<12}{:>12}{:>4} threads\n", "", "1 thread",
               cores);
    for (const char* example : kExampleNames) {
        const std::vector<woglac::Int3> chunks = Case(examplePath(example)).benchChunks;
        fmt::print("{:<12}{:>12.0f}{:>12.0f}\n", example, medianRate(example, chunks, 1),
                   medianRate(example, chunks, cores));
        std::fflush(stdout);
    }
}
