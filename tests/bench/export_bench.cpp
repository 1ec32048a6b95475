// Times `woglac export` in each format, as a whole process, and shows its memory over ten times the area.
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <fmt/format.h>

#include <chrono>

namespace woglac::test {
namespace {

constexpr int kLayers = 16;

/// The area is a square of chunk columns.
void report(const std::string& format, int columns, int threads) {
    const TempFolder folder;
    const std::vector<std::string> command =
        woglacCommand({"export", "-f", examplePath("continents"), "--codeCache", "off", "-t", std::to_string(threads),
                       "--format", format, "-o", "out", "--from", "0,0,0", "--to",
                       fmt::format("{0},{0},{1}", 16 * columns - 1, 16 * kLayers - 1)});
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = Process(command, folder.path()).wait();
    if (outcome.status != 0)
        throw std::runtime_error(outcome.err);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const int chunks = columns * columns * kLayers;
    fmt::print("{:<8}{:>9}{:>9}{:>18.0f}{:>6} MiB\n", format, chunks, threads, chunks / time.count(),
               outcome.peakKib / 1024);
}

} // namespace
} // namespace woglac::test

int main() {
    using woglac::test::report;
    fmt::print("{:<8}{:>9}{:>9}{:>18}{:>10}\n", "export", "chunks", "threads", "chunks a second", "peak");
    // The large areas of the last two are near their formats' limits.
    for (const auto& [format, small, large] :
         {std::tuple("luanti", 64, 203), {"anvil", 64, 203}, {"schem", 40, 127}, {"vox", 13, 41}}) {
        report(format, small, 1);
        report(format, small, 2);
        report(format, large, 2);
    }
}
