#include "compiler/passes/frame_flow.h"

#include "compiler/support/stack.h"
#include "stdlib/library.h"

#include <set>
#include <unordered_set>
#include <utility>

namespace woglac::passes {

using namespace ir;

FrameFlow::FrameFlow(const Program& program)
    : program_(program), sources_(program.params.size()), paramDims_(program.params.size(), Dim::Constant) {
    forEachBody(program, [&](const FrameBody& body) {
        forEachParamValue(body, [&](u32 param, ExprId value) { sources_[param].push_back(value); });
    });
    std::set<u32> entries;
    for (const Rule& rule : program.rules)
        for (const Expansion& expansion : rule.expansions)
            entries.insert(expansion.entries.begin(), expansion.entries.end());
    entryNodes_.assign(entries.begin(), entries.end());

    for (bool hasRisen = true; std::exchange(hasRisen, false);) {
        exprDims_.assign(program.exprs.size(), std::nullopt);
        for (u32 param = 0; param < sources_.size(); ++param) {
            for (ExprId source : sources_[param]) {
                hasRisen |= highestDim(source) > paramDims_[param];
                paramDims_[param] = std::max(paramDims_[param], highestDim(source));
            }
        }
    }
    findPins();
}

std::vector<ExprId> FrameFlow::fieldSources(u32 param) {
    std::set<ExprId> fields;
    for (ExprId source : sources_[param])
        if (highestDim(source) != Dim::Constant)
            fields.insert(source);
    return {fields.begin(), fields.end()};
}

Dim FrameFlow::highestDim(ExprId id) {
    const Expr& expr = program_.exprs[id];
    if (!expr.usesFrame || expr.kind == ExprKind::BiomeParam)
        return expr.dim;
    if (!exprDims_[id]) {
        exprDims_[id] = withStack([&] {
            if (expr.kind == ExprKind::Param)
                return paramDims_[expr.index];
            if (expr.kind == ExprKind::Variable)
                return highestDim(program_.variables[expr.index].value);
            std::vector<Dim> dims(expr.args.size());
            std::ranges::transform(expr.args, dims.begin(), [&](ExprId arg) { return highestDim(arg); });
            return applyRule(stdlib::signatureOf(expr).dim, dims);
        });
    }
    return *exprDims_[id];
}

template <class Visit>
void FrameFlow::walk(std::vector<ExprId>& pending, Visit visit) const {
    std::unordered_set<ExprId> seen;
    while (!pending.empty()) {
        const ExprId id = pending.back();
        pending.pop_back();
        const Expr& expr = program_.exprs[id];
        if (!seen.insert(id).second || !visit(id, expr))
            continue;
        pending.insert(pending.end(), expr.args.begin(), expr.args.end());
        if (expr.kind == ExprKind::Variable) {
            pending.push_back(program_.variables[expr.index].value);
        } else if (expr.kind == ExprKind::Param) {
            pending.insert(pending.end(), sources_[expr.index].begin(), sources_[expr.index].end());
        } else if (expr.kind == ExprKind::BiomeParam) {
            const BiomeParam& param = program_.biomeParams[expr.index];
            for (const std::optional<ExprId>& value : param.values)
                pending.push_back(value.value_or(param.defaultValue));
        }
    }
}

std::vector<u32> FrameFlow::nodesNamedBy(ExprId id) const {
    std::vector<u32> nodes;
    std::vector pending{id};
    walk(pending, [&](ExprId, const Expr& expr) {
        if (expr.type == Type::ComponentNode && expr.kind == ExprKind::Literal)
            nodes.push_back(expr.index);
        return expr.type == Type::ComponentNode;
    });
    return nodes;
}

void FrameFlow::findPins() {
    std::vector<ExprId> pending;
    pending.reserve(entryNodes_.size());
    for (u32 node : entryNodes_)
        pending.push_back(program_.nodes[node].position);
    walk(pending, [&](ExprId id, const Expr& expr) {
        if (expr.type == Type::ComponentNode && expr.kind == ExprKind::Literal)
            pending.push_back(program_.nodes[expr.index].position);
        if (expr.kind == ExprKind::Call && expr.usesFrame && expr.dim == Dim::Constant &&
            !stdlib::signatureOf(expr).isPointwise)
            pins_.emplace(id, static_cast<u32>(pins_.size()));
        return expr.usesFrame || expr.type == Type::ComponentNode;
    });
}

} // namespace woglac::passes
