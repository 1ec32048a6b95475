#pragma once

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/tree.h"

#include <map>

namespace woglac::check {

enum class Kind : u8 {
    Root,
    Namespace,
    Biome,
    Rule,
    Component,
    Expansion,
    Node,
    Braces, ///< Also an include.
    Variable,
    Param,
    BiomeParam,
    Function,
};

/// With its article, as in "an expansion".
std::string_view describe(Kind kind);
/// Without it.
std::string_view nounOf(Kind kind);
Kind kindOf(syntax::ScopeKind kind);

constexpr bool makesFrame(Kind kind) {
    return kind == Kind::Rule || kind == Kind::Expansion || kind == Kind::Component;
}

struct Symbol;
using Overloads = std::map<std::vector<Type>, Symbol*>;

/// Whatever has a name or is a scope.
struct Symbol {
    Kind kind;
    std::string name; ///< Empty if it has none.
    Span span;
    Symbol* parent = nullptr; ///< The scope that holds it.
    Symbol* owner = nullptr;  ///< Itself, or for braces the nearest enclosing scope that is none.
    Type type = Type::Float;  ///< Of a variable or a param.
    u32 index = 0;            ///< Into the program's table of its kind.
    u32 count = 1;            ///< The nodes of an include's statement lie side by side.
    std::optional<u32> step;  ///< The statement that defines it.
    bool isNamed = false;     ///< Whether any statement reads it.
    bool isBroken = false;    ///< A scope that stands in for a faulty one. What it seems to lack is no further error.

    std::map<std::string_view, Symbol*> members;
    std::map<std::string_view, Overloads> functions;

    /// From the root. A scope without a name shows as `{}`.
    std::string path() const;
    /// As in "the rule 'village.Lane'".
    std::string title() const;
    /// For a variable, param or function: whether it can be named only within its owner.
    bool isLocal() const { return makesFrame(parent->owner->kind); }
    bool canBeNamedIn(const Symbol& other) const { return !isLocal() || parent->owner == &other; }
};

/// The scopes that enclose a point in the text, innermost first. `extend` and paths make that differ from their
/// parents.
struct ScopeChain {
    Symbol* scope;
    const ScopeChain* outer = nullptr;

    Symbol& owner() const { return *scope->owner; }
};

/// `a.b.c` gives `a.b` and `c`; a plain name has an empty prefix.
std::pair<syntax::Name, std::string_view> splitPath(const syntax::Name& path);

struct SymbolTable {
    std::deque<Symbol> symbols;
    std::deque<ScopeChain> chains; ///< The first is the root's.
};

/// The innermost member of that name, if there is one.
Symbol* lookUp(std::string_view name, const ScopeChain& scopes);

class Mentions;

/// Owns the symbols, and finds them.
class Symbols {
public:
    Symbols(Diagnostics& diagnostics, Mentions& mentions, std::unordered_set<std::string_view> lostNames);

    const ScopeChain& root() const { return chains_.front(); }
    const ScopeChain& enter(Symbol& scope, const ScopeChain& outer);

    /// The symbol is not yet a member of `parent`.
    Symbol& create(Kind kind, std::string_view name, Span span, Symbol& parent);
    /// Makes the symbol a member of its parent, or reports that the name is taken and returns the earlier holder.
    Symbol& define(Symbol& symbol);
    void defineFunction(Symbol& symbol, std::vector<Type> parameters);

    /// Returns null after reporting why. `hint` is added if the name is unknown.
    Symbol* find(const syntax::Name& path, const ScopeChain& scopes, std::string_view hint = {});
    /// As `find`, and the symbol must be of that kind.
    Symbol* find(Kind kind, const syntax::Name& path, const ScopeChain& scopes, std::string_view hint = {});

    /// Whether an earlier error may be the reason that this name is unknown here.
    bool isExcused(std::string_view name, const ScopeChain& scopes) const;
    bool hasLostNames() const { return !lostNames_.empty(); }

    /// No symbol moves, but none can be found afterwards.
    SymbolTable release() { return {std::move(symbols_), std::move(chains_)}; }

private:
    void reportUnknown(std::string_view name, Span span, const ScopeChain& searched, bool isMember,
                       std::string_view hint);

    Diagnostics& diagnostics_;
    Mentions& mentions_;
    std::unordered_set<std::string_view> lostNames_;
    std::deque<Symbol> symbols_;
    std::deque<ScopeChain> chains_;
};

} // namespace woglac::check
