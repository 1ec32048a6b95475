#include "compiler/check/expressions.h"

#include "compiler/support/stack.h"

#include <bit>

namespace woglac::check {
namespace {

std::string_view builtinFor(std::string_view symbol, bool isUnary) {
    static const std::map<std::string_view, std::string_view> kBinary{
        {"+", "add"},    {"-", "sub"},      {"*", "mult"},   {"/", "div"},      {"==", "compEq"}, {"!=", "compNeq"},
        {"<", "compLt"}, {"<=", "compLeq"}, {">", "compGt"}, {">=", "compGeq"}, {"&&", "logAnd"}, {"||", "logOr"}};
    return !isUnary ? kBinary.at(symbol) : symbol == "-" ? "inverse" : "logNot";
}

} // namespace

ExprId Expressions::build(const syntax::Expr& expr, Step& step) { return evaluate(expr, {&step}).id; }

ExprId Expressions::build(const syntax::Expr& expr, Step& step, Type type, std::string_view what, Span span) {
    const Value value = evaluate(expr, {&step});
    if (!value.type || value.type == type)
        return value.id;
    Diagnostic& error = context_.diagnostics.error(span, "{} must be a {}, but the expression is a {}", what,
                                                   nameOf(type), nameOf(*value.type));
    if (type == Type::Bool && value.type == Type::Block)
        error.hint("bool(b) tells whether a block is other than block.undefined");
    return kNoExpr;
}

Expressions::Value Expressions::evaluate(const syntax::Expr& expr, const Site& site) {
    if (site.inlinedAt) {
        if (inlinedOperations_ > kMaxInlinedOperations)
            return {};
        if (++inlinedOperations_ > kMaxInlinedOperations) {
            context_.diagnostics
                .error(*site.inlinedAt, "calls of functions unfold to more than {} operations", kMaxInlinedOperations)
                .hint("every call with new arguments is a copy of the function's body");
            return {};
        }
    }
    return withStack([&] { return evaluateForm(expr, site); });
}

Expressions::Value Expressions::evaluateForm(const syntax::Expr& expr, const Site& site) {
    using enum syntax::ExprKind;
    switch (expr.kind) {
    case Number: return leaf(ir::ExprKind::Literal, Type::Float, std::bit_cast<u32>(expr.number), expr, site);
    case Bool: return leaf(ir::ExprKind::Literal, Type::Bool, expr.number != 0, expr, site);
    case Block: return {Type::Block, context_.block(expr.text, site.spanOf(expr))};
    case Path: return path(expr, site);
    case Operator: return operation(expr, site);
    case Select: return select(expr, site);
    case Biome: return biome(expr, site);
    case Area: return area(expr, site);
    case Error: return {};
    case FileName:
        context_.diagnostics.error(expr.span, "a string can stand only as the file's name in image() and imageColor()")
            .hint("strings only name files; a block is written as in block.stone");
        return {};
    case Call: break;
    }
    const bool namesFile = !expr.args.empty() && expr.args[0]->kind == FileName;
    return namesFile && (expr.text == "image" || expr.text == "imageColor") ? picture(expr, site) : call(expr, site);
}

bool Expressions::evaluateAll(syntax::Exprs exprs, const Site& site, std::vector<Value>& values) {
    for (const syntax::Expr* expr : exprs)
        values.push_back(evaluate(*expr, site));
    return std::ranges::all_of(values, [](const Value& value) { return value.type.has_value(); });
}

void Expressions::mention(const syntax::Name& path, const Mention& mention, const Site& site) {
    if (!site.inlinedAt && site.step != &preludeStep_)
        context_.mentions.add(path, mention);
}

Expressions::Value Expressions::leaf(ir::ExprKind kind, Type type, u32 index, const syntax::Expr& expr,
                                     const Site& site) {
    return {type, site.isDryRun() ? kNoExpr : context_.intern(kind, type, index, site.spanOf(expr))};
}

Expressions::Value Expressions::path(const syntax::Expr& expr, const Site& site) {
    if (site.function) {
        const auto parameter = site.function->parameters.find(expr.text.substr(0, expr.text.find('.')));
        if (parameter != site.function->parameters.end()) {
            mention({parameter->first, expr.span}, {&site.function->syntax->parameters[parameter->second]}, site);
            if (parameter->first == expr.text)
                return site.arguments[parameter->second];
            context_.diagnostics.error(expr.span, "the parameter '{}' has no members", parameter->first)
                .hint("a vector's components are read as in '{}::x()'", parameter->first);
            return {};
        }
    }

    Symbol* symbol = context_.symbols.find({expr.text, expr.span}, *site.step->scopes);
    if (!symbol)
        return {};
    const auto read = [&](ir::ExprKind kind, Type type) {
        symbol->isNamed = true;
        site.need(*symbol);
        return leaf(kind, type, symbol->index, expr, site);
    };
    switch (symbol->kind) {
    case Kind::Variable: return isInReach(*symbol, expr, site) ? read(ir::ExprKind::Variable, symbol->type) : Value{};
    case Kind::Param: return isInReach(*symbol, expr, site) ? read(ir::ExprKind::Param, symbol->type) : Value{};
    case Kind::Rule: return read(ir::ExprKind::Literal, Type::Rule);
    case Kind::Node: return read(ir::ExprKind::Literal, Type::ComponentNode);
    case Kind::BiomeParam:
        context_.diagnostics.error(expr.span, "the biome param '{}' cannot be read directly", expr.text)
            .hint("write 'biome({}, nearest)'", expr.text);
        return {};
    default: context_.diagnostics.error(expr.span, "'{}' is {}, not a value", expr.text, describe(symbol->kind));
    }
    return {};
}

bool Expressions::isInReach(const Symbol& symbol, const syntax::Expr& expr, const Site& site) {
    const Symbol& here = site.step->scopes->owner();
    if (symbol.canBeNamedIn(here))
        return true;
    Diagnostic& error = context_.diagnostics.error(expr.span, "'{}' is local to {}, and cannot be named in {}",
                                                   expr.text, symbol.parent->owner->title(), here.title());
    if (symbol.kind == Kind::Param && makesFrame(here.kind))
        error.hint("declare it here too: 'param {} {};'", nameOf(symbol.type), symbol.name);
    return false;
}

Expressions::Value Expressions::operation(const syntax::Expr& expr, const Site& site) {
    std::vector<Value> args;
    if (!evaluateAll(expr.args, site, args))
        return {};
    const bool isUnary = args.size() == 1;
    if (isUnary && expr.text == "+")
        return args[0];
    const Value result = callBuiltin(builtinFor(expr.text, isUnary), args, expr, site);
    if (!result.type)
        context_.diagnostics.error(expr.span, "'{}' cannot be applied to a {}{}{}", expr.text, nameOf(*args[0].type),
                                   isUnary ? "" : " and a ", isUnary ? "" : nameOf(*args[1].type));
    return result;
}

Expressions::Value Expressions::select(const syntax::Expr& expr, const Site& site) {
    std::vector<Value> args;
    const bool isTyped = evaluateAll(expr.args, site, args);
    if (args[0].type && args[0].type != Type::Bool && args[0].type != Type::Block) {
        context_.diagnostics.error(expr.span, "the condition before '?' must be a Bool or a Block, not a {}",
                                   nameOf(*args[0].type));
        return {};
    }
    if (!isTyped)
        return {};
    const Value condition = args[0].type == Type::Block ? callBuiltin("bool", {{args[0]}}, expr, site) : args[0];
    const Value& chosen = args.end()[-2]; // Without a middle, that is the condition itself.
    const Value result = callBuiltin("select", {{condition, chosen, args.back()}}, expr, site);
    if (!result.type)
        context_.diagnostics.error(expr.span, "the two sides of '?:' must have one type, but are a {} and a {}",
                                   nameOf(*chosen.type), nameOf(*args.back().type));
    return result;
}

std::vector<Type> Expressions::typesOf(std::span<const Value> values) {
    std::vector<Type> types(values.size());
    std::ranges::transform(values, types.begin(), [](const Value& value) { return *value.type; });
    return types;
}

std::vector<ExprId> Expressions::idsOf(std::span<const Value> values) {
    std::vector<ExprId> ids(values.size());
    std::ranges::transform(values, ids.begin(), &Value::id);
    return ids;
}

} // namespace woglac::check
