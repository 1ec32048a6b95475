#include "compiler/syntax/strays.h"

#include "compiler/support/lookalikes.h"
#include "compiler/support/text.h"

namespace woglac::syntax {
namespace {

using Tokens = std::span<const std::unique_ptr<antlr4::Token>>;

bool isStray(const std::unique_ptr<antlr4::Token>& token) { return token->getType() == Grammar::Stray; }

char32_t codeOf(const antlr4::Token& stray) { return codePointsOf(stray.getText()).at(0); }

/// The language has one kind of quote, so whatever passes for the other kind must become that too.
std::optional<Lookalike> lookalikeInSource(char32_t code) {
    if (code == '\'' || code == '`')
        return Lookalike{code, code == '`' ? "a backtick" : "a single quote", "\""};
    std::optional<Lookalike> lookalike = lookalikeOf(code);
    if (lookalike && lookalike->plain == "'")
        lookalike->plain = "\"";
    return lookalike;
}

std::string hintFor(char32_t code) {
    if (const std::optional<Lookalike> lookalike = lookalikeInSource(code))
        return lookalike->advice();
    return code < 0x80 ? "" : "only comments and file names may hold more than ASCII";
}

/// Looks for what was meant to close a string.
std::string hintForOpenString(Tokens rest) {
    for (const auto& token : rest) {
        const std::optional<Lookalike> lookalike = isStray(token) ? lookalikeInSource(codeOf(*token)) : std::nullopt;
        if (lookalike && lookalike->plain == "\"")
            return lookalike->advice();
    }
    return {};
}

} // namespace

std::optional<SyntaxError> findStray(Tokens statement, u32 file) {
    const auto stray = std::ranges::find_if(statement, isStray);
    if (stray == statement.end())
        return std::nullopt;
    const Span span = spanOf(**stray, file);
    const char32_t code = codeOf(**stray);
    if (code == '"')
        return SyntaxError{span, "this string is never closed", hintForOpenString({stray, statement.end()})};
    if (code > ' ' && code < 0x7f)
        return SyntaxError{span, fmt::format("stray character '{}'", static_cast<char>(code)), hintFor(code)};
    return SyntaxError{span, fmt::format("stray character U+{:04X}", static_cast<u32>(code)), hintFor(code)};
}

} // namespace woglac::syntax
