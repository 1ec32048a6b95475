#include "stdlib/fold.h"

#include "compiler/support/stack.h"

namespace woglac::stdlib {

std::optional<std::array<float, 3>> Folder::numbers(ir::ExprId expr) {
    const std::optional<Value> value = fold(expr);
    if (!value)
        return std::nullopt;
    std::array<float, 3> result{};
    for (int i = 0; i < value->size; ++i)
        result[i] = asFloat(value->parts[i].bits());
    return result;
}

std::optional<Value> Folder::fold(ir::ExprId id) {
    if (const auto found = known_.find(id); found != known_.end())
        return found->second;
    const std::optional<Value> value = withStack([&] { return foldOnce(program_.exprs[id]); });
    return known_[id] = value;
}

std::optional<Value> Folder::foldOnce(const ir::Expr& expr) {
    if (expr.kind == ir::ExprKind::Literal && expr.type == Type::Block)
        return blockIds_.empty() ? std::nullopt : std::optional<Value>(Term(kindOf(expr.type), blockIds_[expr.index]));
    if (expr.kind == ir::ExprKind::Literal)
        return Term(kindOf(expr.type), expr.index);
    if (expr.kind == ir::ExprKind::Variable)
        return fold(program_.variables[expr.index].value);
    if (expr.kind != ir::ExprKind::Call || !signatureOf(expr).isPointwise)
        return std::nullopt;
    std::vector<Value> args;
    for (ir::ExprId arg : expr.args) {
        const std::optional<Value> value = fold(arg);
        if (!value)
            return std::nullopt;
        args.push_back(*value);
    }
    Call call(std::move(args));
    return library().meaning(expr.index)(call);
}

} // namespace woglac::stdlib
