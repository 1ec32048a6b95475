#pragma once

#include "tools/world/servable.h"

namespace woglac {

/// What a client may want to know of a world before it asks for chunks, as one JSON object. `moreBlocks` are those that
/// only a store has.
std::string infoOf(Servable& world, const BlockMapping& moreBlocks = {});

} // namespace woglac
