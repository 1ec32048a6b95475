#include "compiler/check/pragmas.h"
#include "compiler/check/prelude.h"
#include "compiler/support/block_states.h"
#include "compiler/support/text.h"
#include "stdlib/library.h"
#include "tools/lsp/features.h"

#include <fmt/format.h>

#include <cctype>

namespace woglac::lsp {
namespace {

namespace fs = std::filesystem;
using check::Kind;
using check::Symbol;
using ItemKind = CompletionItem::Kind;
using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kUidStart = "block.";

bool isWordCharacter(char character) { return std::isalnum(static_cast<u8>(character)) != 0 || character == '_'; }

ItemKind itemKindOf(Kind kind) {
    switch (kind) {
    case Kind::Namespace: return ItemKind::Module;
    case Kind::Biome: return ItemKind::Enum;
    case Kind::Rule: return ItemKind::Struct;
    case Kind::Component: return ItemKind::Class;
    case Kind::Node: return ItemKind::Field;
    case Kind::Variable: return ItemKind::Variable;
    default: return ItemKind::Property;
    }
}

/// Decides from the words before the cursor what may follow, since a statement that is being typed seldom parses.
class Completer {
public:
    Completer(const Cursor& cursor, const std::vector<std::string>& lookupDirectories)
        : cursor_(cursor), model_(cursor.model), lookupDirectories_(lookupDirectories),
          scopes_(model_.scopesAt(cursor.place())) {}

    std::vector<CompletionItem> complete() {
        const std::string_view text = cursor_.document.text.bytes().substr(0, cursor_.offset);
        const std::string_view line = text.substr(text.find_last_of("\r\n") + 1);
        const std::string_view path = endOf(line, [](char each) { return isWordCharacter(each) || each == '.'; });
        const Token* token = cursor_.token();
        if (token && token->kind == TokenKind::Comment && token->begin() < cursor_.pointer())
            return {};
        if (std::ranges::count(line, '"') % 2 == 1) {
            offerFiles(line);
        } else if (path.starts_with(kUidStart)) {
            typed_ = path;
            offerBlocks();
        } else if (path.empty() || std::isdigit(static_cast<u8>(path[0])) == 0) {
            typed_ = endOf(path, isWordCharacter);
            offerNames(Cursor(cursor_, cursor_.offset - typed_.size()).statementSoFar());
        }
        return std::move(items_);
    }

private:
    static std::string_view endOf(std::string_view text, bool (*belongs)(char)) {
        return text.substr(std::find_if_not(text.rbegin(), text.rend(), belongs).base() - text.begin());
    }

    void offerNames(std::span<const Token* const> before) {
        if (before.empty())
            return offerStatements();
        const Token& last = *before.back();
        const Token* prefix = last.text == "." ? cursor_.before(last) : nullptr;
        const Symbol* scope = prefix ? cursor_.lookUpPath(*prefix) : nullptr;
        const std::optional<OpenCall> call = openCallIn(cursor_, before);
        const auto isArgument = [&](std::string_view keyword, u32 index) {
            return call && call->name->text == keyword && call->argument == index &&
                   (last.text == "," || last.text == "(");
        };

        if (last.text == "pragma") {
            offerPragmas(scopes_.owner());
        } else if (prefix) {
            if (scope && cursor_.follows(cursor_.startOfPath(*prefix), "pragma"))
                offerPragmas(*scope);
            else if (scope)
                offerMembers(*scope, [](Kind) { return true; });
        } else if (last.text == "::") {
            offerAfterColons(last);
        } else if (last.text == "->") {
            offerVisible(
                [](Kind kind) { return kind == Kind::Namespace || kind == Kind::Rule || kind == Kind::Component; });
            offerKeywords({"void", "block", "node"});
        } else if (last.text == "param") {
            offerParams();
        } else if (last.text == "export" || last.text == "input") {
            offerTypes();
        } else if (isArgument("biome", 0)) {
            offerVisible(
                [](Kind kind) { return kind == Kind::Namespace || kind == Kind::Biome || kind == Kind::BiomeParam; });
        } else if (isArgument("biome", 1)) {
            offerKeywords({"nearest", "nearestSet", "weighted"});
        } else if (isArgument("area", 1)) {
            offerAreas();
        } else if (isArgument("area", 2)) {
            offerKeywords({"distance", "floor"});
        } else if (last.kind != TokenKind::Type) {
            offerValues();
        }
    }

    void offerStatements() {
        offerTypes();
        offerKeywords({"export", "input", "import", "pragma", "namespace", "extend", "biome", "rule", "component"});
        if (makesFrame(scopes_.owner().kind) || scopes_.owner().kind == Kind::Biome)
            offerKeywords({"param", "condition"});
        if (scopes_.owner().kind == Kind::Component)
            offerKeywords({"node", "area", "block"});
    }

    void offerValues() {
        for (const syntax::Parameter& parameter : parametersAt(model_, cursor_.place()))
            offer(parameter.name.text, ItemKind::Variable, nameOf(parameter.type));
        offerVisible([](Kind kind) { return kind != Kind::BiomeParam; });
        offerLibrary();
        offerKeywords({"true", "false", "biome", "area", "block"});
    }

    /// In an expansion, a group of nodes follows. Elsewhere it is a function.
    void offerAfterColons(const Token& colons) {
        const Token* name = cursor_.before(colons);
        const Symbol* component = name ? cursor_.lookUpPath(*name) : nullptr;
        if (!component || component->kind != Kind::Component) {
            offerVisible([](Kind kind) { return kind == Kind::Function || kind == Kind::Namespace; });
            return offerLibrary();
        }
        for (const check::PlacedStatement& statement : model_.statements)
            if (const auto* node = std::get_if<syntax::Node>(&statement.syntax->form);
                node && node->name && statement.target == component)
                offer(node->name.text, ItemKind::Field, "node");
    }

    void offerParams() {
        if (scopes_.owner().kind == Kind::Biome)
            offerVisible([](Kind kind) { return kind == Kind::BiomeParam || kind == Kind::Namespace; });
        else
            for (const auto& [name, type] : model_.params)
                offer(name, ItemKind::Property, nameOf(type));
        offerTypes();
    }

    void offerAreas() {
        for (const check::PlacedStatement& statement : model_.statements)
            if (const auto* area = std::get_if<syntax::Area>(&statement.syntax->form); area && area->name)
                offer(area->name.text, ItemKind::Field, "area");
    }

    void offerPragmas(const Symbol& target) {
        for (const check::Pragma& pragma : check::pragmas())
            if (pragma.target == target.kind)
                offer(pragma.name, ItemKind::Property, pragma.values());
    }

    void offerBlocks() {
        for (const std::string_view uid : kFixedUids)
            offer(uid, ItemKind::EnumMember);
        for (const syntax::File& file : model_.files)
            for (const Token& token : file.tokens)
                if (token.kind == TokenKind::BlockUid && token.begin() != typed_.data())
                    offer(trimmed(withoutStates(token.text)), ItemKind::EnumMember);
    }

    void offerFiles(std::string_view line) {
        const std::string_view name = line.substr(line.rfind('"') + 1);
        const std::string_view keyword = endOf(trimmed(line.substr(0, line.rfind('"'))), isWordCharacter);
        const std::string_view extension = keyword == "import" ? ".woglac" : keyword == "include" ? ".vox" : ".png";
        typed_ = name.substr(name.rfind('/') + 1);
        std::vector<fs::path> folders(lookupDirectories_.begin(), lookupDirectories_.end());
        folders.push_back(fs::path(cursor_.document.path).parent_path());
        for (const fs::path& folder : folders) {
            std::error_code absent;
            for (const auto& entry :
                 fs::directory_iterator(folder / name.substr(0, name.size() - typed_.size()), absent)) {
                const std::string label = entry.path().filename();
                if (entry.is_directory(absent) && !label.starts_with('.'))
                    offer(label, ItemKind::Folder);
                else if (label.ends_with(extension) && entry.path() != cursor_.document.path)
                    offer(label, ItemKind::File);
            }
        }
    }

    void offerVisible(bool (*isWanted)(Kind)) {
        for (const check::ScopeChain* at = &scopes_; at; at = at->outer)
            offerMembers(*at->scope, isWanted);
    }

    void offerMembers(const Symbol& scope, bool (*isWanted)(Kind)) {
        const auto isInReach = [&](const Symbol& symbol) {
            return symbol.kind < Kind::Variable || symbol.canBeNamedIn(scopes_.owner());
        };
        for (const auto& [name, symbol] : scope.members) {
            if (isWanted(symbol->kind) && isInReach(*symbol))
                offer(name, itemKindOf(symbol->kind),
                      symbol->kind >= Kind::Variable ? nameOf(symbol->type) : nounOf(symbol->kind),
                      model_.commentOn(*model_.definitionOf(*symbol).syntax));
        }
        for (const auto& [name, overloads] : scope.functions)
            if (const Symbol* first = overloads.begin()->second; isWanted(Kind::Function) && isInReach(*first))
                offerFunction(name, first);
    }

    void offerLibrary() {
        for (const stdlib::Function& function : stdlib::library().functions()) {
            const ir::Signature& first = stdlib::library().signatures()[function.overloads.at(0)];
            const ir::Role role = first.parameters.empty() ? ir::Role::Plain : first.parameters[0].role;
            if (role != ir::Role::BiomeParam && role != ir::Role::Layout)
                offerFunction(function.name, &first);
        }
        for (const PreludeFunction& function : prelude())
            offerFunction(function.name, function.overloads[0]);
    }

    void offerFunction(std::string_view name, const check::Referent& function) {
        const Callable callable = describeCallable(model_, function);
        offer(name, ItemKind::Function, callable.signature, callable.description);
    }

    void offerTypes() { offerKeywords({"Float", "Float2", "Float3", "Bool", "Block", "Rule", "ComponentNode"}); }

    void offerKeywords(Words words) {
        for (const std::string_view word : words)
            offer(word, ItemKind::Keyword);
    }

    /// What is offered first hides the rest, and is listed first. Functions and values have separate names.
    void offer(std::string_view label, ItemKind kind, std::string_view detail = {},
               std::string_view documentation = {}) {
        if (!offered_.emplace(label, kind == ItemKind::Function).second)
            return;
        const auto unlessEmpty = [](std::string_view text) {
            return text.empty() ? std::nullopt : std::optional<std::string>(text);
        };
        items_.push_back({std::string(label),
                          kind,
                          unlessEmpty(detail),
                          unlessEmpty(documentation),
                          {cursor_.document.text.rangeOf(typed_), std::string(label)},
                          fmt::format("{:06}", items_.size())});
    }

    const Cursor& cursor_;
    const check::Model& model_;
    const std::vector<std::string>& lookupDirectories_;
    const check::ScopeChain& scopes_;
    std::string_view typed_; ///< What an item replaces.
    std::set<std::pair<std::string, bool>> offered_;
    std::vector<CompletionItem> items_;
};

} // namespace

std::vector<CompletionItem> completionsAt(const Cursor& cursor, const std::vector<std::string>& lookupDirectories) {
    return Completer(cursor, lookupDirectories).complete();
}

} // namespace woglac::lsp
