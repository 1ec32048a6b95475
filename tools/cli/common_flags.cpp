#include "tools/cli/common_flags.h"

#include "compiler/support/platform.h"
#include "compiler/support/text.h"
#include "tools/cli/console.h"
#include "tools/world/choices.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

constexpr unsigned kMostThreads = 1024;

Setting parseSetting(const std::string& text) {
    if (const std::optional<Setting> setting = settingOf(text))
        return *setting;
    throw UsageError(fmt::format("--set: {:?} is not NAME=VALUE", text));
}

/// Each worker reserves stacks and a heap of its own. Half of the addresses are left for all else.
unsigned affordable(unsigned threads) {
    constexpr u64 kReservedByWorker = u64{128} << 20;
    return std::clamp<u64>(platform::addressSpace() / 2 / kReservedByWorker, 1, threads);
}

unsigned parseThreads(const std::string& text) {
    const std::optional<unsigned> count = parseWhole<unsigned>(text);
    if (!count || *count > kMostThreads)
        throw UsageError(fmt::format("--threadCount: {:?} is not a number of threads up to {}", text, kMostThreads));
    return affordable(*count == 0 ? platform::usableCores() : *count);
}

std::size_t parseCacheSize(const std::string& text) {
    const std::optional<u32> mebibytes = parseWhole<u32>(text);
    if (!mebibytes)
        throw UsageError(fmt::format("--cacheSize: {:?} is not a whole number of MiB", text));
    return std::size_t{*mebibytes} << 20;
}

} // namespace

void CommonFlags::addProgramFlagsTo(Command& command) {
    command.heading("The world");
    command.option("-f,--sourceFile", "FILE", "A source file; repeatable",
                   [this](const std::string& file) { world.source.sourceFiles.push_back(file); });
    command.option("-d,--lookupDirectory", "DIR", "Where to look for sources and .vox files; repeatable",
                   [this](const std::string& folder) { world.source.lookupDirectories.push_back(folder); });
    command.option("--set", "NAME=VALUE", "Set an input of the program; repeatable",
                   [this](const std::string& text) { world.source.settings.push_back(parseSetting(text)); });
}

void CommonFlags::addSourceFlagsTo(Command& command) {
    addProgramFlagsTo(command);
    command.option("-s,--seed", "N", "The world seed (default 0)", [this](const std::string& text) {
        world.seed = parseSeed("--seed", text);
        hasSeedNumber_ = true;
    });
    command.option("--seedText", "TEXT", "Any text as the seed; a number is itself", [this](const std::string& text) {
        if (hasSeedNumber_)
            throw UsageError("give either --seed or --seedText");
        world.seed = seedFromText(text);
    });
    command.option("-m,--blockMapping", "UID=ID,...", "Block IDs, as in block.dirt=10,block.stone=11; repeatable",
                   [this](const std::string& items) { world.blockMappings.push_back(items); });
    command.flag("--autoMapping", "Give unmapped blocks free IDs, and print those on stderr", world.autoMapping);
}

void CommonFlags::addTo(Command& command) {
    threads = affordable(platform::usableCores());
    world.codeCache = platform::cacheFolder("woglac");
    world.engine.warn = printLine;
    world.engine.tiering = engine::Tiering::InBackground;

    addSourceFlagsTo(command);
    command.heading("Speed (none of these changes the world)");
    command.option("-t,--threadCount", "N", "Worker threads (default: all cores)",
                   [this](const std::string& text) { threads = parseThreads(text); });
    command.option(
        "--cacheSize", "MIB",
        fmt::format("Memory for cached tiles and structures, in MiB (default {})", world.engine.cacheBytes >> 20),
        [this](const std::string& text) { world.engine.cacheBytes = parseCacheSize(text); });
    command.option("--codeCache", "DIR|off", "Where to keep compiled kernels (default $XDG_CACHE_HOME/woglac)",
                   [this](const std::string& folder) { world.codeCache = folder == "off" ? "" : folder; });
    command.choice("--backend", "How kernels run (default jit)",
                   std::array<Named<bool>, 2>{{{"jit", false}, {"interpreter", true}}},
                   [this](const Named<bool>& choice) { world.interprets = choice.value; });
    command.choice("--cpu", "The instruction set to compile for (default native)", kCpuNames,
                   [this](const CpuName& choice) { world.target = codegen::Target::of(choice.cpu); });
    command.choice("--disable", "Turn off an optimisation; repeatable", kSwitches,
                   [this](const SwitchInfo& choice) { world.switches.*choice.member = false; });
    command.flag("--verifyPasses", "Check the compiler's invariants after each of its passes", world.verifies);
    command.heading("Options");
}

void CommonFlags::check(bool runsKernels) const {
    if (world.source.sourceFiles.empty())
        throw UsageError("no source file; name one with -f");
    if (runsKernels)
        chooseCpu();
}

void CommonFlags::chooseCpu() const {
    if (!hostSupports(world.target.cpu))
        throw UsageError("--cpu: this machine does not have that instruction set");
    if (world.target.cpu != Cpu::Native)
        simdCpu() = world.target.cpu;
}

WorldOptions CommonFlags::withAutoMapping() const {
    WorldOptions options = world;
    options.autoMapping = true;
    return options;
}

i64 parseSeed(std::string_view flag, std::string_view text) {
    if (const std::optional<i64> seed = seedOf(text))
        return *seed;
    throw UsageError(fmt::format("{}: {:?} is not a 64-bit integer", flag, text));
}

i64 parseCount(std::string_view flag, std::string_view text, i64 least, i64 most) {
    const std::optional<i64> count = parseWhole<i64>(text);
    if (!count || *count < least || *count > most)
        throw UsageError(fmt::format("{}: {:?} is not a whole number from {} to {}", flag, text, least, most));
    return *count;
}

Int3 parsePosition(std::string_view flag, std::string_view text) {
    std::vector<std::optional<i32>> coordinates;
    for (const std::string_view item : splitAtCommas(text))
        coordinates.push_back(parseWhole<i32>(item));
    if (coordinates.size() != 3 || std::ranges::count(coordinates, std::optional<i32>()) > 0)
        throw UsageError(fmt::format("{}: {:?} is not X,Y,Z in 32-bit integers", flag, text));
    return {*coordinates[0], *coordinates[1], *coordinates[2]};
}

} // namespace woglac::cli
