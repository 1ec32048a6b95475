#include "tools/cli/store_flags.h"

#include "runtime/region/store_directory.h"
#include "tools/cli/console.h"

#include <fmt/format.h>

namespace woglac::cli {

void addCompressionFlag(Command& command, region::CompressionLevel& level) {
    using enum region::CompressionLevel;
    using Choice = Named<region::CompressionLevel>;
    command.choice("--compression", "How hard to compress what is written",
                   std::array<Choice, 4>{{{"none", None}, {"fast", Fast}, {"default", Default}, {"best", Best}}},
                   [&level](const Choice& choice) { level = choice.value; });
}

void addDimensionFlag(Command& command, std::string description, std::string& dimension) {
    command.option("--dimension", "NAME", std::move(description), [&dimension](const std::string& name) {
        try {
            region::checkDimensionName(name);
        } catch (const region::StoreError& error) {
            throw UsageError(fmt::format("--dimension: {}", error.what()));
        }
        dimension = name;
    });
}

void addStoreFlags(Command& command, StoreOptions& options, bool isRequired) {
    using enum region::Regenerate;
    using Choice = Named<region::Regenerate>;
    options.onWarning = printWarning;
    options.onFailure = printError;
    command.heading("The store");
    command.option("--store", "DIR", "The directory that keeps the chunks", takePath("--store", options.path),
                   isRequired);
    addDimensionFlag(command, "The dimension within the store (default overworld)", options.dimension);
    addCompressionFlag(command, options.level);
    command.choice("--regenerate", "Which stored chunks to make again (default none)",
                   std::array<Choice, 3>{{{"none", None}, {"stale", Stale}, {"all", All}}},
                   [&options](const Choice& choice) { options.regenerate = choice.value; });
}

void checkStoreFlags(const StoreOptions& store) {
    const StoreOptions defaults;
    for (const auto& [name, isSet] : {Named<bool>{"--dimension", store.dimension != defaults.dimension},
                                      {"--compression", store.level != defaults.level},
                                      {"--regenerate", store.regenerate != defaults.regenerate},
                                      {"--readOnly", store.readOnly}})
        if (isSet && store.path.empty())
            throw UsageError(fmt::format("{} needs --store", name));
}

void prepareForOnePass(WorldOptions& world, StoreOptions& store) {
    world.engine.cacheBytes = 64 << 20;
    store.maxOpenRegions = 4;
}

int conclude(const std::vector<region::Damage>& damage, std::string_view result) {
    for (const region::Damage& each : damage)
        printError(each.error.what());
    return printResult(result) != 0 || !damage.empty() ? 1 : 0;
}

Command::Take takePath(std::string flagName, std::string& path) {
    return [flagName = std::move(flagName), &path](const std::string& text) {
        if (text.empty())
            throw UsageError(flagName + ": the path is empty");
        // More likely, an empty variable in a script has let the next flag slip into the path's place.
        if (text.starts_with("--"))
            throw UsageError(
                fmt::format("{}: {:?} looks like a flag; if it is a path, put ./ before it", flagName, text));
        path = text;
    };
}

} // namespace woglac::cli
