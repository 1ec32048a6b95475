#include "tools/world/world.h"

#include "compiler/codegen/jit.h"

namespace woglac {

World::World(const WorldOptions& options) : Compilation(options), engineOptions_(options.engine) {
    if (!options.interprets)
        target_ = options.target;
    if (!options.switches.tiering)
        engineOptions_.callsUntilHot = engine::Code::kNever;
}

std::unique_ptr<engine::Engine> World::start(std::vector<passes::Wanted> wanted) {
    std::optional<ir::Plan> compiled = plan(std::move(wanted));
    if (!compiled)
        return nullptr;
    return std::make_unique<engine::Engine>(std::move(*compiled), target_ ? codegen::makeJit(*target_) : nullptr,
                                            engineOptions_);
}

} // namespace woglac
