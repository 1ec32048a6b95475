#pragma once

#include "compiler/support/types.h"

#include <span>

namespace woglac {

using Sha256 = std::array<u8, 32>;

/// The digest of the pieces, joined.
Sha256 sha256(std::span<const std::string_view> pieces);

} // namespace woglac
