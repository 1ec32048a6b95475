#include "compiler/syntax/statement_parser.h"

#include "compiler/support/text.h"
#include "compiler/syntax/strays.h"

#include <fmt/format.h>

#include <cctype>
#include <set>

namespace woglac::syntax {
namespace {

/// Turns the first mismatch in a statement into a `SyntaxError`.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
public:
    explicit StopAtFirstError(u32 file) : file_(file) {}

    void sync(antlr4::Parser*) override {}
    antlr4::Token* recoverInline(antlr4::Parser* parser) override {
        throw describe(*parser, *parser->getCurrentToken());
    }
    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
        throw describe(*parser, *error.getOffendingToken());
    }

private:
    SyntaxError describe(antlr4::Parser& parser, const antlr4::Token& found) const {
        const Span span = spanOf(found, file_);
        const std::string text = found.getText();

        // Only the decision after a comma looks past the current token, and it wants what a list holds.
        const bool isAfterComma = &found != parser.getCurrentToken();
        const antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
        const std::string wanted = isAfterComma ? "an argument or ')'" : describe(parser, expected);
        if (found.getType() == antlr4::Token::EOF)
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

    static std::string hintFor(antlr4::Parser& parser, const antlr4::Token& found,
                               const antlr4::misc::IntervalSet& expected) {
        const std::string text = found.getText();
        const bool isKeyword = found.getType() < Grammar::BlockUid && std::isalpha(static_cast<u8>(text[0]));
        const antlr4::Token* previous = parser.getTokenStream()->LT(-1);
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

Lexemes copiesOf(LexemeViews lexemes) {
    Lexemes copies;
    for (antlr4::Token* lexeme : lexemes)
        copies.push_back(std::make_unique<antlr4::CommonToken>(lexeme));
    return copies;
}

std::size_t countBefore(LexemeViews lexemes, Span place) {
    return std::ranges::count_if(
        lexemes, [&](const antlr4::Token* lexeme) { return spanOf(*lexeme, place.file).start() < place.start(); });
}

/// Null unless the form defines a name.
const Expr** valueOf(Form& form) {
    if (auto* variable = std::get_if<Variable>(&form))
        return &variable->value;
    if (auto* function = std::get_if<Function>(&form))
        return &function->body;
    auto* param = std::get_if<ParamDeclaration>(&form);
    return param ? &param->defaultValue : nullptr;
}

} // namespace

StatementParser::StatementParser(File& file, u32 fileIndex) : file_(file), fileIndex_(fileIndex) {
    parser_.setErrorHandler(std::make_shared<StopAtFirstError>(fileIndex));
    parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
}

Statement StatementParser::parse(LexemeViews lexemes, bool isInInclude) {
    return parse(copiesOf(lexemes), isInInclude, file_.tokens);
}

Statement StatementParser::parse(Lexemes lexemes, bool isInInclude, std::span<Token> tokens) {
    if (const std::optional<SyntaxError> stray = findStray(lexemes, fileIndex_))
        throw SyntaxError(*stray);
    antlr4::ListTokenSource source(std::move(lexemes));
    antlr4::CommonTokenStream stream(&source);
    parser_.setTokenStream(&stream); // This frees the previous parse tree.
    const auto build = [&](auto& tree) {
        if (!tokens.empty())
            assignRoles(tree, fileIndex_, tokens);
        return buildStatement(tree, file_, fileIndex_);
    };
    return isInInclude ? build(*parser_.voxelMapping()) : build(*parser_.statement());
}

std::optional<Statement> StatementParser::tryToParse(LexemeViews lexemes, std::initializer_list<std::size_t> tail) {
    Lexemes all = copiesOf(lexemes);
    for (const std::size_t type : tail)
        all.push_back(std::make_unique<antlr4::CommonToken>(type, "0"));
    try {
        return parse(std::move(all), false, {});
    } catch (const SyntaxError&) {
        return std::nullopt;
    }
}

std::optional<Statement> StatementParser::salvage(LexemeViews lexemes, Span error) {
    const LexemeViews sound = lexemes.first(countBefore(lexemes, error));
    const auto equals = std::ranges::find_if(
        sound, [](const antlr4::Token* lexeme) { return lexeme->getText() == "=" || lexeme->getText() == "?="; });
    if (equals != sound.end()) {
        std::optional<Statement> definition =
            tryToParse({sound.begin(), equals + 1}, {Grammar::Number, Grammar::Semicolon});
        if (const Expr** value = definition ? valueOf(definition->form) : nullptr) {
            static constexpr Expr kError{ExprKind::Error};
            *value = &kError;
            return definition;
        }
    }
    const bool hasBody = lexemes.back()->getType() == Grammar::LeftBrace;
    std::optional<Statement> head = hasBody ? tryToParse(sound, {Grammar::LeftBrace}) : std::nullopt;
    return head && !std::holds_alternative<Include>(head->form) ? head : std::nullopt;
}

std::size_t findRestart(LexemeViews lexemes, Span error) {
    static const std::set<std::string_view> kStarts{"export", "import",    "pragma", "namespace", "extend",
                                                    "rule",   "component", "param",  "condition", "node"};
    for (std::size_t i = std::max<std::size_t>(countBefore(lexemes, error), 1); i + 1 < lexemes.size(); ++i) {
        const std::string word = lexemes[i]->getText();
        const bool isBiome = word == "biome" && lexemes[i + 1]->getType() != Grammar::LeftParen;
        if (lexemes[i]->getLine() > lexemes[i - 1]->getLine() && (kStarts.contains(word) || typeNamed(word) || isBiome))
            return i;
    }
    return lexemes.size();
}

} // namespace woglac::syntax
