#pragma once

#include "runtime/region/manifest.h"

#include <optional>

namespace woglac::region::pile {

/// Bedrock network NBT, as in the user data of `overworld.pile`. The spawn is turned to Minecraft's axes.
Bytes encodeSettings(const Settings& settings);

/// Empty unless the blob consists of valid settings tags and nothing else. Missing tags keep their defaults.
std::optional<Settings> decodeSettings(ByteView blob);

} // namespace woglac::region::pile
