#pragma once

#include "tools/render/palette.h"
#include "tools/render/watch.h"
#include "tools/world/world.h"

namespace woglac::render {

/// Looks for the file where the world's own are looked for, watches it, and checks its names against the world's.
Palette readPalette(const std::string& path, const World& world, Watch& watch, Diagnostics& diagnostics);

} // namespace woglac::render
