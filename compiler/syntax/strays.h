#pragma once

#include "compiler/syntax/tree_builder.h"

namespace woglac::syntax {

/// The first character of a statement that belongs to no token. It is the likeliest cause of whatever else the grammar
/// would find wrong there, since it may have cut a word or an operator in two.
std::optional<SyntaxError> findStray(std::span<const std::unique_ptr<antlr4::Token>> statement, u32 file);

} // namespace woglac::syntax
