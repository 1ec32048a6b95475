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

std::unique_ptr<engine::Engine> World::start(std::vector<passes::Wanted> wanted, ir::Variant variant) {
    const std::lock_guard lock(starting_);
    std::optional<ir::Plan> compiled = plan(std::move(wanted), variant);
    if (!compiled)
        return nullptr;
    return std::make_unique<engine::Engine>(std::move(*compiled),
                                            target_ ? codegen::makeJit(*target_, codeCache_) : nullptr, engineOptions_);
}

std::unique_ptr<Generator> World::startGenerator(unsigned threads, const std::vector<passes::Wanted>& wanted) {
    if (const std::lock_guard lock(starting_); !engineOptions_.cache)
        engineOptions_.cache = std::make_shared<engine::Cache>(engineOptions_.cacheBytes);
    std::unique_ptr<engine::Engine> plain = start(wanted);
    if (!plain)
        return nullptr;
    const auto startVariant = [this, wanted](ir::Variant variant) {
        std::unique_ptr<engine::Engine> engine = start(wanted, variant);
        return engine ? std::move(engine) : throw failure();
    };
    return std::make_unique<Generator>(std::move(plain), startVariant, threads);
}

std::runtime_error World::failure() {
    const std::lock_guard lock(starting_);
    return std::runtime_error(diagnostics().toString());
}

} // namespace woglac
