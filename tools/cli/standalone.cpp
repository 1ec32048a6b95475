// A server for one built world, with no compiler in it.

#include "tools/cli/console.h"
#include "tools/cli/name_lists.h"
#include "tools/cli/serving.h"
#include "tools/cli/woglac_server.h"
#include "tools/world/built_world.h"

namespace woglac::cli {
namespace {

struct StandaloneFlags {
    ServeFlags serve;
    NameLists names;
    bool functions = false;
};

int act(const ir::Built& built, const StandaloneFlags& flags) {
    const CommonFlags& common = flags.serve.common;
    if (flags.functions)
        throw UsageError("--functionList needs the compiler, woglac");
    if (flags.names.exports && flags.names.blocks)
        throw UsageError("give only one of --exportList and --blockList");
    if (flags.names.exports || flags.names.blocks) {
        const BuiltWorld world(built, common.withAutoMapping());
        return report(world) ? printResult(flags.names.listOf(world)) : 1;
    }
    common.chooseCpu();
    checkStoreFlags(flags.serve.store);
    BuiltWorld world(built, common.world);
    return serve(world, flags.serve);
}

} // namespace
} // namespace woglac::cli

int woglac_serve(const woglac_built* built, int argc, char** argv) {
    using namespace woglac::cli;
    constexpr const char* kDescription =
        "Serves one voxel world that Woglac has built. It reads requests 'getData X Y Z EXPORT TYPE'\n"
        "from stdin and writes the chunks to stdout. Flags about sources and compiling have no effect.";
    StandaloneFlags flags;
    const auto declare = [&](Command& root) {
        flags.serve.addTo(root);
        flags.names.addTo(root);
        // Without a heading, the help leaves it out.
        root.heading("");
        root.flag("--functionList", "", flags.functions);
        root.action([&] { return act(*reinterpret_cast<const woglac::ir::Built*>(built), flags); });
    };
    const std::string_view path = argc > 0 ? argv[0] : "world";
    run({std::string(path.substr(path.find_last_of("/\\") + 1)), kDescription, declare, false}, argc, argv);
}
