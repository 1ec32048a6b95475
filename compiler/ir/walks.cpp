#include "compiler/ir/walks.h"

#include <unordered_set>

namespace woglac::ir {

ValueSources::ValueSources(const Program& program) : program_(program), ofParams_(program.params.size()) {
    forEachBody(program, [&](const FrameBody& body) {
        forEachParamValue(body, [&](u32 param, ExprId value) { ofParams_[param].push_back(value); });
    });
}

void ValueSources::walk(std::vector<ExprId>& pending, const std::function<bool(ExprId, const Expr&)>& visit) const {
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
            pending.insert(pending.end(), ofParams_[expr.index].begin(), ofParams_[expr.index].end());
        } else if (expr.kind == ExprKind::BiomeParam) {
            const BiomeParam& param = program_.biomeParams[expr.index];
            for (u32 biome : program_.biomeSets[param.set].biomes)
                pending.push_back(param.values[biome].value_or(param.defaultValue));
        }
    }
}

std::vector<u32> ValueSources::referentsOf(ExprId id, bool followsParams) const {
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

ExprId definitionOf(const Program& program, ExprId id) {
    while (program.exprs[id].kind == ExprKind::Variable)
        id = program.variables[program.exprs[id].index].value;
    return id;
}

StructureParts::StructureParts(const Program& program, std::vector<u32> entryRules) {
    for (std::vector<u32>& pending = entryRules; !pending.empty();) {
        const u32 index = pending.back();
        pending.pop_back();
        if (!rules.insert(index).second)
            continue;
        bodies.push_back(&program.rules[index].body);
        for (const Expansion& expansion : program.rules[index].expansions) {
            bodies.push_back(&expansion.body);
            if (expansion.kind == ExpansionKind::Rule)
                pending.push_back(expansion.target);
            if (expansion.entries.empty() || !components.insert(expansion.target).second)
                continue;
            bodies.push_back(&program.components[expansion.target].body);
            for (u32 node : program.components[expansion.target].nodes)
                if (const std::optional<u32> opened = program.nodes[node].rule)
                    pending.push_back(*opened);
        }
    }
}

} // namespace woglac::ir
