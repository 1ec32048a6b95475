#include "compiler/support/platform_tools.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/view/server.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

/// The page asks for each tile once, and there are up to three worlds.
constexpr std::size_t kCacheBytes = std::size_t{64} << 20;

struct ViewFlags {
    CommonFlags common;
    std::optional<std::string> palette;
    std::optional<int> port;
    bool opensNoBrowser = false;
};

[[noreturn]] int runView(const ViewFlags& flags) {
    flags.common.check();
    view::Studio studio({flags.common.withAutoMapping(), flags.palette, flags.common.threads});
    // Errors do not end the command: the page shows them, and then the world once they are fixed.
    std::fputs(studio.statusOf({}).messages.c_str(), stderr);
    view::serve(studio, flags.port, [&](const std::string& url) {
        printResult(url + '\n');
        printLine("Save a file to see the change there. Ctrl+C stops the server.");
        if (const std::errc error = flags.opensNoBrowser ? std::errc{} : platform::openInBrowser(url);
            error != std::errc{})
            printWarning(fmt::format("cannot start xdg-open: {}; open the address in a browser yourself",
                                     std::make_error_code(error).message()));
    });
}

} // namespace

void declareView(Command& root) {
    Command command = root.subcommand("view", "Walk in the world in a browser, and see each change as it is saved");
    const auto flags = std::make_shared<ViewFlags>();
    flags->common.world.engine.cacheBytes = kCacheBytes;
    flags->common.addTo(command);
    command.option("--port", "N", "The port on 127.0.0.1; 0 picks a free one (default: 7316 if that is free)",
                   [=](const std::string& text) { flags->port = parseCount("--port", text, 0, 65535); });
    command.flag("--noBrowser", "Only print the address", flags->opensNoBrowser);
    command.option("--palette", "FILE", "Lines such as 'block.stone #808080', which override the guessed colours",
                   [=](const std::string& path) { flags->palette = path; });
    command.action([flags] { return runView(*flags); });
}

} // namespace woglac::cli
