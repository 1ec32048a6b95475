// The part of `Expressions` that resolves calls and inlines functions.
#include "compiler/check/expressions.h"
#include "compiler/check/prelude.h"
#include "compiler/support/digraph.h"
#include "compiler/support/spelling.h"
#include "stdlib/library.h"

#include <fmt/format.h>

namespace woglac::check {
namespace {

const Overloads* overloadsIn(const Symbol& scope, std::string_view name) {
    const auto found = scope.functions.find(name);
    return found == scope.functions.end() ? nullptr : &found->second;
}

/// The innermost function that takes exactly these types.
const Symbol* findFunction(std::string_view name, const std::vector<Type>& types, const ScopeChain& scopes) {
    for (const ScopeChain* at = &scopes; at; at = at->outer)
        if (const Overloads* overloads = overloadsIn(*at->scope, name); overloads && overloads->contains(types))
            return overloads->at(types);
    return nullptr;
}

std::span<const syntax::Function* const> preludeOverloads(std::string_view name) {
    const PreludeFunction* function = findInPrelude(name);
    return function ? function->overloads : std::span<const syntax::Function* const>{};
}

bool isPlainCall(const syntax::Expr& expr) {
    return expr.kind == syntax::ExprKind::Call && expr.args[0]->kind != syntax::ExprKind::FileName;
}

std::string listOf(std::span<const Type> types) {
    std::vector<std::string_view> names(types.size());
    std::ranges::transform(types, names.begin(), [](Type type) { return nameOf(type); });
    return fmt::format("({})", fmt::join(names, ", "));
}

} // namespace

Expressions::Value Expressions::call(const syntax::Expr& expr, const Site& site) {
    std::vector<Value> args;
    const bool isTyped = evaluateAll(expr.args, site, args);
    const auto [prefix, name] = splitPath({expr.text, expr.span});
    const ScopeChain members{prefix ? context_.symbols.find(prefix, *site.step->scopes) : nullptr};
    if (prefix && !members.scope)
        return {};
    const ScopeChain& searched = prefix ? members : *site.step->scopes;
    if (!isTyped) {
        if (!site.inlinedAt)
            reportFailedCall(expr, searched, std::nullopt);
        return {};
    }

    const std::vector<Type> types = typesOf(args);
    if (const Symbol* function = findFunction(name, types, searched)) {
        if (!isInReach(*function, expr, site))
            return {};
        site.need(*function);
        return mentionCall(function, inlineCall(calleeOf(*function), args, expr, site), expr, site);
    }
    if (const Value result = callBuiltin(expr.text, args, expr, site); result.type)
        return result;
    for (const syntax::Function* function : preludeOverloads(expr.text))
        if (function->parameterTypes() == types)
            return mentionCall(function, inlineCall(calleeOf(*function, preludeStep_), args, expr, site), expr, site);
    reportFailedCall(expr, searched, types);
    return {};
}

Expressions::Value Expressions::callBuiltin(std::string_view name, std::span<const Value> args,
                                            const syntax::Expr& expr, const Site& site) {
    const std::optional<ir::BuiltinId> id = context_.findBuiltin(name, typesOf(args));
    if (!id)
        return {};
    const ir::Signature& signature = stdlib::library().signatures()[*id];
    if (!args.empty() && isSpecial(signature.parameters[0].role) && isPlainCall(expr))
        return {};
    const auto finish = [&](Value result) {
        return expr.kind == syntax::ExprKind::Call ? mentionCall(&signature, result, expr, site) : result;
    };
    if (site.isDryRun())
        return finish({signature.result});
    const ExprId result = context_.intern(ir::ExprKind::Call, signature.result, *id, site.spanOf(expr), idsOf(args));
    if (!signature.isPointwise || signature.objection)
        context_.callSites.push_back({result, site.spanOf(expr)});
    return finish({signature.result, result});
}

Expressions::Value Expressions::mentionCall(const Referent& referent, Value result, const syntax::Expr& expr,
                                            const Site& site) {
    mention({expr.text, expr.span}, {referent, false, result.id == kNoExpr ? std::nullopt : std::optional(result.id)},
            site);
    return result;
}

/// Without `types`, an argument is in error, and only a name that is no function at all is a further mistake.
void Expressions::reportFailedCall(const syntax::Expr& expr, const ScopeChain& searched,
                                   std::optional<std::vector<Type>> types) {
    const std::string_view name = splitPath({expr.text, expr.span}).second;
    const stdlib::Library& library = stdlib::library();
    const stdlib::Function* builtin = library.find(expr.text);
    bool isFunction = builtin || !preludeOverloads(expr.text).empty();
    for (const ScopeChain* at = &searched; at; at = at->outer)
        isFunction |= overloadsIn(*at->scope, name) != nullptr;
    if ((isFunction && !types) || (!builtin && context_.symbols.isExcused(name, searched)))
        return;
    if (builtin && (name.starts_with("biomeParam_") || name.starts_with("area_"))) {
        Diagnostic& error = context_.diagnostics.error(expr.span, "'{}' cannot be called by name", name);
        const std::string_view form = name.substr(name.find('_') + 1);
        if (name.starts_with("area_"))
            error.hint("write 'area(spawn, name, {}, reach)'", form);
        else
            error.hint("write 'biome(param, {})'", form);
        return;
    }

    Diagnostic& error =
        isFunction ? context_.diagnostics.error(expr.span, "no overload of '{}' takes {}", expr.text, listOf(*types))
                   : context_.diagnostics.error(expr.span, "unknown function '{}'", expr.text);
    if (context_.diagnostics.isFlooded())
        return;
    SpellingHint spelling(name);
    for (const ScopeChain* at = &searched; at; at = at->outer) {
        for (const auto& [candidate, overloads] : at->scope->functions)
            spelling.consider(candidate);
        if (const Overloads* overloads = overloadsIn(*at->scope, name))
            for (const auto& [parameters, function] : *overloads)
                error.hint("there is {}", calleeOf(*function).syntax->signature());
    }
    if (builtin)
        for (ir::BuiltinId id : builtin->overloads)
            if (library.signatures()[id].isIn(context_.program.edition))
                error.hint("there is {}", stdlib::toString(library.signatures()[id]));
    for (const syntax::Function* function : preludeOverloads(expr.text))
        error.hint("there is {}", function->signature());
    for (const PreludeFunction& function : prelude())
        spelling.consider(function.name);
    for (const stdlib::Function& function : library.functions())
        spelling.consider(function.name);
    if (!isFunction)
        spelling.addTo(error);
}

Expressions::Value Expressions::inlineCall(Callee& callee, std::span<const Value> args, const syntax::Expr& expr,
                                           const Site& site) {
    if (!isSound(callee, expr.span))
        return {};
    if (site.isDryRun())
        return {callee.syntax->result};
    const auto [instance, isNew] = callee.instances.try_emplace(idsOf(args));
    if (isNew)
        instance->second = evaluate(*callee.syntax->body, {callee.step, &callee, args, site.spanOf(expr)}).id;
    return instance->second == kNoExpr ? Value{} : Value{callee.syntax->result, instance->second};
}

/// Checks the body on first use, with arguments that have types and nothing else. So a mistake in a function is
/// reported once, where it stands, and inlining a sound one can neither fail nor recur.
bool Expressions::isSound(Callee& callee, Span use) {
    using enum Callee::State;
    const syntax::Function& function = *callee.syntax;
    if (callee.state == BeingChecked) {
        std::vector<std::string> names;
        // A long chain may close as many cycles as it has links, so those that are not shown are not followed.
        const bool isShown = !context_.diagnostics.isFlooded();
        for (auto caller = isShown ? std::ranges::find(beingChecked_, &callee) : beingChecked_.end() - 1;
             caller != beingChecked_.end(); ++caller)
            names.emplace_back((*caller)->syntax->name.text);
        context_.diagnostics.error(use, "recursion is not allowed; these calls form a cycle: {}",
                                   describeCycle(std::move(names)));
        callee.state = Faulty;
    }
    if (callee.state != Unchecked)
        return callee.state == Sound;

    std::vector<Value> arguments;
    for (const syntax::Parameter& parameter : function.parameters) {
        if (!callee.parameters.try_emplace(parameter.name.text, arguments.size()).second)
            context_.diagnostics.error(parameter.name.span, "two parameters are named '{}'", parameter.name.text);
        arguments.push_back({parameter.type});
    }
    callee.state = BeingChecked;
    beingChecked_.push_back(&callee);
    const std::optional<Type> result = evaluate(*function.body, {callee.step, &callee, arguments}).type;
    beingChecked_.pop_back();
    if (result && result != function.result)
        context_.diagnostics.error(function.name.span, "'{}' must give a {}, but the expression is a {}",
                                   function.name.text, nameOf(function.result), nameOf(*result));
    callee.state = result == function.result ? Sound : Faulty;
    return callee.state == Sound;
}

Expressions::Callee& Expressions::calleeOf(const Symbol& function) {
    Step& step = context_.steps[*function.step];
    return calleeOf(std::get<syntax::Function>(step.statement->form), step);
}

Expressions::Callee& Expressions::calleeOf(const syntax::Function& function, Step& step) {
    return callees_.try_emplace(&function, Callee{&function, &step}).first->second;
}

} // namespace woglac::check
