#include "tools/cli/console.h"

#include "compiler/support/platform.h"
#include "tools/world/servable.h"

#include <fmt/format.h>

#include <cstdio>

namespace woglac::cli {

void printLine(std::string_view line) {
    const std::string whole = fmt::format("{}\n", line);
    std::fwrite(whole.data(), 1, whole.size(), stderr);
}

void printError(std::string_view message) { printLine(fmt::format("woglac: error: {}", message)); }

void printWarning(std::string_view message) { printLine(fmt::format("woglac: warning: {}", message)); }

void showProgress(std::string_view text) {
    static const bool isTerminal = platform::isTerminal(platform::Stream::Errors);
    if (isTerminal)
        std::fputs(fmt::format("\x1b[K{}\r", text).c_str(), stderr);
}

std::function<void(std::string_view)> aboveProgress(void (*print)(std::string_view)) {
    return [print](std::string_view line) {
        showProgress("");
        print(line);
    };
}

int printResult(std::string_view text) {
    platform::Piece whole{reinterpret_cast<const std::byte*>(text.data()), text.size()};
    std::span rest(&whole, text.empty() ? 0 : 1);
    std::errc error{};
    while (!rest.empty() && error == std::errc{})
        error = platform::writeSome(platform::Stream::Output, rest, platform::Transfer::Copy);
    if (error == std::errc{} || error == std::errc::broken_pipe)
        return 0;
    printError(fmt::format("cannot write the result: {}", std::make_error_code(error).message()));
    return 1;
}

bool report(const Diagnostics& diagnostics) {
    const std::string text = diagnostics.toString();
    std::fwrite(text.data(), 1, text.size(), stderr);
    return !diagnostics.hasErrors();
}

bool report(const Servable& world) { return report(world.diagnostics()); }

} // namespace woglac::cli
