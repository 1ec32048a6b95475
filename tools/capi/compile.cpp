// The one call that needs the compiler.

#include "tools/capi/hosted_world.h"
#include "tools/world/world.h"

#include <fmt/format.h>

using namespace woglac;
using namespace woglac::capi;

namespace {

/// Copies no more of a huge file than it takes for the front end to refuse it.
std::string copyOf(const void* bytes, std::size_t size, std::size_t maxMiB, std::string_view name) {
    const std::span kept = arrayOf(static_cast<const char*>(bytes), std::min(size, (maxMiB << 20) + 1), name);
    return {kept.begin(), kept.end()};
}

std::vector<std::string> stringsOf(const char* const* items, std::size_t count, std::string_view name) {
    std::vector<std::string> strings;
    for (const char* item : arrayOf(items, count, name))
        strings.emplace_back(required(item, fmt::format("an item of {}", name)));
    return strings;
}

SourceOptions sourceOptions(const woglac_options& options) {
    if (options.file_count == 0 && options.source_count == 0)
        badArgument("there is no source; set options.files or options.sources");
    SourceOptions source{.sourceFiles = stringsOf(options.files, options.file_count, "options.files"),
                         .lookupDirectories = stringsOf(options.lookup_directories, options.lookup_directory_count,
                                                        "options.lookup_directories"),
                         .lint = (options.flags & WOGLAC_LINT) != 0};
    for (const auto& [name, text, size] : arrayOf(options.sources, options.source_count, "options.sources"))
        source.sourceTexts.push_back(
            {required(name, "the name of a source"), copyOf(text, size, kMaxSourceMiB, "the text of a source")});
    for (const auto& [name, value] : arrayOf(options.inputs, options.input_count, "options.inputs"))
        source.settings.push_back({required(name, "the name of an input"), required(value, "the value of an input")});
    if (options.read_file != nullptr) {
        source.readFile = [read = options.read_file, context = options.context](const std::string& path) {
            const void* bytes = nullptr;
            std::size_t size = 0;
            bool exists = false;
            onHostStack([&] { exists = read(context, path.c_str(), &bytes, &size); });
            return exists ? std::optional(copyOf(bytes, size, kMaxVoxMiB, "what read_file gave")) : std::nullopt;
        };
    }
    return source;
}

} // namespace

woglac_status woglac_compile(const woglac_options* options, woglac_world** world) {
    return openWorld(options, world, [](const woglac_options& given, WorldOptions chosen) {
        chosen.source = sourceOptions(given);
        return std::make_unique<World>(chosen);
    });
}
