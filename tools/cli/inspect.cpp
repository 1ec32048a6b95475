#include "compiler/support/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/inspect/check.h"
#include "tools/inspect/explain.h"
#include "tools/inspect/probe.h"
#include "tools/inspect/vox_report.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

/// Compiles the sources, and prints the answer to a question about them.
int answer(const WorldOptions& options, const std::function<std::optional<std::string>(World&)>& ask) {
    World world(options);
    const std::optional<std::string> text = world.isValid() ? ask(world) : std::nullopt;
    return report(world) ? printResult(*text) : 1;
}

} // namespace

void declareProbe(Command& root) {
    Command command = root.subcommand("probe", "Print the values of variables at one block");
    struct Flags {
        CommonFlags common;
        Int3 position{};
        std::vector<std::string> paths;
    };
    const auto flags = std::make_shared<Flags>();
    flags->common.addTo(command);
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name(1, "XYZ"[axis]);
        command.argument(name, "A coordinate of the block", [=](const std::string& text) {
            const std::optional<i32> coordinate = parseWhole<i32>(text);
            if (!coordinate)
                throw UsageError(fmt::format("{}: {:?} is not a 32-bit integer", name, text));
            flags->position[axis] = *coordinate;
        });
    }
    command.argument(
        "PATH", "Global variables (default: all)", [=](const std::string& path) { flags->paths.push_back(path); },
        Command::Count::Any);
    command.action([flags] {
        flags->common.check();
        WorldOptions options = flags->common.withAutoMapping();
        options.interprets = true; // One chunk of each variable never repays compiling it.
        return answer(options, [&](World& world) { return inspect::probe(world, flags->position, flags->paths); });
    });
}

void declareCheck(Command& root) {
    Command command = root.subcommand("check", "Compile, and warn about traps");
    struct Flags {
        CommonFlags common;
        bool json = false, verbose = false;
    };
    const auto flags = std::make_shared<Flags>();
    flags->common.addTo(command);
    command.flag("--json", "Print the whole report on stdout, as JSON", flags->json);
    command.flag("--verbose", "List each variable's type and dimensionality", flags->verbose);
    command.action([flags] {
        flags->common.check(false);
        WorldOptions options = flags->common.withAutoMapping();
        options.source.lint = true;
        World world(options);
        if (world.isValid())
            world.plan(world.exports());
        if (!flags->json)
            report(world);
        const int status =
            printResult((flags->json ? inspect::checkAsJson : inspect::checkAsText)(world, flags->verbose));
        return world.isValid() ? status : 1;
    });
}

void declareExplain(Command& root) {
    Command command = root.subcommand("explain", "Report how structures grew in an area, and where the time went");
    struct Flags {
        CommonFlags common;
        Int3 from{}, to{};
        bool all = false;
        std::vector<std::string> paths;
    };
    const auto flags = std::make_shared<Flags>();
    flags->common.addTo(command);
    command.option(
        "--from", "X,Y,Z", "A corner block of the area",
        [=](const std::string& text) { flags->from = parsePosition("--from", text); }, true);
    command.option(
        "--to", "X,Y,Z", "The opposite corner block",
        [=](const std::string& text) { flags->to = parsePosition("--to", text); }, true);
    command.option("--field", "PATH", "A global variable to generate instead of the exports; repeatable",
                   [=](const std::string& path) { flags->paths.push_back(path); });
    command.flag("--all", "List every stage and variable, not only those that take the most time", flags->all);
    command.action([flags] {
        flags->common.check();
        const auto area = Box::spanning(flags->from, flags->to);
        inspect::requireExplainable(area);
        WorldOptions options = flags->common.withAutoMapping();
        options.explains = true;
        options.engine.warn = nullptr; // The report has the failures.
        return answer(options, [&](World& world) {
            return inspect::explain(world, area, flags->paths, {flags->common.threads, flags->all});
        });
    });
}

void declareVox(Command& root) {
    Command command = root.subcommand("vox", "Print a model's size, and an include to paste");
    struct Flags {
        std::string path;
        std::vector<std::string> directories;
        u32 edition = 2;
    };
    const auto flags = std::make_shared<Flags>();
    command.argument("FILE", "A .vox file", [=](const std::string& path) { flags->path = path; });
    command.option("-d,--lookupDirectory", "DIR", "Where to look for it; repeatable",
                   [=](const std::string& path) { flags->directories.push_back(path); });
    constexpr std::array<Named<u32>, 2> kEditions{{{"1", 1}, {"2", 2}}};
    command.choice("--edition", "The edition of the program that will include it (default 2)", kEditions,
                   [=](const Named<u32>& choice) { flags->edition = choice.value; });
    command.action([flags] {
        Diagnostics diagnostics;
        Files files(flags->directories, nullptr, diagnostics);
        const LoadedFile* file = files.load(flags->path, {}, kMaxVoxMiB);
        std::fputs(diagnostics.toString().c_str(), stderr);
        return file ? printResult(inspect::describeModel(*file, flags->edition)) : 1;
    });
}

} // namespace woglac::cli
