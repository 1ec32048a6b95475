#include "runtime/engine/worker.h"
#include "runtime/protocol/server.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"

namespace woglac::cli {
namespace {

class Generator final : public protocol::ChunkSource {
public:
    explicit Generator(engine::Engine& engine) : worker_(engine) {}

    std::optional<u16> produce(const ir::Output& output, Int3 origin, std::byte* payload) override {
        return worker_.generateUnlessUniform(output, origin, payload);
    }

private:
    engine::Worker worker_;
};

struct ServeFlags {
    CommonFlags common;
    Listings listings;
    bool errorReplies = false;
};

int serve(const ServeFlags& flags) {
    const CommonFlags& common = flags.common;
    common.check();
    World world(common.world);
    // The process is about to end when this returns, and freeing the caches would only keep the client waiting.
    static engine::Engine* engine = nullptr;
    engine = world.isValid() ? world.start(world.exports()).release() : nullptr;
    if (!report(world))
        return 1;
    if (!world.addedMapping().empty())
        printLine("woglac: added to the block mapping: " + toString(world.addedMapping()));

    const bool wentWell =
        protocol::serve(engine->plan().outputs, {.threads = common.threads,
                                                 .errorReplies = flags.errorReplies,
                                                 .splices = common.world.switches.splice,
                                                 .makeSource = [] { return std::make_unique<Generator>(*engine); },
                                                 .complain = printError});
    engine->warnings().summarise();
    return wentWell ? 0 : 1;
}

} // namespace

void declareServe(Command& root) {
    const auto flags = std::make_shared<ServeFlags>();
    flags->common.addTo(root);
    root.flag("--errorReplies", "Also answer a bad request with 'error LINE MESSAGE'", flags->errorReplies);
    flags->listings.addTo(root);
    root.action([flags] {
        const std::optional<int> listed = flags->listings.print(flags->common);
        return listed ? *listed : serve(*flags);
    });
}

} // namespace woglac::cli
