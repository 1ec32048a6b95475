#pragma once

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace woglac::syntax {

constexpr std::size_t kMaxNesting = 256;
constexpr std::size_t kMaxChain = 4096;
constexpr std::size_t kMaxStatementTokens = std::size_t{1} << 20;

/// Parses any bytes. A statement with a syntax error gives one message and is left out, with its body.
/// `file` is the number that `diagnostics` gave the text.
File parse(std::string_view text, u32 file, Diagnostics& diagnostics);

} // namespace woglac::syntax
