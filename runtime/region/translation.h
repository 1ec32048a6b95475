#pragma once

#include "runtime/region/manifest.h"
#include "runtime/region/palette.h"

namespace woglac::region {

/// A filter that takes the IDs of `stored` to those of `current`, by way of their UIDs. It is empty if the two agree.
/// A block that has no current ID becomes `block.undefined`. `onUnmapped` hears of it when the filter first meets it,
/// on whichever thread that is. An edit may hold IDs that have no UID, and these stay until a block takes them.
PaletteFilter translateBlocks(const WorldVersion& stored, const BlockMapping& current,
                              std::function<void(const std::string& block)> onUnmapped);

} // namespace woglac::region
