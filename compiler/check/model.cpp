#include "compiler/check/model.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac::check {
namespace {

using syntax::Token;

std::string_view withoutMarks(std::string_view comment) {
    if (comment.starts_with("/*"))
        return trimmed(comment.substr(2, comment.size() - 4));
    return trimmed(comment.substr(std::min(comment.find_first_not_of('/'), comment.size())));
}

u32 lastLineOf(const Token& token) { return token.span.line + std::ranges::count(token.text, '\n'); }

} // namespace

const Mention* Model::mentionOf(const Token& token) const {
    const auto found = mentions.find(&token);
    return found == mentions.end() ? nullptr : &found->second;
}

Referent Model::identityOf(const Referent& referent) const {
    const auto* symbol = std::get_if<const Symbol*>(&referent);
    if (symbol && (*symbol)->kind == Kind::Param)
        return StructureParam{(*symbol)->index};
    if (symbol && (*symbol)->kind == Kind::Node)
        if (const PlacedStatement& node = definitionOf(**symbol); node.target)
            return NodeGroup{node.target->index, std::get<syntax::Node>(node.syntax->form).name.text};
    return referent;
}

std::vector<const Token*> Model::tokensOf(const Referent& identity) const {
    std::vector<const Token*> tokens;
    for (const auto& [token, mention] : mentions)
        if (identityOf(mention.referent) == identity)
            tokens.push_back(token);
    std::ranges::sort(tokens, {}, [](const Token* token) { return token->span.start(); });
    return tokens;
}

const PlacedStatement* Model::statementAt(Span place) const {
    const auto found = std::find_if(statements.rbegin(), statements.rend(), [&](const PlacedStatement& each) {
        return each.syntax->span.start() < place.start() && place.start() <= each.syntax->end.start();
    });
    return found == statements.rend() ? nullptr : &*found;
}

const ScopeChain& Model::scopesAt(Span place) const {
    const PlacedStatement* statement = statementAt(place);
    if (!statement)
        return symbols.chains.front();
    const bool isInBody = statement->inside && statement->syntax->headEnd.start() < place.start();
    return isInBody ? *statement->inside : *statement->outside;
}

std::string Model::commentOn(const syntax::Statement& statement) const {
    const std::span<const Token> tokens = files[statement.span.file].tokens;
    std::deque<std::string_view> lines;
    for (auto at = syntax::tokenFrom(tokens, statement.span); at != tokens.begin(); --at) {
        const Token& above = at[-1];
        const bool trails = at - 1 != tokens.begin() && lastLineOf(at[-2]) == above.span.line;
        if (above.kind != syntax::TokenKind::Comment || lastLineOf(above) + 1 < at->span.line || trails)
            break;
        lines.push_front(withoutMarks(above.text));
    }
    const auto end = syntax::tokenFrom(tokens, statement.headEnd);
    if (lines.empty() && tokens.end() - end > 1 && end[1].kind == syntax::TokenKind::Comment &&
        end[1].span.line == end->span.line)
        lines.push_back(withoutMarks(end[1].text));
    return fmt::to_string(fmt::join(lines, "\n"));
}

std::optional<std::pair<ir::ExprId, Traits>> Model::valueOf(const Mention& mention) const {
    std::optional<ir::ExprId> id = mention.value;
    if (const auto* symbol = std::get_if<const Symbol*>(&mention.referent); symbol && (*symbol)->kind == Kind::Variable)
        id = variableValues.at((*symbol)->index);
    if (!id || *id >= traits.size() || !traits[*id])
        return std::nullopt;
    return std::pair(*id, *traits[*id]);
}

} // namespace woglac::check
