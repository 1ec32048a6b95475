#pragma once

#include "compiler/syntax/tree.h"

#include <WoglacParser.h>

namespace woglac::syntax {

using Grammar = grammar::WoglacParser;

/// Thrown to give up on one statement.
struct SyntaxError {
    Span span;
    std::string message;
    std::string hint;
};

Span spanOf(const antlr4::Token& token, u32 file);

/// These turn ANTLR's parse tree into plain data kept by `file`, whose number is `fileIndex`.
/// They throw a `SyntaxError` for what the grammar is too lenient to refuse.
Statement buildStatement(Grammar::StatementContext& tree, File& file, u32 fileIndex);
Statement buildStatement(Grammar::VoxelMappingContext& tree, File& file, u32 fileIndex);

} // namespace woglac::syntax
