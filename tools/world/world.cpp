#include "tools/world/world.h"

#include "compiler/codegen/jit.h"

namespace woglac {

World::World(WorldOptions options)
    : Compilation({options.source, options.seed, options.blockMappings, options.autoMapping, options.switches}),
      options_(std::move(options)) {}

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
