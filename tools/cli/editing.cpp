#include "compiler/support/platform.h"
#include "compiler/syntax/format.h"
#include "runtime/region/file_system.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/lsp/server.h"

namespace woglac::cli {
namespace {

constexpr std::string_view kStandardInput = "-";

/// It stops once there is more than a source may have.
std::string readStandardInput() {
    const platform::InputReader input;
    std::string text;
    std::vector<char> buffer(64 << 10);
    while (text.size() <= kMaxSourceMiB << 20) {
        const auto [bytes, error] = input.read(buffer);
        if (error != std::errc{})
            throw std::system_error(std::make_error_code(error), "cannot read stdin");
        if (bytes == 0)
            break;
        text.append(buffer.data(), bytes);
    }
    return text;
}

/// Gives the exit status.
int formatFile(const std::string& path, bool onlyChecks) {
    Diagnostics diagnostics;
    Files files({}, nullptr, diagnostics);
    if (path == kStandardInput)
        files.supply(path, readStandardInput());
    const LoadedFile* file = files.load(path, {}, kMaxSourceMiB);
    const std::optional<std::string> formatted =
        file ? syntax::format(*file->bytes, diagnostics.addFile(path, file->bytes), diagnostics) : std::nullopt;
    if (!report(diagnostics))
        return 1;
    const bool changes = formatted != *file->bytes;
    if (onlyChecks)
        return changes ? std::max(printResult(path + " is not formatted\n"), 1) : 0;
    if (path == kStandardInput)
        return printResult(*formatted);
    try {
        if (changes)
            replaceUsersFile(region::hostFileSystem(), path,
                             [&](region::File& out) { out.write(0, bytesOf(*formatted)); });
        return 0;
    } catch (const region::StoreError& error) {
        printError(error.what());
        return 1;
    }
}

} // namespace

void declareFormat(Command& root) {
    Command command = root.subcommand("fmt", "Format sources in place");
    struct Flags {
        std::vector<std::string> paths;
        bool onlyChecks = false;
    };
    const auto flags = std::make_shared<Flags>();
    command.argument(
        "FILE", "The sources; - goes from stdin to stdout",
        [=](const std::string& path) { flags->paths.push_back(path); }, Command::Count::OneOrMore);
    command.flag("--check", "Change nothing, and fail if any file would change", flags->onlyChecks);
    command.action([flags] {
        int status = 0;
        for (const std::string& path : flags->paths)
            status = std::max(status, formatFile(path, flags->onlyChecks));
        return status;
    });
}

void declareLsp(Command& root) {
    Command command = root.subcommand("lsp", "Serve an editor, by the Language Server Protocol");
    struct Flags {
        CommonFlags common;
        lsp::PictureStyle pictures = lsp::PictureStyle::Png;
        bool usesStdio = true;
    };
    const auto flags = std::make_shared<Flags>();
    constexpr std::array<Named<lsp::PictureStyle>, 3> kStyles{
        {{"png", lsp::PictureStyle::Png}, {"text", lsp::PictureStyle::Text}, {"none", lsp::PictureStyle::None}}};
    command.choice("--pictures", "How a hover shows a field (default png); a terminal needs text", kStyles,
                   [=](const Named<lsp::PictureStyle>& choice) { flags->pictures = choice.value; });
    command.flag("--stdio", "Use stdin and stdout, as it always does; some editors pass this", flags->usesStdio);
    flags->common.addSourceFlagsTo(command);
    command.action([flags] { return lsp::serve(flags->common.world, flags->pictures) ? 0 : 1; });
}

} // namespace woglac::cli
