#include "compiler/support/platform.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"

#include <cstdio>
#include <cstdlib>

namespace {

int run(int argc, char** argv) {
    using namespace woglac::cli;
    constexpr const char* kDescription =
        "Generates voxel worlds from WOGLAC programs. Without a subcommand, it reads requests\n"
        "'getData X Y Z EXPORT TYPE' from stdin and writes the chunks to stdout.";
    woglac::platform::prepareStandardStreams();
    try {
        return runCommandLine(argc, argv, kDescription, [](Command& root) {
            declareServe(root);
            declarePregen(root);
            declareStore(root);
            declareExport(root);
#ifdef WOGLAC_VIEWER
            declareView(root);
#endif
            declareRender(root);
            declareProbe(root);
            declareLocate(root);
            declareStats(root);
            declareCheck(root);
            declareExplain(root);
            declareVox(root);
            declareFormat(root);
            declareLsp(root);
        });
    } catch (const std::bad_alloc&) {
        printError("out of memory");
        return 1;
    } catch (const std::exception& error) {
        printError(error.what());
        return 1;
    }
}

} // namespace

int main(int argc, char** argv) {
    const int status = run(argc, argv);
    std::fflush(nullptr);
    // The server leaves its compiler's thread running, which must not see LLVM's globals destroyed.
    std::_Exit(status);
}
