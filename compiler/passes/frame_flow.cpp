#include "compiler/passes/frame_flow.h"

#include "compiler/support/stack.h"
#include "stdlib/library.h"

#include <set>
#include <unordered_set>

namespace woglac::passes {

using namespace ir;

FrameFlow::FrameFlow(const Program& program)
    : program_(program), sources_(program.params.size()), paramDims_(program.params.size(), Dim::Constant) {
    forEachBody(program, [&](const FrameBody& body) {
        forEachParamValue(body, [&](u32 param, ExprId value) {
            sources_[param].push_back(value);
            sourceIds_.try_emplace(value, SourceId{static_cast<u32>(sourceCount())});
        });
    });
    for (const Rule& rule : program.rules)
        for (const Expansion& expansion : rule.expansions)
            entryNodes_.insert(expansion.entries.begin(), expansion.entries.end());

    for (bool hasRisen = true; hasRisen;) {
        hasRisen = false;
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

std::vector<u32> FrameFlow::referentsOf(ExprId id, bool followsParams) const {
    const Type type = program_.exprs[id].type;
    std::vector<u32> referents;
    std::vector pending{id};
    walk(pending, [&](ExprId, const Expr& expr) {
        if (expr.type == type && expr.kind == ExprKind::Literal)
            referents.push_back(expr.index);
        return expr.type == type && (followsParams || expr.kind != ExprKind::Param);
    });
    return referents;
}

std::set<u32> FrameFlow::variablesBehind(std::vector<ExprId> exprs) const {
    std::set<u32> variables;
    walk(exprs, [&](ExprId, const Expr& expr) {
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
            if (expr.kind == ExprKind::Call && stdlib::signatureOf(expr).spawns)
                std::ranges::copy(referentsOf(expr.args[0]), std::inserter(entryRules, entryRules.end()));
        for (u32 rule : entryRules)
            findPassedNodes(rule);
    }
    return passedIn_[node];
}

void FrameFlow::findPassedNodes(u32 entryRule) {
    std::set<const FrameBody*> seen;
    const auto enter = [&](const FrameBody& body) {
        if (!seen.insert(&body).second)
            return false;
        forEachParamValue(body, [&](u32 param, ExprId value) {
            if (program_.params[param].type == Type::ComponentNode)
                for (u32 node : referentsOf(value, false))
                    passedIn_[node].insert(entryRule);
        });
        return true;
    };
    for (std::vector pending{entryRule}; !pending.empty();) {
        const Rule& rule = program_.rules[pending.back()];
        pending.pop_back();
        if (!enter(rule.body))
            continue;
        for (const Expansion& expansion : rule.expansions) {
            enter(expansion.body);
            if (expansion.kind == ExpansionKind::Rule)
                pending.push_back(expansion.target);
            if (expansion.entries.empty() || !enter(program_.components[expansion.target].body))
                continue;
            for (u32 node : program_.components[expansion.target].nodes)
                if (const std::optional<u32> opened = program_.nodes[node].rule)
                    pending.push_back(*opened);
        }
    }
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
