#include "tools/world/world.h"

#include "compiler/codegen/jit.h"

namespace woglac {

World::World(const WorldOptions& options)
    : Compilation(options), codeCache_(options.codeCache), engineOptions_(options.engine) {
    if (!options.interprets)
        target_ = options.target;
    if (!options.switches.tiering)
        engineOptions_.tiering = engine::Tiering::AtFirstCall;
    engineOptions_.skipsEmptyColumns = options.switches.sparse;
}

std::unique_ptr<engine::Engine> World::start(std::vector<passes::Wanted> wanted) {
    std::optional<ir::Plan> compiled = plan(std::move(wanted));
    if (!compiled)
        return nullptr;
    return std::make_unique<engine::Engine>(std::move(*compiled),
                                            target_ ? codegen::makeJit(*target_, codeCache_) : nullptr, engineOptions_);
}

} // namespace woglac
