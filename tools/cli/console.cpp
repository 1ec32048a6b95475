#include "tools/cli/console.h"

#include "tools/world/world.h"

#include <fmt/format.h>

#include <cstdio>

namespace woglac::cli {

void printLine(std::string_view line) {
    const std::string whole = fmt::format("{}\n", line);
    std::fwrite(whole.data(), 1, whole.size(), stderr);
}

void printError(std::string_view message) { printLine(fmt::format("woglac: error: {}", message)); }

void printWarning(std::string_view message) { printLine(fmt::format("woglac: warning: {}", message)); }

int printResult(std::string_view text) {
    if ((std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) || errno == EPIPE)
        return 0;
    printError(fmt::format("cannot write the result: {}", std::generic_category().message(errno)));
    return 1;
}

bool report(const World& world) {
    const std::string text = world.diagnostics().toString();
    std::fwrite(text.data(), 1, text.size(), stderr);
    return world.isValid();
}

} // namespace woglac::cli
