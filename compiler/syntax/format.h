#pragma once

#include "compiler/support/diagnostics.h"

namespace woglac::syntax {

/// The source in the one style that docs/editors.md describes. Gives nothing after a syntax error.
/// `file` is the number that `diagnostics` gave the text.
std::optional<std::string> format(std::string_view text, u32 file, Diagnostics& diagnostics);

/// What is left of a source without its layout and its comments. Two that have the same essence mean the same.
/// Stores keep a hash of it, so it must never change.
std::string essenceOf(std::string_view text);

} // namespace woglac::syntax
