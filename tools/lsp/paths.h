#pragma once

#include <string>

namespace woglac::lsp {

/// The canonical path of a `file:` URI. Any other, such as that of a buffer that was never saved, stands for itself.
std::string pathOf(const std::string& uri);
std::string uriOf(const std::string& path);
std::string canonical(const std::string& path);

} // namespace woglac::lsp
