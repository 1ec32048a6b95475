#include "tools/world/world.h"

#include "compiler/codegen/jit.h"
#include "compiler/ir/hash.h"

namespace woglac {

World::World(WorldOptions options) : options_(std::move(options)), analysis_(analyse(options_.source)) {
    const bool isChecked = isValid();
    for (const std::string& items : options_.blockMappings)
        parseBlockMapping(items, mapping_, analysis_.diagnostics);
    if (!isChecked)
        return;
    program_ = std::make_shared<const ir::Program>(*std::exchange(analysis_.program, std::nullopt));
    if (options_.autoMapping)
        addedMapping_ = completeMapping(*program_, mapping_);
    // After a bad item, the UID that it was meant to map would only be reported again.
    if (isValid())
        blockIds_ = blockIdsOf(*program_, mapping_, analysis_.diagnostics);
}

std::vector<passes::Wanted> World::exports() const {
    std::vector<passes::Wanted> wanted;
    for (const ir::Export& exported : program_->exports)
        wanted.push_back({exported.name, exported.expr});
    return wanted;
}

std::optional<ir::Plan> World::plan(std::vector<passes::Wanted> wanted) {
    try {
        return passes::makePlan(program_,
                                {hash::worldSeed(options_.seed), blockIds_, std::move(wanted), options_.switches});
    } catch (const ProgramTooLarge& refusal) {
        analysis_.diagnostics.error(refusal.span, "{}", refusal.what()).hint("{}", refusal.hint);
        return std::nullopt;
    }
}

std::unique_ptr<engine::Engine> World::start(std::vector<passes::Wanted> wanted) {
    std::optional<ir::Plan> compiled = plan(std::move(wanted));
    if (!compiled)
        return nullptr;
    engine::EngineOptions engineOptions = options_.engine;
    if (!options_.switches.tiering)
        engineOptions.callsUntilHot = engine::Code::kNever;
    return std::make_unique<engine::Engine>(
        std::move(*compiled), options_.interprets ? nullptr : codegen::makeJit(options_.target), engineOptions);
}

} // namespace woglac
