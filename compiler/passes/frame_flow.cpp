#include "compiler/passes/frame_flow.h"

#include "compiler/support/stack.h"
#include "stdlib/library.h"

#include <set>

namespace woglac::passes {

using namespace ir;

FrameFlow::FrameFlow(const Program& program)
    : program_(program), sources_(program), paramDims_(program.params.size(), Dim::Constant) {
    forEachBody(program, [&](const FrameBody& body) {
        forEachParamValue(
            body, [&](u32, ExprId value) { sourceIds_.try_emplace(value, SourceId{static_cast<u32>(sourceCount())}); });
    });
    for (const Rule& rule : program.rules)
        for (const Expansion& expansion : rule.expansions)
            entryNodes_.insert(expansion.entries.begin(), expansion.entries.end());

    for (bool hasRisen = true; hasRisen;) {
        hasRisen = false;
        exprDims_.assign(program.exprs.size(), std::nullopt);
        for (u32 param = 0; param < paramDims_.size(); ++param) {
            for (ExprId source : sources_.ofParam(param)) {
                hasRisen |= highestDim(source) > paramDims_[param];
                paramDims_[param] = std::max(paramDims_[param], highestDim(source));
            }
        }
    }
    findPins();
}

std::vector<ExprId> FrameFlow::fieldSources(u32 param) {
    std::set<ExprId> fields;
    for (ExprId source : sources_.ofParam(param))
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

std::set<u32> FrameFlow::variablesBehind(std::vector<ExprId> exprs) const {
    std::set<u32> variables;
    sources_.walk(exprs, [&](ExprId, const Expr& expr) {
        if (expr.kind == ExprKind::Variable)
            variables.insert(expr.index);
        return true;
    });
    return variables;
}

const std::set<u32>& FrameFlow::structuresThatPass(u32 node) {
    if (passedIn_.empty()) {
        passedIn_.resize(program_.nodes.size());
        std::set<u32> entryRules;
        for (const Expr& expr : program_.exprs)
            if (stdlib::isSpawn(expr))
                std::ranges::copy(referentsOf(expr.args[0]), std::inserter(entryRules, entryRules.end()));
        for (u32 rule : entryRules)
            findPassedNodes(rule);
    }
    return passedIn_[node];
}

void FrameFlow::findPassedNodes(u32 entryRule) {
    for (const FrameBody* body : StructureParts(program_, {entryRule}).bodies) {
        forEachParamValue(*body, [&](u32 param, ExprId value) {
            if (program_.params[param].type == Type::ComponentNode)
                for (u32 node : referentsOf(value, false))
                    passedIn_[node].insert(entryRule);
        });
    }
}

void FrameFlow::findPins() {
    std::vector<ExprId> pending;
    pending.reserve(entryNodes_.size());
    for (u32 node : entryNodes_)
        pending.push_back(program_.nodes[node].position);
    sources_.walk(pending, [&](ExprId id, const Expr& expr) {
        if (expr.type == Type::ComponentNode && expr.kind == ExprKind::Literal)
            pending.push_back(program_.nodes[expr.index].position);
        if (expr.kind == ExprKind::Call && expr.usesFrame && expr.dim == Dim::Constant &&
            !stdlib::signatureOf(expr).isPointwise)
            pins_.emplace(id, static_cast<u32>(pins_.size()));
        return expr.usesFrame || expr.type == Type::ComponentNode;
    });
}

} // namespace woglac::passes
