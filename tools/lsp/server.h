#pragma once

#include "tools/lsp/pictures.h"

namespace woglac::lsp {

/// Speaks the Language Server Protocol on stdin and stdout until the client leaves. Gives whether it took its leave
/// properly. Throws a `std::runtime_error` if the input is not that protocol.
bool serve(const WorldOptions& options, PictureStyle pictures);

} // namespace woglac::lsp
