#include "compiler/syntax/parser.h"

#include "compiler/support/stack.h"
#include "compiler/support/text.h"
#include "compiler/syntax/strays.h"
#include "compiler/syntax/tree_builder.h"

#include <WoglacLexer.h>
#include <fmt/format.h>

#include <cctype>
#include <mutex>

namespace woglac::syntax {
namespace {

using antlr4::Token;
using Tokens = std::vector<std::unique_ptr<Token>>;

/// Generated code cannot move to more stack as it goes, so it starts with plenty.
constexpr std::size_t kParserStackBytes = Stack::kBytes - Stack::kUsualRoom;

/// ANTLR's lexer remembers its decisions for ASCII only, and is a hundred times slower on anything else. The grammar
/// treats all other characters alike, so the lexer is shown DEL in their place. Tokens keep their true text.
class Characters final : public antlr4::ANTLRInputStream {
public:
    explicit Characters(std::string_view text) : ANTLRInputStream(text.data(), text.size()) {}

    size_t LA(ssize_t offset) override {
        const size_t character = ANTLRInputStream::LA(offset);
        return character == Token::EOF ? character : std::min<size_t>(character, 0x7f);
    }
};

class Lexer final : public grammar::WoglacLexer {
public:
    Lexer(Characters& characters, u32 file) : WoglacLexer(&characters), file_(file) {}

    void finishBlockComment() override {
        auto* simulator = getInterpreter<antlr4::atn::LexerATNSimulator>();
        for (std::size_t depth = 1; depth > 0; simulator->consume(_input)) {
            const size_t first = _input->LA(1);
            if (first == Token::EOF)
                throw SyntaxError{{file_, u32(tokenStartLine), u32(tokenStartCharPositionInLine + 1), 2},
                                  "this comment is never closed",
                                  "comments nest: each '/*' needs its own '*/'"};
            if ((first == '/' && _input->LA(2) == '*') || (first == '*' && _input->LA(2) == '/')) {
                depth = first == '/' ? depth + 1 : depth - 1;
                simulator->consume(_input);
            }
        }
    }

private:
    u32 file_;
};

/// Turns the first mismatch in a statement into a `SyntaxError`.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
public:
    explicit StopAtFirstError(u32 file) : file_(file) {}

    void sync(antlr4::Parser*) override {}
    Token* recoverInline(antlr4::Parser* parser) override { throw describe(*parser, *parser->getCurrentToken()); }
    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
        throw describe(*parser, *error.getOffendingToken());
    }

private:
    SyntaxError describe(antlr4::Parser& parser, const Token& found) const {
        const Span span = spanOf(found, file_);
        const std::string text = found.getText();

        // Only the decision after a comma looks past the current token, and it wants what a list holds.
        const bool isAfterComma = &found != parser.getCurrentToken();
        const antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
        const std::string wanted = isAfterComma ? "an argument or ')'" : describe(parser, expected);
        if (found.getType() == Token::EOF)
            return {span, fmt::format("expected {}, but the file ends", wanted)};
        return {span, fmt::format("expected {}, found '{}'", wanted, firstCodePoints(text, 40)),
                hintFor(parser, found, expected)};
    }

    static std::string describe(antlr4::Parser& parser, const antlr4::misc::IntervalSet& expected) {
        if (expected.contains(size_t{Grammar::BlockUid}))
            return expected.contains(size_t{Grammar::LeftParen}) ? "an expression" : "a value";
        if (parser.getCurrentToken()->getTokenIndex() == 0)
            return expected.contains(size_t{Grammar::Number}) ? "a palette index" : "a statement";
        std::vector<std::string> words;
        for (const ssize_t type : expected.toList()) {
            const std::string word = type == Grammar::Identifier ? "a name"
                                     : type == Grammar::Number   ? "a number"
                                     : type == Grammar::String   ? "a file name in quotes"
                                                                 : parser.getVocabulary().getDisplayName(type);
            if (word == "'Float'")
                words.emplace_back("a type");
            else if (word != "'import'" && word != "'input'" && !typeNamed(word.substr(1, word.size() - 2)))
                words.push_back(word);
        }
        const std::string last = std::move(words.back());
        words.pop_back();
        return words.empty() ? last : fmt::format("{} or {}", fmt::join(words, ", "), last);
    }

    static std::string hintFor(antlr4::Parser& parser, const Token& found, const antlr4::misc::IntervalSet& expected) {
        const std::string text = found.getText();
        const bool isKeyword = found.getType() < Grammar::BlockUid && std::isalpha(static_cast<u8>(text[0]));
        const Token* previous = parser.getTokenStream()->LT(-1);
        if (previous && previous->getLine() < found.getLine() && expected.contains(size_t{Grammar::Semicolon}))
            return fmt::format("is a ';' missing at the end of line {}?", previous->getLine());
        if (isKeyword && expected.contains(size_t{Grammar::Identifier}))
            return fmt::format("'{}' is a reserved word", text);
        const bool isComparison = text == "==" || text == "!=" || text[0] == '<' || text[0] == '>';
        if (isComparison && endsInComparison(parser.getContext()))
            return "comparisons do not chain; join them with '&&'";
        if (!previous && found.getType() == Grammar::Identifier && !expected.contains(size_t{Grammar::Number}))
            return "a definition starts with its type, as in 'Float height = 64;'";
        return {};
    }

    static bool endsInComparison(antlr4::tree::ParseTree* tree) {
        for (; !tree->children.empty(); tree = tree->children.back())
            if (dynamic_cast<Grammar::ComparisonContext*>(tree))
                return tree->children.size() > 1;
        return false;
    }

    u32 file_;
};

/// Cuts the text into statements, parses each, and pairs the braces.
class Reader {
public:
    Reader(std::string_view text, u32 fileIndex, File& file, Diagnostics& diagnostics)
        : characters_(text), lexer_(characters_, fileIndex), fileIndex_(fileIndex), file_(file),
          diagnostics_(diagnostics) {
        parser_.setErrorHandler(std::make_shared<StopAtFirstError>(fileIndex));
        parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
    }

    void read() {
        try {
            while (!diagnostics_.isFlooded() && readStatement()) {
            }
            file_.isCheckable = !diagnostics_.isFlooded();
        } catch (const SyntaxError& error) {
            report(error);
            file_.isCheckable = false;
        }
    }

private:
    struct Body {
        Span brace;
        bool isLost = false; ///< Its head, or an enclosing one, had a syntax error.
        bool isInclude = false;
    };

    /// Returns false at the end of the file. Throws what makes the rest of the file unreadable.
    bool readStatement() {
        Tokens tokens = nextTokens();
        const size_t endType = tokens.back()->getType();
        Body body{spanOf(*tokens.back(), fileIndex_), isInLostBody()};
        bool isSound = true;
        if (tokens.size() > 1) {
            body.isInclude = endType == Grammar::LeftBrace && tokens.end()[-2]->getType() == Grammar::String;
            isSound = parseStatement(std::move(tokens));
        } else if (endType == Grammar::LeftBrace) {
            isSound = bodies_.empty() || !bodies_.back().isInclude;
            if (isSound)
                add({.form = Braces{}, .span = body.brace});
            else
                report({body.brace, "expected a palette index, found '{'"});
        }
        body.isLost |= !isSound;

        if (endType == Grammar::LeftBrace)
            open(body);
        else if (endType == Grammar::RightBrace && (isSound || !bodies_.empty()))
            close(body.brace);
        else if (endType == Token::EOF && !bodies_.empty())
            throw SyntaxError{bodies_.back().brace, "this '{' is never closed"};
        return endType != Token::EOF;
    }

    /// Reads up to a `;`, a brace or the end of the file, inclusive. The limits here bound the parser's recursion.
    Tokens nextTokens() {
        Tokens tokens;
        std::size_t brackets = 0;
        std::size_t openBranches = 0;
        while (true) {
            const Token& token = *tokens.emplace_back(lexer_.nextToken());
            switch (token.getType()) {
            case Grammar::Semicolon:
            case Grammar::LeftBrace:
            case Grammar::RightBrace:
            case Token::EOF: return tokens;
            case Grammar::LeftParen: limit(++brackets, kMaxNesting, "levels of nested brackets", token); break;
            case Grammar::RightParen: brackets -= brackets > 0; break;
            case Grammar::Question: limit(++openBranches, kMaxChain, "operators in one chain", token); break;
            case Grammar::Colon: openBranches -= openBranches > 0; break;
            default: break;
            }
            if (tokens.size() > kMaxStatementTokens)
                throw SyntaxError{
                    spanOf(*tokens.front(), fileIndex_),
                    fmt::format("this statement is too long: one may hold {} tokens, in chains of up to {} operators",
                                kMaxStatementTokens, kMaxChain)};
        }
    }

    void limit(std::size_t count, std::size_t most, std::string_view what, const Token& at) const {
        if (count > most)
            throw SyntaxError{spanOf(at, fileIndex_), fmt::format("more than {} {}", most, what)};
    }

    bool parseStatement(Tokens tokens) {
        const std::optional<SyntaxError> stray = findStray(tokens, fileIndex_);
        antlr4::ListTokenSource source(std::move(tokens));
        antlr4::CommonTokenStream stream(&source);
        parser_.setTokenStream(&stream); // This frees the previous parse tree.
        bool isSound = true;
        try {
            if (stray)
                throw SyntaxError(*stray);
            const bool isInInclude = !bodies_.empty() && bodies_.back().isInclude;
            add(isInInclude ? buildStatement(*parser_.voxelMapping(), file_, fileIndex_)
                            : buildStatement(*parser_.statement(), file_, fileIndex_));
        } catch (const SyntaxError& error) {
            report(error);
            isSound = false;
        }
        if (!isSound || isInLostBody()) {
            stream.fill();
            for (const Token* token : stream.getTokens())
                if (token->getType() == Grammar::Identifier)
                    file_.lostNames.insert(file_.keep(token->getText()));
        }
        return isSound;
    }

    void add(Statement statement) {
        statement.depth = bodies_.size();
        if (!isInLostBody())
            file_.statements.push_back(std::move(statement));
    }

    void open(const Body& body) {
        bodies_.push_back(body);
        if (bodies_.size() > kMaxNesting)
            throw SyntaxError{body.brace, fmt::format("more than {} levels of nested scopes", kMaxNesting)};
    }

    void close(Span brace) {
        if (bodies_.empty())
            throw SyntaxError{brace, "this '}' closes nothing"};
        // Empty braces mean nothing, and cost two bytes of source against hundreds in the checker.
        if (!isInLostBody() && std::holds_alternative<Braces>(file_.statements.back().form))
            if (file_.statements.back().depth + 1 == bodies_.size())
                file_.statements.pop_back();
        bodies_.pop_back();
    }

    bool isInLostBody() const { return !bodies_.empty() && bodies_.back().isLost; }

    void report(const SyntaxError& error) {
        Diagnostic& diagnostic = diagnostics_.error(error.span, "{}", error.message);
        if (!error.hint.empty())
            diagnostic.hints.push_back(error.hint);
    }

    Characters characters_;
    Lexer lexer_;
    Grammar parser_{nullptr};
    std::vector<Body> bodies_;
    u32 fileIndex_;
    File& file_;
    Diagnostics& diagnostics_;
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

File parse(std::string_view text, u32 file, Diagnostics& diagnostics) {
    File result;
    result.isCheckable = checkEncoding(withoutBom(text), file, diagnostics);
    if (result.isCheckable) {
        // All parsers share ANTLR's prediction caches, which its runtime does not fully guard.
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        withStack([&] { Reader(text, file, result, diagnostics).read(); }, kParserStackBytes);
    }
    return result;
}

} // namespace woglac::syntax
