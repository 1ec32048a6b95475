#pragma once

#include "compiler/support/span.h"

#include <algorithm>
#include <string_view>

namespace woglac::syntax {

enum class TokenKind : u8 { Name, Keyword, Type, Number, BlockUid, String, Punctuation, Comment, Stray };

/// What a mark is in its statement, where its text does not tell.
enum class Role : u8 {
    Plain,
    Prefix,   ///< Of what follows, as in `-a`, `~4` and the `:50` of an expansion.
    Suffix,   ///< Of what precedes, as in `x+`.
    Flag,     ///< Of a node or an area.
    CallOpen, ///< The `(` of a call or of a function's parameters.
};

/// A word, a mark or a comment. All that lies between two of them is blank.
struct Token {
    TokenKind kind;
    Role role = Role::Plain; ///< It stays so in a statement with an error.
    Span span;
    std::string_view text; ///< A part of the source, so it tells the token's range of bytes too.

    const char* begin() const { return text.data(); }
    const char* end() const { return text.data() + text.size(); }
    bool endsStatement() const { return text == ";" || text == "{" || text == "}"; }
};

/// The first of the tokens that starts at a place or after it.
auto tokenFrom(auto& tokens, Span place) {
    return std::ranges::lower_bound(tokens, place.start(), {}, [](const Token& token) { return token.span.start(); });
}

} // namespace woglac::syntax
