#include "tools/world/built_world.h"

#include "compiler/plan/bind.h"
#include "compiler/support/hash.h"

#include <fmt/format.h>

namespace woglac {

BuiltWorld::BuiltWorld(const ir::Built& built, const WorldOptions& options)
    : Servable(options), autoMapping_(options.autoMapping) {
    try {
        bundle_ = unpack(built);
    } catch (const std::invalid_argument& refusal) {
        diagnostics_.error({}, "{}", refusal.what());
        return;
    }
    for (const std::string& file : bundle_.files)
        diagnostics_.addFile(file, nullptr);
    compareSources(options.source);
    blocks_ = mapBlocks(options, bundle_.synopsis.blockUids, diagnostics_);
    try {
        if (!diagnostics_.hasErrors())
            coding_.emplace(bundle_.synopsis.blockUids, blocks_.ids);
    } catch (const ProgramTooLarge& refusal) {
        diagnostics_.error(refusal.span, "{}", refusal.what());
    }
}

/// A host may go on naming the sources and inputs that it gave to the compiler, but should hear if they are others.
void BuiltWorld::compareSources(const SourceOptions& source) {
    for (const std::string& path : source.sourceFiles)
        if (std::ranges::count(bundle_.files, path.substr(path.find_last_of("/\\") + 1)) == 0)
            diagnostics_.warning({}, "'{}' is ignored: this world was built from {}", path,
                                 fmt::join(bundle_.files, ", "));
    for (const auto& [name, value] : source.lastSettings())
        if (const auto fixed = bundle_.settings.find(name); fixed == bundle_.settings.end() || fixed->second != value)
            diagnostics_.error({}, "the input '{}' cannot be set, since inputs are fixed when a world is built", name)
                .hint("build it with --set {}={}", name, value);
}

WorldIdentity BuiltWorld::identity() const {
    return {fingerprintOf(bundle_.digest, seed(), blocks_.mapping), seed(), blocks_.mapping, autoMapping_};
}

std::unique_ptr<engine::Engine> BuiltWorld::start(u32 number) const {
    if (const auto refusal = bundle_.refusals.find(number); refusal != bundle_.refusals.end())
        throw std::runtime_error(refusal->second);
    ir::Plan plan = bundle_.plans[number];
    bind(plan, hash::worldSeed(seed()), *coding_);
    return std::make_unique<engine::Engine>(std::move(plan), nullptr, engineOptions());
}

std::unique_ptr<Generator> BuiltWorld::startExports(unsigned threads) {
    shareCache();
    const auto startVariant = [this](ir::Variant variant) { return start(variant.number()); };
    return std::make_unique<Generator>(startVariant({}), startVariant, threads);
}

} // namespace woglac
