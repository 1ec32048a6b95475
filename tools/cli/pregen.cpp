#include "compiler/driver/fingerprint.h"
#include "compiler/support/text.h"
#include "runtime/world/pregenerate.h"
#include "tools/cli/area_flags.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/progress.h"
#include "tools/cli/store_flags.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

constexpr i32 kDefaultLowest = -64, kDefaultHighest = 319;

struct PregenFlags {
    CommonFlags common;
    StoreOptions store;
    ExtentFlags extent;
    std::set<std::string> exports;
    Shard shard;
};

Shard parseShard(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::optional<u32> index = parseWhole<u32>(text.substr(0, slash));
    const std::optional<u32> count = parseWhole<u32>(text.substr(slash + 1));
    if (slash == std::string_view::npos || !index || !count || *index >= *count)
        throw UsageError(fmt::format("--shard: {:?} is not I/N with I from 0 to N - 1", text));
    return {*index, *count};
}

std::vector<passes::Wanted> chooseExports(const World& world, const std::set<std::string>& names) {
    const std::vector<passes::Wanted> all = world.exports();
    std::vector<passes::Wanted> wanted;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(all, name, &passes::Wanted::name);
        if (found == all.end())
            throw UsageError(
                fmt::format("the program does not export {:?}; --export takes a name from --exportList", name));
        wanted.push_back(*found);
    }
    return wanted;
}

PregenArea areaOf(const PregenFlags& flags) {
    const std::optional<Extent> extent = flags.extent.get(kDefaultLowest, kDefaultHighest);
    if (!extent)
        throw UsageError("name an area, with --from and --to or with --around and --radius");
    if (extent->disc)
        return ChunkDisc(*extent->disc, extent->box, flags.shard);
    return ChunkSet(extent->box.low, extent->box.high, flags.shard);
}

int pregen(PregenFlags flags) {
    const Clock::time_point start = Clock::now();
    flags.common.check();
    const PregenArea chunks = areaOf(flags);
    // The rim of a growing disc passes through many regions at once.
    if (std::holds_alternative<ChunkDisc>(chunks))
        flags.store.maxOpenRegions = StoreOptions().maxOpenRegions;
    if (flags.exports.empty())
        flags.exports = {"resultBlock"};
    ProgressLine line;
    flags.common.world.engine.warn = aboveProgress(printLine);
    flags.store.onWarning = aboveProgress(printWarning);
    flags.store.onFailure = aboveProgress(printError);

    World world(flags.common.world);
    const auto engine = world.isValid() ? world.start(chooseExports(world, flags.exports)) : nullptr;
    if (!report(world))
        return 1;
    for (const ir::Output& output : engine->plan().outputs)
        if (recordBytes(output.type) == 0)
            throw UsageError(
                fmt::format("--export: '{}' is a {}, which cannot be stored", output.name, nameOf(output.type)));
    if (!world.blocks().added.empty())
        printLine("woglac: added to the block mapping: " + toString(world.blocks().added));

    catchStopSignals();
    StoredWorld store(identityOf(world), engine->plan().outputs, flags.store);
    const auto onProgress = [&](const PregenProgress& now) {
        // Skipping costs next to nothing, so the rate is that of generating.
        line.show(now.done(), now.generated, now.total);
        return stopSignal() == 0;
    };
    const PregenProgress progress = pregenerate(*engine, store, chunks, {flags.common.threads, onProgress});
    showProgress("");
    engine->warnings().summarise();
    store.close();
    if (store.hasFailed()) {
        printError("stopped because the disk failed; what was saved is kept, and the same command goes on from there");
        return 1;
    }

    const int status =
        printResult(fmt::format("generated {} and skipped {} in {:.1f} s\n", counted(progress.generated, "chunk"),
                                progress.skipped, secondsSince(start)));
    if (progress.failed > 0)
        printError(fmt::format("{} in damaged regions could not be stored", counted(progress.failed, "chunk")));
    if (progress.done() < progress.total) {
        printLine(fmt::format("woglac: interrupted with {} to go; the same command goes on from there",
                              counted(progress.total - progress.done(), "chunk")));
        return 128 + stopSignal();
    }
    return progress.failed > 0 ? 1 : status;
}

} // namespace

void declarePregen(Command& root) {
    const auto flags = std::make_shared<PregenFlags>();
    prepareForOnePass(flags->common.world, flags->store);
    Command command = root.subcommand("pregen", "Generate an area into a store, skipping what is there");
    flags->extent.addTo(command, fmt::format("{},{}", kDefaultLowest, kDefaultHighest));
    command.option("--export", "NAME", "What to store; repeatable (default resultBlock)",
                   [flags](const std::string& name) { flags->exports.insert(name); });
    command.option("--shard", "I/N", "Do only share I of N, counted from 0, in whole regions",
                   [flags](const std::string& text) { flags->shard = parseShard(text); });
    addStoreFlags(command, flags->store, true);
    flags->common.addTo(command);
    command.action([flags] { return pregen(*flags); });
}

} // namespace woglac::cli
