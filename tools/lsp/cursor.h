#pragma once

#include "tools/lsp/workspace.h"

namespace woglac::lsp {

using syntax::Token;
using syntax::TokenKind;

/// One overload of any function: the program's, a built-in or the prelude's.
struct Callable {
    check::Referent referent;
    std::string signature, description;
};

Callable describeCallable(const check::Model& model, const check::Referent& function);

/// The parameters that can be named at a place.
std::span<const syntax::Parameter> parametersAt(const check::Model& model, Span place);

/// One file of a program. Where the checker has not come, it makes what it can of the tokens.
class Source {
public:
    Source(SharedProgram within, u32 number);

    /// Of the token's own file, as are all of these. They pass over comments, and give null at the ends.
    const Token* before(const Token& token) const;
    const Token* after(const Token& token) const;
    bool isFollowedBy(const Token& token, std::string_view text) const;
    bool follows(const Token& token, std::string_view text) const;
    /// The `a` of `a.b`, given the `b`.
    const Token* prefixOf(const Token& name) const;
    const Token& startOfPath(const Token& name) const;

    /// The symbol that the path which ends with this name leads to, if there is one.
    const check::Symbol* lookUpPath(const Token& last) const;
    /// What a call of that name may mean, in the order in which it is tried.
    std::vector<Callable> callablesAt(const Token& name) const;
    std::optional<check::Mention> mentionOf(const Token& token) const;
    /// Whether it is the last name in a pragma's path.
    bool namesPragma(const Token& token) const;

    SharedProgram program;
    u32 file;
    const check::Model& model;
    const Document& document;
    std::span<const Token> tokens;
};

/// A place in a source, between two bytes.
class Cursor : public Source {
public:
    Cursor(const Source& source, std::size_t at) : Source(source), offset(at) {}

    const char* pointer() const { return document.text.bytes().data() + offset; }
    Span place() const { return document.text.placeOf(offset, file); }
    /// The one that it touches. Of two, that which is no mark.
    const Token* token() const;
    /// Those of the current statement that end before it, without comments.
    std::vector<const Token*> statementSoFar() const;

    std::size_t offset;
};

/// The call among whose arguments some tokens end.
struct OpenCall {
    const Token* name;
    u32 argument; ///< A receiver counts too.
};

std::optional<OpenCall> openCallIn(const Source& source, std::span<const Token* const> tokens);

} // namespace woglac::lsp
