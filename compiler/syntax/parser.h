#pragma once

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace woglac::syntax {

constexpr std::size_t kMaxNesting = 256;
constexpr std::size_t kMaxChain = 4096;
constexpr std::size_t kMaxStatementTokens = std::size_t{1} << 20;

enum class Keep : u8 { Statements, TokensToo };

/// Parses any bytes. A statement with a syntax error gives one message, and what can be made of it is kept: a
/// definition without its value, or a head up to the error. `file` is the number that `diagnostics` gave the text,
/// which must outlive any tokens.
File parse(std::string_view text, u32 file, Diagnostics& diagnostics, Keep keep = Keep::Statements);

} // namespace woglac::syntax
