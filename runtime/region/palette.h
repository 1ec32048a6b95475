#pragma once

#include "runtime/region/encoding.h"

#include <functional>

namespace woglac::region {

/// Rewrites the distinct block IDs of a chunk in place. Translating these is far cheaper than translating its blocks.
using PaletteFilter = std::function<void(std::span<u16>)>;

/// Replaces `body` with the palette encoding of `blocks`: at most 4096 IDs, in whole rows of 16.
void encodePalette(ByteView blocks, Bytes& body);

/// Fills `blocks` from a palette body, or throws Malformed. The filter may be empty.
void decodePalette(ByteView body, std::span<u8> blocks, const PaletteFilter& filter);

} // namespace woglac::region
