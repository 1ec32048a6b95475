#include "tools/world/world.h"

#include "compiler/codegen/jit.h"
#include "compiler/driver/fingerprint.h"

namespace woglac {

World::World(const WorldOptions& options) : Compilation(options), Servable(options), codeCache_(options.codeCache) {
    if (!options.interprets)
        target_ = options.target;
}

WorldIdentity World::identity() const { return identityOf(*this); }

std::unique_ptr<engine::Engine> World::start(std::vector<passes::Wanted> wanted, ir::Variant variant) {
    const std::lock_guard lock(starting_);
    std::optional<ir::Plan> compiled = plan(std::move(wanted), variant);
    if (!compiled)
        return nullptr;
    return std::make_unique<engine::Engine>(
        std::move(*compiled), target_ ? codegen::makeJit(*target_, codeCache_) : nullptr, engineOptions());
}

std::unique_ptr<Generator> World::startGenerator(unsigned threads, const std::vector<passes::Wanted>& wanted) {
    {
        const std::lock_guard lock(starting_);
        shareCache();
    }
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
