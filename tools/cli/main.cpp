#include "tools/cli/commands.h"
#include "tools/cli/console.h"

#include <csignal>

int main(int argc, char** argv) {
    using namespace woglac::cli;
    constexpr const char* kDescription =
        "Generates voxel worlds from WOGLAC programs. Without a subcommand, it reads requests\n"
        "'getData X Y Z EXPORT TYPE' from stdin and writes the chunks to stdout.";
    // A reader that goes away shows as a failed write, which each command handles.
    std::signal(SIGPIPE, SIG_IGN);
    // Likewise a file that outgrows the process's limit.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return runCommandLine(argc, argv, kDescription, [](Command& root) {
            declareServe(root);
            declarePregen(root);
            declareStore(root);
            declareRender(root);
            declareProbe(root);
            declareCheck(root);
            declareExplain(root);
        });
    } catch (const std::exception& error) {
        printError(error.what());
        return 1;
    }
}
