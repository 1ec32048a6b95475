#include "tools/cli/commands.h"

int main(int argc, char** argv) {
    using namespace woglac::cli;
    constexpr const char* kDescription =
        "Generates voxel worlds from WOGLAC programs. Without a subcommand, it reads requests\n"
        "'getData X Y Z EXPORT TYPE' from stdin and writes the chunks to stdout.";
    const auto declare = [](Command& root) {
        declareServe(root);
        declareBuild(root);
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
    };
    run({"woglac", kDescription, declare}, argc, argv);
}
