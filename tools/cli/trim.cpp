#include "runtime/region/trim.h"

#include "compiler/driver/fingerprint.h"
#include "compiler/support/text.h"
#include "tools/cli/area_flags.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/store_flags.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

struct TrimFlags {
    std::string store;
    region::TrimOptions options;
    ExtentFlags extent;
    bool dropsStale = false;
    CommonFlags common;
};

std::string summaryOf(const region::TrimReport& done, const region::TrimOptions& options) {
    std::string text = fmt::format("{} {} of {}", options.isDryRun ? "would drop" : "dropped",
                                   counted(done.dropped, "chunk"), options.dimension);
    if (done.droppedEdits > 0)
        text += fmt::format(" ({} edited or imported)", done.droppedEdits);
    text += fmt::format(" and {} {}\n", options.isDryRun ? "keep" : "kept", done.kept);
    if (done.sparedEdits > 0)
        text += fmt::format("{} of those lie outside, but are edited or imported; --dropEdits drops them too\n",
                            done.sparedEdits);
    return text;
}

int trim(const TrimFlags& flags) {
    region::TrimOptions options = flags.options;
    if (const std::optional<Extent> extent = flags.extent.get(INT32_MIN, INT32_MAX)) {
        options.isInside = [extent](region::ChunkPos pos) {
            const Box chunk = chunkBox(Int3{pos.x, pos.y, pos.z} * kChunkSide);
            return extent->box.meets(chunk) && (!extent->disc || extent->disc->meets(chunk));
        };
    } else if (!flags.dropsStale) {
        throw UsageError(
            "say what to drop: all outside --from and --to, all outside --around and --radius, or --stale");
    }
    if (flags.dropsStale == flags.common.world.source.sourceFiles.empty())
        throw UsageError("--stale goes with the program that is current: its -f, --seed, block mapping and inputs");
    if (flags.dropsStale) {
        const World world(flags.common.world);
        if (!report(world))
            return 1;
        options.current = identityOf(world);
    }

    const auto store = region::Provider::open(flags.store, {.readOnly = options.isDryRun, .mustExist = true});
    if (const std::vector<std::string> all = store->dimensions();
        !all.empty() && std::ranges::count(all, options.dimension) == 0)
        throw std::runtime_error(
            fmt::format("{} has no dimension '{}', only {}", flags.store, options.dimension, fmt::join(all, ", ")));
    const region::TrimReport done = trimStore(*store, options);
    store->close();
    return conclude(done.damage, summaryOf(done, options));
}

} // namespace

void declareTrim(Command& store) {
    const auto flags = std::make_shared<TrimFlags>();
    Command command = store.subcommand("trim", "Drop the chunks that lie outside an area, or are stale");
    command.argument("DIR", "The store", takePath("DIR", flags->store));
    flags->extent.addTo(command, "all");
    command.flag("--stale", "Drop what a program other than that of -f has made", flags->dropsStale);
    command.flag("--dropEdits", "Also drop edited and imported chunks outside the area", flags->options.dropsEdits);
    command.flag("--dryRun", "Only count", flags->options.isDryRun);
    addDimensionFlag(command, "The dimension to trim (default overworld)", flags->options.dimension);
    flags->common.addSourceFlagsTo(command);
    command.action([flags] { return trim(*flags); });
}

} // namespace woglac::cli
