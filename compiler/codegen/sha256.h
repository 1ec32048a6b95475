#pragma once

#include "compiler/ir/types.h"

#include <span>

namespace woglac::codegen {

/// The SHA-256 of the pieces, joined. It lives here because it is LLVM's.
std::array<u8, 32> sha256(std::span<const std::string_view> pieces);

} // namespace woglac::codegen
