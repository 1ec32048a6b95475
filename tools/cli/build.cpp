#include "compiler/codegen/object.h"
#include "runtime/region/file_system.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/store_flags.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

struct BuildFlags {
    CommonFlags common;
    std::optional<codegen::System> system = codegen::hostSystem();
    std::string name = "world", output, depfile;
};

std::string parseName(const std::string& text) {
    constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (text.empty() || text.find_first_not_of(kAllowed) != std::string::npos)
        throw UsageError(fmt::format("--name: {:?} is not made of A to Z, a to z, digits and '_'", text));
    return text;
}

/// As one word of a Makefile.
std::string escaped(const std::string& path) {
    std::string word;
    for (const char c : std::filesystem::absolute(path).generic_string()) {
        if (c == '\n' || c == '\r')
            throw std::runtime_error(fmt::format("--depfile: Make cannot name the file {:?}", path));
        word += c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "";
        word += c;
    }
    return word;
}

std::string ruleFor(const std::string& output, std::span<const LoadedFile> files) {
    std::string rule = escaped(output) + ":";
    for (const LoadedFile& file : files)
        rule += " \\\n  " + escaped(file.path);
    return rule + "\n";
}

void write(const std::string& path, std::string_view bytes) {
    replaceUsersFile(region::hostFileSystem(), path, [&](region::File& out) { out.write(0, bytesOf(bytes)); });
}

int build(const BuildFlags& flags) {
    flags.common.check(false);
    if (!flags.system)
        throw UsageError("no world can be built for this system; choose another with --target");
    WorldOptions options = flags.common.withAutoMapping();
    options.switches.baking = false;
    Compilation world(options);
    const std::optional<ir::Bundle> bundle = world.isValid() ? world.bundle() : std::nullopt;
    if (!report(world.diagnostics()))
        return 1;
    for (const LoadedFile& file : world.analysis().files)
        for (const std::string& path : {flags.output, flags.depfile})
            if (std::error_code absent; std::filesystem::equivalent(file.path, path, absent))
                throw UsageError(fmt::format("'{}' is one of the world's own files, and would be lost", path));

    const std::string object =
        withStack([&] { return writeObject(*bundle, *flags.system, "woglac_built_" + flags.name); });
    if (!flags.depfile.empty())
        write(flags.depfile, ruleFor(flags.output, world.analysis().files));
    write(flags.output, object);
    return 0;
}

} // namespace

void declareBuild(Command& root) {
    const auto flags = std::make_shared<BuildFlags>();
    Command command = root.subcommand("build", "Compile a world ahead of time, into one object file");
    flags->common.addProgramFlagsTo(command);
    command.heading("The object file");
    command.option("-o,--output", "FILE", "Where to write it", takePath("--output", flags->output), true);
    command.choice("--target", "The system that it is for (default: this one)", codegen::kSystems,
                   [&chosen = flags->system](const codegen::System& system) { chosen = system; });
    command.option("--name", "NAME", "Its symbol is woglac_built_NAME (default world)",
                   [flags](const std::string& text) { flags->name = parseName(text); });
    command.option("--depfile", "FILE", "Also write a rule for Make or Ninja with all files that were read",
                   takePath("--depfile", flags->depfile));
    command.action([flags] { return build(*flags); });
}

} // namespace woglac::cli
