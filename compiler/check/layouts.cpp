#include "compiler/check/layouts.h"

#include "compiler/check/passes.h"
#include "compiler/support/spelling.h"

namespace woglac::check {
namespace {

/// Without the values of params.
std::vector<LayoutRead> fixedReads(const ir::Program& program, ExprId spawn, const ir::StructureParts& parts) {
    std::vector<LayoutRead> reads;
    for (ExprId arg : program.exprs[spawn].args)
        reads.push_back({arg, program.spans[spawn], "an argument of the spawn"});
    for (const ir::FrameBody* body : parts.bodies)
        for (const auto& [value, span] : body->conditions)
            reads.push_back({value, span, "this condition"});
    for (u32 component : parts.components) {
        for (u32 node : program.components[component].nodes)
            reads.push_back({program.nodes[node].position, program.nodes[node].span, "this node"});
        for (const ir::Area& area : program.components[component].areas)
            for (ExprId corner : area.corners)
                reads.push_back({corner, area.span, "this area"});
    }
    return reads;
}

void checkAreaName(Context& context, const ir::StructureParts& parts, u32 name, Span span) {
    const ir::Program& program = context.program;
    SpellingHint spelling(program.areaNames[name]);
    bool isOnlyTested = false;
    for (u32 component : parts.components) {
        for (const ir::Area& area : program.components[component].areas) {
            if (area.name == name && !area.isVirtual)
                return;
            isOnlyTested |= area.name == name;
            if (area.name != name)
                spelling.consider(program.areaNames[area.name]);
        }
    }
    Diagnostic& error = context.diagnostics.error(span, "no structure of this spawn records an area named '{}'",
                                                  program.areaNames[name]);
    spelling.addTo(error);
    if (isOnlyTested)
        error.hint("an area with '?' is only tested; write '(#)' to record one that may overlap");
    else
        error.hint("add one to a component, as in 'area (0, 0, 0) (8, 8, 0) (#) {};'", program.areaNames[name]);
}

} // namespace

LayoutNeeds needsOfLayout(const ir::Program& program, const ir::ValueSources& sources, ExprId spawn) {
    const ir::StructureParts parts(program, sources.referentsOf(program.exprs[spawn].args[0]));
    std::multimap<u32, LayoutRead> given;
    for (const ir::FrameBody* body : parts.bodies) {
        for (const auto& [param, value, span] : body->declarations)
            if (value)
                given.emplace(param, LayoutRead{*value, span, "this param's default"});
        for (const auto& [param, value, span] : body->settings)
            given.emplace(param, LayoutRead{value, span, "this param's value"});
    }

    LayoutNeeds needs{fixedReads(program, spawn, parts)};
    std::vector<ExprId> pending;
    std::ranges::transform(needs.reads, std::back_inserter(pending), &LayoutRead::value);
    sources.walk(pending, [&](ExprId, const ir::Expr& expr) {
        if (expr.kind == ir::ExprKind::Literal && expr.type == Type::ComponentNode)
            pending.push_back(program.nodes[expr.index].position);
        if (expr.kind != ir::ExprKind::Param)
            return !stdlib::isSpawn(expr);
        needs.params.insert(expr.index);
        for (auto [at, end] = given.equal_range(expr.index); at != end; ++at)
            pending.push_back(needs.reads.emplace_back(at->second).value);
        return false;
    });
    return needs;
}

void findLayouts(Context& context) {
    ir::Program& program = context.program;
    const ir::ValueSources sources(program);
    std::set<ExprId> seen;
    for (const auto& [id, span] : context.callSites) {
        const ir::Expr& call = program.exprs[id];
        if (!readsAreas(call) || !seen.insert(id).second)
            continue;
        const ExprId spawn = ir::definitionOf(program, call.args[0]);
        if (!stdlib::isSpawn(program.exprs[spawn])) {
            context.diagnostics.error(span, "the first argument of area() must be a variable whose value is a spawn")
                .hint("give the spawn2D or spawn3D a variable of its own, and name that");
            continue;
        }
        checkAreaName(context, ir::StructureParts(program, sources.referentsOf(program.exprs[spawn].args[0])),
                      static_cast<u32>(std::bit_cast<float>(program.exprs[call.args[1]].index)), span);
        if (std::ranges::count(program.layouts, spawn, &ir::Layout::spawn) == 0)
            program.layouts.push_back({spawn, needsOfLayout(program, sources, spawn).params});
    }
}

} // namespace woglac::check
