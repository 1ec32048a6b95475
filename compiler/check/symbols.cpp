#include "compiler/check/symbols.h"

#include "compiler/check/model.h"
#include "compiler/support/spelling.h"

#include <fmt/format.h>

namespace woglac::check {

std::string_view describe(Kind kind) {
    constexpr std::array<std::string_view, 12> kWords{"the root scope", "a namespace",  "a biome",       "a rule",
                                                      "a component",    "an expansion", "a node",        "a scope",
                                                      "a variable",     "a param",      "a biome param", "a function"};
    return kWords[static_cast<int>(kind)];
}

std::string_view nounOf(Kind kind) { return describe(kind).substr(describe(kind).find(' ') + 1); }

Kind kindOf(syntax::ScopeKind kind) {
    constexpr std::array kKinds{Kind::Namespace, Kind::Biome, Kind::Rule, Kind::Component};
    return kKinds[static_cast<int>(kind)];
}

std::string Symbol::path() const {
    std::vector<std::string_view> names;
    for (const Symbol* symbol = this; symbol->parent; symbol = symbol->parent)
        names.push_back(symbol->name.empty() ? std::string_view("{}") : symbol->name);
    return fmt::to_string(fmt::join(names.rbegin(), names.rend(), "."));
}

std::string Symbol::title() const {
    return name.empty() ? std::string(describe(kind)) : fmt::format("the {} '{}'", nounOf(kind), path());
}

std::pair<syntax::Name, std::string_view> splitPath(const syntax::Name& path) {
    const std::size_t dot = path.text.rfind('.');
    if (dot == std::string_view::npos)
        return {{}, path.text};
    return {{path.text.substr(0, dot), path.span}, path.text.substr(dot + 1)};
}

Symbol* lookUp(std::string_view name, const ScopeChain& scopes) {
    for (const ScopeChain* at = &scopes; at; at = at->outer)
        if (const auto member = at->scope->members.find(name); member != at->scope->members.end())
            return member->second;
    return nullptr;
}

Symbols::Symbols(Diagnostics& diagnostics, Mentions& mentions, std::unordered_set<std::string_view> lostNames)
    : diagnostics_(diagnostics), mentions_(mentions), lostNames_(std::move(lostNames)) {
    Symbol& root = symbols_.emplace_back(Symbol{Kind::Root});
    root.owner = &root;
    chains_.push_back({&root});
}

const ScopeChain& Symbols::enter(Symbol& scope, const ScopeChain& outer) {
    return chains_.emplace_back(ScopeChain{&scope, &outer});
}

Symbol& Symbols::create(Kind kind, std::string_view name, Span span, Symbol& parent) {
    Symbol& symbol = symbols_.emplace_back(Symbol{kind, std::string(name), span, &parent});
    symbol.owner = kind == Kind::Braces ? parent.owner : &symbol;
    symbol.isBroken = parent.isBroken;
    if (parent.isBroken)
        lostNames_.insert(symbol.name);
    return symbol;
}

Symbol& Symbols::define(Symbol& symbol) {
    Symbol& holder = *symbol.parent->members.try_emplace(symbol.name, &symbol).first->second;
    if (&holder != &symbol) {
        Diagnostic& error = diagnostics_.error(symbol.span, "'{}' is defined twice in one scope", symbol.name);
        error.hint("it is already {} at {}", describe(holder.kind), diagnostics_.placeOf(holder.span));
        if (holder.kind == symbol.kind && symbol.kind <= Kind::Component)
            error.hint("write 'extend' before this statement to add to it");
        symbol.isBroken = true;
    }
    return holder;
}

void Symbols::defineFunction(Symbol& symbol, std::vector<Type> parameters) {
    const Symbol* holder =
        symbol.parent->functions[symbol.name].try_emplace(std::move(parameters), &symbol).first->second;
    if (holder != &symbol)
        diagnostics_.error(symbol.span, "the function '{}' is defined twice with the same parameter types", symbol.name)
            .hint("the first definition is at {}", diagnostics_.placeOf(holder->span));
}

Symbol* Symbols::find(const syntax::Name& path, const ScopeChain& scopes, std::string_view hint) {
    Symbol* found = nullptr;
    for (std::size_t start = 0; start < path.text.size();) {
        const std::string_view name = path.text.substr(start, path.text.find('.', start) - start);
        const ScopeChain members{found};
        const ScopeChain& searched = found ? members : scopes;
        found = lookUp(name, searched);
        if (!found) {
            reportUnknown(name, path.span, searched, start > 0, hint);
            return nullptr;
        }
        mentions_.add({path.text.substr(0, start + name.size()), path.span}, {found});
        start += name.size() + 1;
    }
    return found;
}

Symbol* Symbols::find(Kind kind, const syntax::Name& path, const ScopeChain& scopes, std::string_view hint) {
    Symbol* found = find(path, scopes, hint);
    if (!found || found->kind == kind)
        return found;
    diagnostics_.error(path.span, "'{}' is {}, not {}", path.text, describe(found->kind), describe(kind));
    return nullptr;
}

bool Symbols::isExcused(std::string_view name, const ScopeChain& scopes) const {
    for (const ScopeChain* at = &scopes; at; at = at->outer)
        if (at->scope->isBroken)
            return true;
    return lostNames_.contains(name);
}

void Symbols::reportUnknown(std::string_view name, Span span, const ScopeChain& searched, bool isMember,
                            std::string_view hint) {
    if (isExcused(name, searched))
        return;
    Diagnostic& error = isMember ? diagnostics_.error(span, "{} has no member '{}'", searched.scope->title(), name)
                                 : diagnostics_.error(span, "unknown name '{}'", name);
    if (diagnostics_.isFlooded())
        return;

    SpellingHint spelling(name);
    for (const ScopeChain* at = &searched; at; at = at->outer)
        for (const auto& [member, symbol] : at->scope->members)
            spelling.consider(member);
    spelling.addTo(error);
    const auto namesake = std::ranges::find(symbols_, name, &Symbol::name);
    if (!hint.empty())
        error.hint("{}", hint);
    else if (namesake != symbols_.end())
        error.hint("there is {} of that name at {}, but it cannot be named so from here", describe(namesake->kind),
                   diagnostics_.placeOf(namesake->span));
}

} // namespace woglac::check
