#pragma once

#include "compiler/check/symbols.h"

/// What the checker has learnt of a program's text, errors or not. Editors ask it.
namespace woglac::check {

/// These three are known by their names alone, so that no one statement defines them.
struct StructureParam {
    u32 index; ///< Into the program's params.
    auto operator<=>(const StructureParam&) const = default;
};
struct NodeGroup {
    u32 component;
    std::string_view name;
    auto operator<=>(const NodeGroup&) const = default;
};
struct AreaName {
    std::string_view name;
    auto operator<=>(const AreaName&) const = default;
};

/// What a name stands for. A `syntax::Function` is one of the prelude, and a `Signature` one of a built-in.
using Referent = std::variant<const Symbol*, const syntax::Parameter*, StructureParam, NodeGroup, AreaName,
                              const ir::Signature*, const syntax::Function*>;

/// One name in the text.
struct Mention {
    Referent referent;
    bool defines = false;
    std::optional<ir::ExprId> value; ///< Of a call, unless it stands in a function.
};

/// The mentions of a program while it is being checked, by their path's start and their place in that path.
class Mentions {
public:
    using Place = std::pair<std::array<u32, 3>, u32>;

    /// `path` may be the start of a longer one. The mention is of its last name.
    void add(const syntax::Name& path, const Mention& mention) {
        if (areWanted)
            all.try_emplace({path.span.start(), std::ranges::count(path.text, '.')}, mention);
    }

    bool areWanted = false;
    std::map<Place, Mention> all;
};

struct PlacedStatement {
    const syntax::Statement* syntax;
    const ScopeChain *outside, *inside; ///< The second is null without a body.
    const Symbol *symbol, *target;      ///< What it defines, and what it applies to. Either may be null.
};

struct Traits {
    Type type;
    Dim dim;
    bool usesFrame;
};

class Model {
public:
    /// Null if the token names nothing that is known.
    const Mention* mentionOf(const syntax::Token& token) const;
    /// The same for all names that must be renamed together.
    Referent identityOf(const Referent& referent) const;
    /// In text order, file by file.
    std::vector<const syntax::Token*> tokensOf(const Referent& identity) const;

    /// The innermost statement that has begun and not ended just before a place. Null at the root.
    const PlacedStatement* statementAt(Span place) const;
    const ScopeChain& scopesAt(Span place) const;
    const PlacedStatement& definitionOf(const Symbol& symbol) const { return statements.at(symbol.step.value()); }
    /// The comment above a statement, or else that after its head, without its marks.
    std::string commentOn(const syntax::Statement& statement) const;

    /// The value of a variable or a call, and its traits, unless an error has a part in it.
    std::optional<std::pair<ir::ExprId, Traits>> valueOf(const Mention& mention) const;

    std::deque<syntax::File> files; ///< By their numbers.
    SymbolTable symbols;
    std::vector<PlacedStatement> statements; ///< In the order of the whole program, without the imports.
    std::map<const syntax::Token*, Mention> mentions;

    u32 edition = 1;
    std::vector<ir::Param> params;
    std::vector<ir::ExprId> variableValues;
    std::vector<std::optional<Traits>> traits; ///< For each expression.
};

} // namespace woglac::check
