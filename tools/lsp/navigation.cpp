#include "compiler/support/id.h"
#include "tools/lsp/features.h"
#include "tools/lsp/paths.h"

namespace woglac::lsp {
namespace {

std::optional<check::Referent> identityAt(const Cursor& cursor) {
    const Token* token = cursor.token();
    const std::optional<check::Mention> mention = token ? cursor.mentionOf(*token) : std::nullopt;
    return mention ? std::optional(cursor.model.identityOf(mention->referent)) : std::nullopt;
}

/// Without its ranges, and with no name if it has no place in an outline.
std::pair<syntax::Name, DocumentSymbol> entryFor(const syntax::Statement& statement) {
    using enum DocumentSymbol::Kind;
    using Entry = std::pair<syntax::Name, DocumentSymbol>;
    const auto entry = [](syntax::Name name, DocumentSymbol::Kind kind, std::string_view detail) {
        return Entry{name, {std::string(name.text), std::string(detail), kind}};
    };
    const Overloaded visit{
        [&](const syntax::Scope& scope) {
            constexpr std::array kKinds{Namespace, Enum, Struct, Class};
            constexpr std::array kWords{"namespace", "biome", "rule", "component"};
            const auto index = static_cast<std::size_t>(scope.kind);
            return entry(scope.name, kKinds[index], std::string(scope.extends ? "extend " : "") + kWords[index]);
        },
        [&](const syntax::Variable& variable) { return entry(variable.name, Variable, nameOf(variable.type)); },
        [&](const syntax::Function& function) { return entry(function.name, Function, function.signature()); },
        [&](const syntax::ParamDeclaration& param) { return entry(param.name, Property, nameOf(param.type)); },
        [&](const syntax::Node& node) { return entry(node.name, Field, "node"); },
        [](const auto&) { return Entry(); },
    };
    return std::visit(visit, statement.form);
}

} // namespace

std::vector<Occurrence> occurrencesOf(const Cursor& cursor, Workspace& workspace) {
    std::map<std::pair<std::string, std::size_t>, Occurrence> found;
    std::set<std::pair<SharedProgram, check::Referent>> followed;
    std::map<std::string, std::vector<SharedProgram>> programs;
    for (std::deque pending{cursor}; !pending.empty();) {
        const Cursor at = pending.back();
        pending.pop_back();
        const std::optional<check::Referent> identity = identityAt(at);
        if (!identity || !followed.emplace(at.program, *identity).second)
            continue;
        const auto* group = std::get_if<check::NodeGroup>(&*identity);
        for (const Token* token : at.model.tokensOf(*identity)) {
            const Document& document = at.program->documents[token->span.file];
            const std::size_t offset = document.text.offsetOf(token->begin());
            const Occurrence occurrence{document.path, offset, group ? group->name.size() : token->text.size(),
                                        at.program->locationOf(*token), at.model.mentionOf(*token)->defines};
            if (!found.try_emplace({document.path, offset}, occurrence).second)
                continue;
            if (!programs.contains(document.path))
                programs[document.path] = workspace.allProgramsWith(document.path);
            for (const SharedProgram& other : programs[document.path])
                if (const std::optional<u32> file = other->fileAt(document.path); file && other != at.program)
                    pending.emplace_back(Source(other, *file), offset);
        }
    }
    std::vector<Occurrence> all;
    all.reserve(found.size());
    for (const auto& [place, occurrence] : found)
        all.push_back(occurrence);
    return all;
}

std::vector<Location> definitionsOf(const Cursor& cursor, const Imports& imports) {
    const Token* at = cursor.token();
    if (at && at->kind == TokenKind::String)
        if (const auto path = imports.find(at->text.substr(1, at->text.size() - 2), cursor.document.path))
            return {{uriOf(*path)}};
    const std::optional<check::Mention> mention = at ? cursor.mentionOf(*at) : std::nullopt;
    if (!mention)
        return {};
    // The reading of a param or a node means one declaration. A setting or an expansion means them all.
    const auto* symbol = std::get_if<const check::Symbol*>(&mention->referent);
    const auto isMeant = [&](const check::Mention& other) {
        const auto* defined = std::get_if<const check::Symbol*>(&other.referent);
        return other.defines && (!symbol || (defined && (*defined)->step == (*symbol)->step));
    };
    std::vector<Location> locations;
    for (const Token* token : cursor.model.tokensOf(cursor.model.identityOf(mention->referent)))
        if (isMeant(*cursor.model.mentionOf(*token)))
            locations.push_back(cursor.program->locationOf(*token));
    return locations;
}

std::vector<DocumentHighlight> highlightsOf(const Cursor& cursor) {
    std::vector<DocumentHighlight> highlights;
    if (const std::optional<check::Referent> identity = identityAt(cursor))
        for (const Token* token : cursor.model.tokensOf(*identity))
            if (token->span.file == cursor.file)
                highlights.push_back({cursor.document.text.rangeOf(token->text)});
    return highlights;
}

std::vector<DocumentSymbol> outlineOf(const Source& source) {
    const Text& text = source.document.text;
    std::vector<DocumentSymbol> outline;
    std::vector lists{&outline}; // For each depth, where its entries go.
    for (const syntax::Statement& statement : source.model.files[source.file].statements) {
        lists.resize(statement.depth + 1);
        auto [name, entry] = entryFor(statement);
        if (!name) {
            lists.push_back(lists.back());
            continue;
        }
        const auto last = tokenFrom(source.tokens, statement.end);
        const bool isClosed = last != source.tokens.end() && last->endsStatement();
        entry.selectionRange = text.rangeOf(text.partAt(name.span));
        entry.range = {text.positionOf(text.offsetOf(statement.span)),
                       text.positionOf(text.offsetOf((isClosed ? last : last - 1)->end()))};
        lists.push_back(&lists.back()->emplace_back(std::move(entry)).children);
    }
    return outline;
}

} // namespace woglac::lsp
