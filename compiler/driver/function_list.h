#pragma once

#include <string>

namespace woglac {

/// Every built-in and every function of the prelude, with overloads and description, as Markdown.
std::string functionList();

} // namespace woglac
