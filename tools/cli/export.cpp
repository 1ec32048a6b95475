#include "tools/export/export.h"

#include "compiler/support/text.h"
#include "runtime/world/sampling.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/progress.h"
#include "tools/cli/store_flags.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

using exporting::Format;

struct ExportFlags {
    CommonFlags common;
    exporting::Request request;
    std::optional<Format> format;
    Int3 from{}, to{};
};

i32 parseLift(std::string_view text) {
    const std::optional<i32> lift = parseWhole<i32>(text);
    if (!lift || *lift % kChunkSide != 0)
        throw UsageError(fmt::format("--lift: {:?} is not a multiple of {}", text, kChunkSide));
    return *lift;
}

exporting::Request requestOf(const ExportFlags& flags) {
    if (!flags.format)
        throw UsageError("--format is required");
    exporting::Request request = flags.request;
    request.format = *flags.format;
    request.source = {.area = Box::spanning(flags.from, flags.to), .threads = flags.common.threads};
    request.store.onWarning = aboveProgress(printWarning);
    request.store.onFailure = aboveProgress(printError);

    const auto onlyFor = [](bool isWrong, std::string_view flag, std::string_view formats) {
        if (isWrong)
            throw UsageError(fmt::format("{} is only for --format {}", flag, formats));
    };
    const Format format = request.format;
    onlyFor(request.names && format == Format::Vox, "--names", "luanti, anvil and schem");
    onlyFor(request.palette && format != Format::Vox, "--palette", "vox");
    onlyFor(request.biomes && format != Format::Anvil, "--biomes", "anvil");
    onlyFor(request.lift && format != Format::Luanti && format != Format::Anvil, "--lift", "luanti and anvil");
    return request;
}

int printOutcome(const exporting::Request& request, const exporting::Outcome& outcome, u64 chunks, double seconds) {
    if (!outcome.doubts.empty())
        printWarning(fmt::format(
            "these names are not the game's own; to change or confirm one, put its line in a file for --names:\n{}",
            outcome.doubts.substr(0, outcome.doubts.size() - 1)));
    // After a component, this is a comment, so that all the output can be saved as a source.
    std::string text = fmt::format("{}exported {} to {:?} in {:.1f} s\n", outcome.component.empty() ? "" : "// ",
                                   counted(chunks, "chunk"), request.target, seconds);
    if (outcome.lift != 0)
        text += fmt::format("the game's Y is z {} {}\n", outcome.lift < 0 ? '-' : '+', std::abs(i64{outcome.lift}));
    if (outcome.spawn)
        text += fmt::format("players start at {}\n", fmt::join(*outcome.spawn, ","));
    return printResult(text + outcome.component);
}

int runExport(ExportFlags flags) {
    const Clock::time_point start = Clock::now();
    flags.common.check();
    checkStoreFlags(flags.request.store);
    exporting::Request request = requestOf(flags);
    exporting::check(request);

    const ChunkGrid grid(request.source.area);
    const u64 chunks = grid.columnCount() * grid.counts[2];
    ProgressLine line;
    request.source.isInterrupted = [] { return stopSignal() != 0; };
    request.source.onProgress = [&](double share) {
        const auto done = static_cast<u64>(share * static_cast<double>(chunks));
        line.show(done, done, chunks);
    };
    flags.common.world.engine.warn = aboveProgress(printLine);

    World world(flags.common.withAutoMapping());
    catchStopSignals();
    Diagnostics tables;
    std::optional<exporting::Outcome> outcome;
    try {
        outcome = world.isValid() ? exporting::run(world, request, tables) : std::nullopt;
    } catch (const exporting::Interrupted&) {
        aboveProgress(printLine)("woglac: interrupted; nothing was exported");
        return 128 + stopSignal();
    } catch (const std::runtime_error& error) {
        aboveProgress(printError)(error.what());
        return 1;
    }
    showProgress("");
    report(world);
    report(tables);
    return outcome ? printOutcome(request, *outcome, chunks, secondsSince(start)) : 1;
}

} // namespace

void declareExport(Command& root) {
    const auto flags = std::make_shared<ExportFlags>();
    exporting::Request& request = flags->request;
    const auto keep = [](std::optional<std::string>& value) {
        return [&value](const std::string& text) { value = text; };
    };
    prepareForOnePass(flags->common.world, request.store);
    Command command = root.subcommand("export", "Write an area as a world or a piece for a game or an editor");
    command.choice(
        "--format", "A Luanti world, a Minecraft save, a WorldEdit schematic or a MagicaVoxel model",
        std::array<Named<Format>, 4>{
            {{"luanti", Format::Luanti}, {"anvil", Format::Anvil}, {"schem", Format::Schematic}, {"vox", Format::Vox}}},
        [&format = flags->format](const Named<Format>& choice) { format = choice.value; });
    command.option(
        "--from", "X,Y,Z", "A corner of the area, in blocks",
        [&from = flags->from](const std::string& text) { from = parsePosition("--from", text); }, true);
    command.option(
        "--to", "X,Y,Z", "The opposite corner, which is included too",
        [&to = flags->to](const std::string& text) { to = parsePosition("--to", text); }, true);
    command.option("-o,--output", "PATH", "The folder or the file to make", takePath("--output", request.target), true);
    command.flag("--overwrite", "Replace the world or the file that is there", request.overwrites);
    command.option("--export", "NAME", "The export of blocks (default resultBlock)", keep(request.blocks));
    command.option("--names", "FILE", "Lines such as 'block.rock default:stone', which override the guessed names",
                   keep(request.names));
    command.option("--palette", "FILE", "Lines such as 'block.stone #808080', for the colours of a .vox file",
                   keep(request.palette));
    command.option("--biomes", "PATH", "Minecraft's biomes: 'biome', or a Block or Float variable (default: plains)",
                   keep(request.biomes));
    command.option("--lift", "N", "What to add to z for the game's Y, a multiple of 16 (default: 0, or what fits)",
                   [&request](const std::string& text) { request.lift = parseLift(text); });
    addStoreFlags(command, request.store, false);
    command.flag("--readOnly", "Read from the store, but keep nothing new", request.store.readOnly);
    flags->common.addTo(command);
    command.action([flags] { return runExport(*flags); });
}

} // namespace woglac::cli
