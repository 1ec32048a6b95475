#include "compiler/assets/files.h"
#include "compiler/driver/fingerprint.h"
#include "compiler/support/table.h"
#include "compiler/support/text.h"
#include "runtime/region/file_system.h"
#include "runtime/region/pile/transfer.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/store_flags.h"
#include "tools/cli/store_info.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

namespace pile = region::pile;
using region::Provider;

/// Above this, a Pile export is written as it is made instead of being held in memory.
constexpr std::size_t kMostBufferedRegions = 16;

/// Those of all the subcommands, of which one runs.
struct Flags {
    std::string store;
    std::vector<std::string> inputs;
    region::CompressionLevel level = region::CompressionLevel::Default;
    bool json = false;

    std::string file, namesFile, dimension;
    std::string exportName = region::LayerName().exportName;
    std::optional<pile::Layout> layout;
    std::optional<pile::SectionRange> sections;
    bool streaming = false;
};

std::unique_ptr<Provider> openToRead(const Flags& flags) {
    return Provider::open(flags.store, {.readOnly = true, .mustExist = true});
}

std::unique_ptr<Provider> openToWrite(const Flags& flags, bool mustExist = false) {
    return Provider::open(flags.store, {.level = flags.level, .mustExist = mustExist});
}

int info(const Flags& flags) {
    const region::StoreInfo found = describeStore(*openToRead(flags));
    return conclude(found.damage, flags.json ? toJson(found) : toText(found));
}

int verify(const Flags& flags) {
    const auto [regions, chunks, damage] = verifyStore(*openToRead(flags));
    std::string text;
    for (const region::Damage& each : damage)
        text += fmt::format("damaged: {}\n", each.error.what());
    text += fmt::format("checked {} in {}\n", counted(chunks, "chunk"), counted(regions, "region"));
    if (printResult(text) == 0 && damage.empty())
        return 0;
    if (!damage.empty())
        printError(fmt::format("{} is damaged in {}", flags.store, counted(damage.size(), "place")));
    return 1;
}

int compact(const Flags& flags) {
    const auto store = openToWrite(flags, true);
    const u64 before = describeStore(*store).fileBytes;
    store->compact();
    const u64 after = describeStore(*store).fileBytes;
    store->close();
    return printResult(fmt::format("compacted from {} to {} bytes\n", before, after));
}

int merge(const Flags& flags) {
    for (const std::string& input : flags.inputs) {
        if (std::error_code absent; std::filesystem::equivalent(input, flags.store, absent))
            throw UsageError(fmt::format("{} cannot be merged into itself", input));
        Provider::open(input, {.readOnly = true, .mustExist = true});
    }
    const auto store = openToWrite(flags);
    const region::MergeReport merged = mergeStores(*store, flags.inputs);
    store->close();
    for (const std::string& conflict : merged.conflicts)
        printWarning(conflict);
    if (merged.conflictingChunks > 0)
        printWarning(fmt::format("the stores disagree on {}; the first to have a chunk wins",
                                 counted(merged.conflictingChunks, "chunk")));
    const std::string overruled =
        merged.overruledChunks > 0 ? fmt::format("; {} gave way to edits", merged.overruledChunks) : "";
    return conclude(merged.damage, fmt::format("copied {} and skipped {}{}\n", counted(merged.copiedChunks, "chunk"),
                                               merged.identicalChunks + merged.conflictingChunks, overruled));
}

Bytes readWhole(const std::string& path) {
    std::optional<Bytes> bytes = region::readFile(region::hostFileSystem(), path);
    if (!bytes)
        throw std::runtime_error(path + ": there is no such file");
    return std::move(*bytes);
}

PairFile namesOf(const Flags& flags, Diagnostics& diagnostics) {
    if (flags.namesFile.empty())
        return {};
    Files files({}, nullptr, diagnostics);
    const LoadedFile* file = files.load(flags.namesFile, {}, kMaxPairFileMiB);
    return file != nullptr ? PairFile(PairFile::kNames, file->path, file->bytes, diagnostics) : PairFile();
}

void listGuesses(const std::map<std::string, std::string>& guesses) {
    std::vector<Row> rows;
    rows.reserve(guesses.size());
    for (const auto& [uid, name] : guesses)
        rows.push_back({uid, name});
    if (!rows.empty())
        printWarning("these names were guessed, and Dragonfly takes air for any that lacks one of its properties; "
                     "correct them in a file for --names:\n" +
                     std::string(trimmed(tabulate(rows, "<<"))));
}

/// Pile names its files after their dimensions.
region::LayerName layerOf(const Flags& flags) {
    if (!flags.dimension.empty())
        return {flags.dimension, flags.exportName};
    const std::string stem = std::filesystem::path(flags.file).stem();
    return {stem == "nether" || stem == "end" ? stem : std::string(region::kDefaultDimension), flags.exportName};
}

int importPile(const Flags& flags) {
    const Bytes file = readWhole(flags.file);
    Diagnostics diagnostics;
    const pile::ImportOptions options{layerOf(flags), flags.layout, pile::NameTable(namesOf(flags, diagnostics))};
    if (!report(diagnostics))
        return 1;
    pile::Import sound(file, flags.file, fingerprintOf(file), options);
    const auto store = openToWrite(flags);
    const pile::ImportReport done = std::move(sound).into(*store);
    store->close();
    return printResult(fmt::format("imported {} in {} into {}, as version {}{}\n", counted(done.chunks, "chunk"),
                                   counted(done.columns, "column"), options.layer.dimension, done.version,
                                   done.tookSettings ? ", and the settings" : ""));
}

int exportPile(const Flags& flags) {
    const region::LayerName layer = layerOf(flags);
    const auto store = openToRead(flags);
    const std::size_t regions = store->regions(store->layer(layer)).size();
    // A slip in a name must not replace a good file with an empty one. An imported world may really be empty.
    if (regions == 0 && (layer.exportName != region::LayerName().exportName || !store->extras(layer.dimension)))
        throw std::runtime_error(fmt::format("{} has no Block export '{}' in the dimension '{}'", flags.store,
                                             layer.exportName, layer.dimension));
    const pile::EncodeOptions encoding{flags.layout.value_or(pile::Layout::Current), flags.level,
                                       flags.streaming || regions > kMostBufferedRegions};
    Diagnostics diagnostics;
    const PairFile names = namesOf(flags, diagnostics);
    if (diagnostics.hasErrors()) {
        report(diagnostics);
        return 1;
    }
    const pile::ExportReport done =
        pile::exportFile(*store, flags.file, {layer, encoding, flags.sections, pile::NameTable(names)});
    names.warnOfMisspellings(done.uids, diagnostics);
    report(diagnostics);
    listGuesses(done.guesses);
    return printResult(fmt::format("exported {} in {} of {}{}\n", counted(done.chunks, "chunk"),
                                   counted(done.columns, "column"), layer.dimension,
                                   done.clippedChunks > 0 ? fmt::format(", and left out {}", done.clippedChunks) : ""));
}

pile::SectionRange parseSections(std::string_view text) {
    const std::vector<std::string_view> items = splitAtCommas(text);
    const std::optional<i32> lowest = parseWhole<i32>(items.front());
    const std::optional<i32> highest = parseWhole<i32>(items.back());
    if (items.size() != 2 || !lowest || !highest || *lowest > *highest || *highest == INT32_MAX)
        throw UsageError(fmt::format("--sections: {:?} is not LOWEST,HIGHEST in chunks", text));
    return {*lowest, *highest + 1};
}

void addPileFlags(Command& command, Flags& flags, std::string layoutDescription) {
    using Layout = Named<pile::Layout>;
    command.argument("FILE", "The .pile file", takePath("FILE", flags.file));
    addDimensionFlag(command, "The dimension (default overworld, unless FILE is nether.pile or end.pile)",
                     flags.dimension);
    command.option("--export", "NAME", "The Block export (default resultBlock)",
                   [&flags](const std::string& name) { flags.exportName = name; });
    command.option("--names", "FILE", "Pairs of a UID and a Minecraft name, one a line",
                   takePath("--names", flags.namesFile));
    command.choice("--layout", std::move(layoutDescription),
                   std::array<Layout, 2>{{{"current", pile::Layout::Current}, {"legacy", pile::Layout::Legacy}}},
                   [&flags](const Layout& choice) { flags.layout = choice.value; });
    addCompressionFlag(command, flags.level);
}

} // namespace

void declareStore(Command& root) {
    const auto flags = std::make_shared<Flags>();
    Command store = root.subcommand("store", "Inspect, maintain, merge and convert stores");
    const auto declare = [&](std::string name, std::string description, int (*run)(const Flags&),
                             const char* first = "DIR") {
        Command command = store.subcommand(std::move(name), std::move(description));
        command.argument(first, "The store", takePath(first, flags->store));
        command.action([flags, run] {
            try {
                return run(*flags);
            } catch (const std::bad_alloc&) {
                throw std::runtime_error("out of memory");
            }
        });
        return command;
    };

    declare("info", "Show what a store holds", info).flag("--json", "Print JSON", flags->json);
    declare("verify", "Read every chunk, and name those that are damaged", verify);
    Command compacting = declare("compact", "Rewrite every region without gaps", compact);
    addCompressionFlag(compacting, flags->level);

    declareTrim(store);

    Command merging = declare("merge", "Copy other stores into one", merge, "OUT");
    merging.argument(
        "IN", "The stores to copy; in a conflict, an edit wins, and then OUT or the first",
        [flags](const std::string& path) { takePath("IN", flags->inputs.emplace_back())(path); },
        Command::Count::OneOrMore);
    addCompressionFlag(merging, flags->level);

    Command importing = declare("import-pile", "Add a Pile file's world to a store", importPile);
    addPileFlags(importing, *flags, "The file's layout (default: whichever fits)");

    Command exporting = declare("export-pile", "Write a dimension as a Pile file", exportPile);
    addPileFlags(exporting, *flags, "The file's layout (default current)");
    exporting.option("--sections", "LOWEST,HIGHEST", "The range of heights to clip to, in chunks",
                     [flags](const std::string& text) { flags->sections = parseSections(text); });
    exporting.flag("--streaming", "Write as it goes, as is always done for a large world", flags->streaming);
}

} // namespace woglac::cli
