#include "tools/world/servable.h"

namespace woglac {

Servable::Servable(const WorldOptions& options) : seed_(options.seed), engineOptions_(options.engine) {
    if (!options.switches.tiering)
        engineOptions_.tiering = engine::Tiering::AtFirstCall;
    engineOptions_.skipsEmptyColumns = options.switches.sparse;
}

void Servable::shareCache() {
    if (!engineOptions_.cache)
        engineOptions_.cache = std::make_shared<engine::Cache>(engineOptions_.cacheBytes);
}

} // namespace woglac
