#pragma once

#include "compiler/syntax/lexer.h"

namespace woglac::syntax {

using LexemeViews = std::span<antlr4::Token* const>;

/// Parses the lexemes of one statement at a time into a file.
class StatementParser {
public:
    StatementParser(File& file, u32 fileIndex);

    /// The last lexeme ends the statement. Throws a `SyntaxError`.
    Statement parse(LexemeViews lexemes, bool isInInclude);

    /// What can be made of a statement that has an error: a definition without its value, or a head up to the error.
    std::optional<Statement> salvage(LexemeViews lexemes, Span error);

private:
    /// `tail` is made up, and follows `lexemes`.
    std::optional<Statement> tryToParse(LexemeViews lexemes, std::initializer_list<std::size_t> tail);
    Statement parse(Lexemes lexemes, bool isInInclude, std::span<Token> tokens);

    Grammar parser_{nullptr};
    File& file_;
    u32 fileIndex_;
};

/// Where another statement seems to start after an error, as when a `;` has not been typed yet. Otherwise the count.
std::size_t findRestart(LexemeViews lexemes, Span error);

} // namespace woglac::syntax
