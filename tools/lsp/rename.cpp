#include "compiler/ir/print_program.h"
#include "compiler/syntax/parser.h"
#include "stdlib/library.h"
#include "tools/lsp/features.h"

#include <fmt/format.h>

namespace woglac::lsp {
namespace {

/// The typed IR with numbers in place of all names but those of the exports, which games ask for.
std::string meaningOf(ir::Program program) {
    u32 next = 0;
    const auto number = [&](std::string& name) { name = std::to_string(next++); };
    std::ranges::for_each(program.variables, number, &ir::Variable::path);
    std::ranges::for_each(program.biomes, number, &ir::Biome::path);
    std::ranges::for_each(program.biomeParams, number, &ir::BiomeParam::path);
    std::ranges::for_each(program.biomeSets, number, &ir::BiomeSet::path);
    std::ranges::for_each(program.params, number, &ir::Param::name);
    std::ranges::for_each(program.nodes, number, &ir::Node::path);
    std::ranges::for_each(program.areaNames, number);
    for (ir::Rule& rule : program.rules)
        number(rule.body.path);
    for (ir::Component& component : program.components)
        number(component.body.path);
    return toString(program, stdlib::library().signatures());
}

void requireName(const std::string& text) {
    Diagnostics diagnostics;
    const std::string probe = fmt::format("rule {};", text);
    const syntax::File file = parse(probe, 0, diagnostics, syntax::Keep::TokensToo);
    if (file.tokens.size() > 1 && file.tokens[1].text == text && file.tokens[1].kind == TokenKind::Name)
        return;
    throw Refusal(fmt::format("'{}' is no name: one has letters, digits and '_', starts with no digit, and is not a "
                              "reserved word",
                              text));
}

void requireValid(const Program& program, std::string_view lead) {
    const auto error = std::ranges::find(program.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == program.diagnostics.end())
        return;
    const std::string place = error->span.line > 0 ? program.compilation.diagnostics().placeOf(error->span) + ": " : "";
    throw Refusal(fmt::format("{}: {}{}", lead, place, error->message));
}

/// Compiles the program as it would be.
void requireSameWorld(const Program& program, const std::vector<Occurrence>& occurrences, const std::string& newName) {
    requireValid(program, "a rename cannot be checked until this error is fixed");
    WorldOptions options = program.options;
    for (const Document& document : program.documents) {
        std::string& text = options.source.unsavedFiles.emplace_back(SourceText{document.path}).text;
        std::size_t copied = 0;
        for (const Occurrence& each : occurrences) {
            if (each.path == document.path) {
                text.append(document.text.bytes().substr(copied, each.offset - copied)) += newName;
                copied = each.offset + each.bytes;
            }
        }
        text += document.text.bytes().substr(copied);
    }
    const Program renamed(std::move(options), {});
    requireValid(renamed, "that name would cause an error");
    if (meaningOf(renamed.compilation.program()) != meaningOf(program.compilation.program()))
        throw Refusal(fmt::format("the world would change, since '{}' already means something there", newName));
}

} // namespace

Range prepareRename(const Cursor& cursor) {
    const Token* token = cursor.token();
    const std::optional<check::Mention> mention = token ? cursor.mentionOf(*token) : std::nullopt;
    if (!mention)
        throw Refusal("there is nothing to rename here");
    if (std::holds_alternative<const ir::Signature*>(mention->referent) ||
        std::holds_alternative<const syntax::Function*>(mention->referent))
        throw Refusal(fmt::format("'{}' is a part of the language", token->text));
    if (const auto* symbol = std::get_if<const check::Symbol*>(&mention->referent)) {
        const auto* variable = std::get_if<syntax::Variable>(&cursor.model.definitionOf(**symbol).syntax->form);
        if (variable && variable->isExport && (*symbol)->parent->kind == check::Kind::Root)
            throw Refusal(
                fmt::format("the world would change, since games and stores know the export '{}' by its name; "
                            "to rename it anyway, take 'export' off meanwhile",
                            token->text));
    }
    const check::Referent identity = cursor.model.identityOf(mention->referent);
    const auto* group = std::get_if<check::NodeGroup>(&identity);
    return cursor.document.text.rangeOf(group ? token->text.substr(0, group->name.size()) : token->text);
}

WorkspaceEdit rename(const Cursor& cursor, const std::string& newName, Workspace& workspace) {
    prepareRename(cursor);
    requireName(newName);
    const std::vector<Occurrence> occurrences = occurrencesOf(cursor, workspace);
    WorkspaceEdit edit;
    std::set<SharedProgram> affected{cursor.program};
    for (const Occurrence& each : occurrences) {
        if (!edit.changes.contains(each.location.uri))
            std::ranges::copy(workspace.allProgramsWith(each.path), std::inserter(affected, affected.end()));
        const Position start = each.location.range.start;
        edit.changes[each.location.uri].push_back(
            {{start, {start.line, start.character + static_cast<u32>(each.bytes)}}, newName});
    }
    for (const SharedProgram& program : affected)
        requireSameWorld(*program, occurrences, newName);
    return edit;
}

} // namespace woglac::lsp
