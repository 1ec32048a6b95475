#include "compiler/syntax/lexer.h"

#include "compiler/support/stack.h"
#include "compiler/support/text.h"

#include <cctype>

namespace woglac::syntax {
namespace {

constexpr std::size_t kEnd = antlr4::Token::EOF;

/// ANTLR's lexer remembers its decisions for ASCII only, and is a hundred times slower on anything else. The grammar
/// treats all other characters alike, so the lexer is shown DEL in their place. Tokens keep their true text.
class Characters final : public antlr4::ANTLRInputStream {
public:
    explicit Characters(std::string_view text) : ANTLRInputStream(text.data(), text.size()) {}

    size_t LA(ssize_t offset) override {
        const size_t character = ANTLRInputStream::LA(offset);
        return character == kEnd ? character : std::min<size_t>(character, 0x7f);
    }
};

TokenKind kindOf(std::size_t type, std::string_view text) {
    switch (type) {
    case Grammar::Identifier: return TokenKind::Name;
    case Grammar::Number: return TokenKind::Number;
    case Grammar::BlockUid: return TokenKind::BlockUid;
    case Grammar::String: return TokenKind::String;
    case Grammar::LineComment:
    case Grammar::BlockComment: return TokenKind::Comment;
    case Grammar::Stray: return TokenKind::Stray;
    default: break;
    }
    if (typeNamed(text))
        return TokenKind::Type;
    return std::isalpha(static_cast<u8>(text[0])) ? TokenKind::Keyword : TokenKind::Punctuation;
}

Role roleOf(std::string_view mark, const antlr4::ParserRuleContext& rule) {
    const auto isWithin = [&](std::size_t index) {
        return static_cast<antlr4::RuleContext*>(rule.parent)->getRuleIndex() == index;
    };
    switch (rule.getRuleIndex()) {
    case Grammar::RuleOperand: return Role::Prefix;
    case Grammar::RuleSignedNumber:
    case Grammar::RulePragma: return mark == "-" || mark == "#" || mark == "~" ? Role::Prefix : Role::Plain;
    case Grammar::RuleExpansion: return mark == "!" || mark == ":" ? Role::Prefix : Role::Plain;
    case Grammar::RuleCondition: return mark == "+" ? Role::Prefix : Role::Plain;
    case Grammar::RuleBranch: return mark == "?" && rule.children.size() == 2 ? Role::Prefix : Role::Plain;
    case Grammar::RuleSide: return Role::Suffix;
    case Grammar::RuleNodeFlags:
    case Grammar::RuleArea: return mark == "(" || mark == ")" || mark == ";" ? Role::Plain : Role::Flag;
    case Grammar::RuleParameters: return mark == "(" ? Role::CallOpen : Role::Plain;
    case Grammar::RuleArguments:
        return mark == "(" && (isWithin(Grammar::RulePrimary) || isWithin(Grammar::RuleMethodCall)) ? Role::CallOpen
                                                                                                    : Role::Plain;
    case Grammar::RulePrimary:
        if (mark == "#" || mark == "~")
            return Role::Prefix;
        return mark == "(" && rule.start->getType() != Grammar::LeftParen ? Role::CallOpen : Role::Plain;
    default: return Role::Plain;
    }
}

} // namespace

class Lexer::Generated final : public grammar::WoglacLexer {
public:
    Generated(std::unique_ptr<Characters> characters, u32 file)
        : WoglacLexer(characters.get()), characters_(std::move(characters)), file_(file) {}

    void finishBlockComment() override {
        auto* simulator = getInterpreter<antlr4::atn::LexerATNSimulator>();
        for (std::size_t depth = 1; depth > 0; simulator->consume(_input)) {
            const size_t first = _input->LA(1);
            if (first == kEnd)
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
    std::unique_ptr<Characters> characters_;
    u32 file_;
};

Lexer::Lexer(std::string_view text, u32 file, std::vector<Token>* record)
    : generated_(std::make_unique<Generated>(std::make_unique<Characters>(text), file)), file_(file), record_(record),
      unrecorded_(withoutBom(text)) {}

Lexer::~Lexer() = default;

std::unique_ptr<antlr4::Token> Lexer::next() {
    while (true) {
        std::unique_ptr<antlr4::Token> lexeme = generated_->nextToken();
        if (record_ && lexeme->getType() != kEnd)
            record(*lexeme);
        if (lexeme->getChannel() == antlr4::Token::DEFAULT_CHANNEL)
            return lexeme;
    }
}

void Lexer::record(const antlr4::Token& lexeme) {
    const Span span = spanOf(lexeme, file_);
    unrecorded_.remove_prefix(firstCodePoints(unrecorded_, lexeme.getStartIndex() - recordedCodePoints_).size());
    recordedCodePoints_ = lexeme.getStartIndex();
    const std::string_view text = firstCodePoints(unrecorded_, span.length);
    record_->push_back({kindOf(lexeme.getType(), text), Role::Plain, span, text});
}

void assignRoles(antlr4::tree::ParseTree& statement, u32 file, std::span<Token> tokens) {
    const auto& rule = static_cast<antlr4::ParserRuleContext&>(statement);
    for (antlr4::tree::ParseTree* child : statement.children) {
        auto* leaf = dynamic_cast<antlr4::tree::TerminalNode*>(child);
        if (!leaf) {
            withStack([&] { assignRoles(*child, file, tokens); });
            continue;
        }
        Token& token = *tokenFrom(tokens, spanOf(*leaf->getSymbol(), file));
        if (token.kind == TokenKind::Punctuation)
            token.role = roleOf(token.text, rule);
        else if (rule.getRuleIndex() == Grammar::RuleName)
            token.kind = TokenKind::Name;
    }
}

} // namespace woglac::syntax
