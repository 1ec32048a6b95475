#include "compiler/syntax/parser.h"

#include "compiler/support/stack.h"
#include "compiler/support/text.h"
#include "compiler/syntax/statement_parser.h"

#include <fmt/format.h>

#include <mutex>

namespace woglac::syntax {
namespace {

constexpr std::size_t kEnd = antlr4::Token::EOF;

/// Generated code cannot move to more stack as it goes, so it starts with plenty.
constexpr std::size_t kParserStackBytes = Stack::kBytes - Stack::kUsualRoom;

/// What says where a body ends.
enum class Nesting : u8 {
    Braces,
    Indentation, ///< For a file whose braces do not pair.
};

/// Cuts the text into statements, parses each, and pairs the braces.
class Reader {
public:
    Reader(std::string_view text, u32 fileIndex, Diagnostics& diagnostics, Keep keep, Nesting nesting)
        : lexer_(text, fileIndex, keep == Keep::TokensToo ? &file_.tokens : nullptr), parser_(file_, fileIndex),
          fileIndex_(fileIndex), diagnostics_(diagnostics), nesting_(nesting) {}

    /// Gives nothing if the braces do not pair.
    std::optional<File> read() {
        try {
            while (!isFlooded() && bracesPair_ && readStatement()) {
            }
            file_.isWhole = !isFlooded();
        } catch (const SyntaxError& error) {
            report(error);
            file_.isWhole = false;
        }
        while (!bodies_.empty())
            close(endOfFile());
        if (nesting_ == Nesting::Indentation)
            file_.guesses = {{{fileIndex_, 1}, endOfFile()}};
        return bracesPair_ ? std::optional(std::move(file_)) : std::nullopt;
    }

private:
    struct Body {
        Span start, brace;
        Statement* head = nullptr; ///< Without one, the statements are left out.
        bool isGuess = false;      ///< Its head, or an enclosing one, had a syntax error.
        bool isInclude = false;
    };

    /// Returns false at the end of the file. Throws what makes the rest of the file unreadable.
    bool readStatement() {
        const Lexemes owned = nextLexemes();
        std::vector<antlr4::Token*> lexemes(owned.size());
        std::ranges::transform(owned, lexemes.begin(), [](const auto& lexeme) { return lexeme.get(); });
        const std::size_t endType = lexemes.back()->getType();
        Body body{span(*lexemes.front()), span(*lexemes.back())};
        if (nesting_ == Nesting::Indentation)
            closeOutdentedBodies(*lexemes.front());
        lastLine_ = body.brace.line;

        bool isSound = true;
        if (lexemes.size() > 1) {
            body.isInclude = endType == Grammar::LeftBrace && lexemes.end()[-2]->getType() == Grammar::String;
            isSound = parseStatement(lexemes, body);
        } else if (endType == Grammar::LeftBrace) {
            isSound = !isInInclude();
            if (isSound)
                body.head = add({.form = Braces{}, .span = body.brace}, body.brace);
            else
                report({body.brace, "expected a palette index, found '{'"});
        }
        body.isGuess = !isSound || isInGuess();
        if (body.isGuess || nesting_ == Nesting::Indentation)
            noteLostNames(lexemes);
        if (!isSound && !isInGuess() && endType != Grammar::LeftBrace)
            file_.guesses.push_back({body.start, body.brace});

        if (endType == Grammar::LeftBrace)
            open(body);
        else if (endType == Grammar::RightBrace && !bodies_.empty())
            close(body.brace);
        else if (endType == Grammar::RightBrace && isSound)
            reportUnpaired({body.brace, "this '}' closes nothing"});
        else if (endType == kEnd && !bodies_.empty())
            reportUnpaired({bodies_.back().brace, "this '{' is never closed"});
        return endType != kEnd;
    }

    /// Reads up to a `;`, a brace or the end of the file, inclusive. The limits here bound the parser's recursion.
    Lexemes nextLexemes() {
        Lexemes tokens;
        std::size_t brackets = 0;
        std::size_t openBranches = 0;
        while (true) {
            const antlr4::Token& token = *tokens.emplace_back(lexer_.next());
            switch (token.getType()) {
            case Grammar::Semicolon:
            case Grammar::LeftBrace:
            case Grammar::RightBrace:
            case kEnd: return tokens;
            case Grammar::LeftParen: limit(++brackets, kMaxNesting, "levels of nested brackets", token); break;
            case Grammar::RightParen: brackets -= brackets > 0; break;
            case Grammar::Question: limit(++openBranches, kMaxChain, "operators in one chain", token); break;
            case Grammar::Colon: openBranches -= openBranches > 0; break;
            default: break;
            }
            if (tokens.size() > kMaxStatementTokens)
                throw SyntaxError{
                    span(*tokens.front()),
                    fmt::format("this statement is too long: one may hold {} tokens, in chains of up to {} operators",
                                kMaxStatementTokens, kMaxChain)};
        }
    }

    void limit(std::size_t count, std::size_t most, std::string_view what, const antlr4::Token& at) const {
        if (count > most)
            throw SyntaxError{span(at), fmt::format("more than {} {}", most, what)};
    }

    /// Gives whether it was free of errors, and sets the head of the body that may follow.
    bool parseStatement(LexemeViews lexemes, Body& body) {
        try {
            body.head = add(parser_.parse(lexemes, isInInclude()), body.brace);
            return true;
        } catch (const SyntaxError& error) {
            report(error);
            if (!isInInclude())
                recover(lexemes, error.span, body);
            return false;
        }
    }

    void recover(LexemeViews lexemes, Span error, Body& body) {
        if (const std::size_t restart = findRestart(lexemes, error); restart < lexemes.size()) {
            if (std::optional<Statement> before = parser_.salvage(lexemes.first(restart), error))
                add(std::move(*before), span(*lexemes[restart]));
            lexemes = lexemes.subspan(restart);
            try {
                body.head = add(parser_.parse(lexemes, false), body.brace);
                return;
            } catch (const SyntaxError& next) {
                error = next.span;
            }
        }
        std::optional<Statement> rest = parser_.salvage(lexemes, error);
        const bool hasBody = lexemes.back()->getType() == Grammar::LeftBrace && !body.isInclude;
        const bool isHead = rest && canHaveBody(rest->form);
        if (rest)
            body.head = add(std::move(*rest), body.brace);
        if (!isHead)
            body.head = hasBody ? add({.form = Braces{}, .span = body.brace}, body.brace) : nullptr;
    }

    static bool canHaveBody(const Form& form) {
        return std::holds_alternative<Scope>(form) || std::holds_alternative<Expansion>(form) ||
               std::holds_alternative<Node>(form);
    }

    void noteLostNames(LexemeViews lexemes) {
        for (const antlr4::Token* lexeme : lexemes)
            if (lexeme->getType() == Grammar::Identifier)
                file_.lostNames.insert(file_.keep(lexeme->getText()));
    }

    /// Null if it is left out.
    Statement* add(Statement statement, Span end) {
        if ((!bodies_.empty() && !bodies_.back().head) ||
            (isInGuess() && std::holds_alternative<Import>(statement.form)))
            return nullptr;
        statement.depth = bodies_.size();
        statement.headEnd = statement.end = end;
        return &file_.statements.emplace_back(std::move(statement));
    }

    void open(const Body& body) {
        bodies_.push_back(body);
        if (bodies_.size() > kMaxNesting)
            throw SyntaxError{body.brace, fmt::format("more than {} levels of nested scopes", kMaxNesting)};
    }

    void close(Span end) {
        const Body body = bodies_.back();
        bodies_.pop_back();
        if (body.isGuess && !isInGuess())
            file_.guesses.push_back({body.start, end});
        if (!body.head)
            return;
        body.head->end = end;
        // Empty braces mean nothing, and cost two bytes of source against hundreds in the checker.
        if (body.head == &file_.statements.back() && std::holds_alternative<Braces>(body.head->form))
            file_.statements.pop_back();
    }

    /// What starts a line belongs to no body whose head stands as far in, but for the brace that closes it.
    void closeOutdentedBodies(const antlr4::Token& first) {
        const Span place = span(first);
        const u32 outside = place.column + (first.getType() == Grammar::RightBrace ? 1 : 0);
        while (!bodies_.empty() && first.getType() != kEnd && place.line > lastLine_ &&
               bodies_.back().start.column >= outside)
            close(place);
    }

    void reportUnpaired(const SyntaxError& error) {
        report(error);
        bracesPair_ = nesting_ == Nesting::Indentation;
    }

    void report(const SyntaxError& error) {
        // The first reading has said it all.
        if (nesting_ == Nesting::Indentation) {
            ++unreported_;
            return;
        }
        Diagnostic& diagnostic = diagnostics_.error(error.span, "{}", error.message);
        if (!error.hint.empty())
            diagnostic.hints.push_back(error.hint);
    }

    bool isFlooded() const { return diagnostics_.isFlooded() || unreported_ >= Diagnostics::kMaxKept; }
    bool isInGuess() const { return !bodies_.empty() && bodies_.back().isGuess; }
    bool isInInclude() const { return !bodies_.empty() && bodies_.back().isInclude; }
    Span span(const antlr4::Token& lexeme) const { return spanOf(lexeme, fileIndex_); }
    Span endOfFile() const { return {fileIndex_, UINT32_MAX}; }

    File file_;
    Lexer lexer_;
    StatementParser parser_;
    u32 fileIndex_;
    Diagnostics& diagnostics_;
    Nesting nesting_;
    std::vector<Body> bodies_;
    u32 lastLine_ = 0;
    std::size_t unreported_ = 0;
    bool bracesPair_ = true;
};

/// ANTLR would throw on an invalid byte, without saying where.
bool checkEncoding(std::string_view text, u32 file, Diagnostics& diagnostics) {
    const std::string_view valid = text.substr(0, validUtf8Bytes(text));
    if (valid.size() == text.size())
        return true;
    const u32 line = std::ranges::count(valid, '\n') + 1;
    const u32 column = countCodePoints(valid.substr(valid.rfind('\n') + 1)) + 1;
    const bool isUtf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
    diagnostics.error({file, line, column, 1}, "byte 0x{:02x} is not valid UTF-8", static_cast<u8>(text[valid.size()]))
        .hint("{}save the file as UTF-8", isUtf16 ? "this looks like UTF-16; " : "");
    return false;
}

} // namespace

File parse(std::string_view text, u32 file, Diagnostics& diagnostics, Keep keep) {
    if (!checkEncoding(withoutBom(text), file, diagnostics))
        return {.isWhole = false};
    // All parsers share ANTLR's prediction caches, which its runtime does not fully guard.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::optional<File> result;
    for (const Nesting nesting : {Nesting::Braces, Nesting::Indentation})
        if (!result)
            withStack([&] { result = Reader(text, file, diagnostics, keep, nesting).read(); }, kParserStackBytes);
    return std::move(*result);
}

} // namespace woglac::syntax
