// Times the language server's diagnostics on `examples/overworld/`, beside `woglac check`.
#include "tests/editor/editor.h"
#include "tests/support/cases.h"

#include <fmt/format.h>

#include <chrono>

namespace woglac::test {
namespace {

constexpr int kRuns = 21;

double medianMilliseconds(const std::function<void(int)>& job) {
    std::vector<double> times;
    for (int run = 0; run < kRuns; ++run) {
        const auto start = std::chrono::steady_clock::now();
        job(run);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[kRuns / 2];
}

void report() {
    const std::filesystem::path folder = sourceFolder() / "examples/overworld";
    const std::string name = "terrain.woglac", text = readFile(folder / name);
    const double check = medianMilliseconds([&](int) {
        if (runWoglac({"check", "-f", "overworld.woglac"}, "", folder).status != 0)
            throw std::runtime_error("the example has errors");
    });
    const auto show = [&](std::string_view what, double time) {
        fmt::print("{:<34}{:>7.1f} ms{:>7.2f}x\n", what, time, time / check);
    };
    show("woglac check", check);
    show("from the server's start", medianMilliseconds([&](int) {
             Editor fresh(folder);
             fresh.type(name, text);
             fresh.awaitDiagnostics(name);
         }));

    Editor editor(folder);
    const auto afterTyping = [&](const std::string& more) {
        return medianMilliseconds([&](int run) {
            editor.type(name, fmt::format("{}Float _more = {}{}", text, run, more));
            editor.awaitDiagnostics(name);
        });
    };
    show("after a key that leaves no error", afterTyping(";"));
    show("after a key that leaves one", afterTyping(" +"));
}

} // namespace
} // namespace woglac::test

int main() { woglac::test::report(); }
