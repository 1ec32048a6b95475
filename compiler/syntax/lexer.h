#pragma once

#include "compiler/syntax/tree_builder.h"

#include <WoglacLexer.h>

namespace woglac::syntax {

using Lexemes = std::vector<std::unique_ptr<antlr4::Token>>;

/// Cuts valid UTF-8 into ANTLR's tokens, which are called lexemes here.
class Lexer {
public:
    /// If there is a `record`, each lexeme and comment is added to it.
    Lexer(std::string_view text, u32 file, std::vector<Token>* record);
    ~Lexer();

    /// Skips comments. Throws a `SyntaxError` for one that is never closed.
    std::unique_ptr<antlr4::Token> next();

private:
    class Generated;

    void record(const antlr4::Token& lexeme);

    std::unique_ptr<Generated> generated_;
    u32 file_;
    std::vector<Token>* record_;
    std::string_view unrecorded_;
    std::size_t recordedCodePoints_ = 0;
};

/// Gives the recorded tokens of a statement the roles that they have in its parse tree.
void assignRoles(antlr4::tree::ParseTree& statement, u32 file, std::span<Token> tokens);

} // namespace woglac::syntax
