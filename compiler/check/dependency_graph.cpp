#include "compiler/check/dependency_graph.h"

namespace woglac::check {

DependencyGraph::DependencyGraph(const ir::Program& program, Reach reach)
    : program_(program), reach_(reach), sources_(program) {
    const std::array counts{program.exprs.size(), program.exprs.size(), program.rules.size(), program.components.size(),
                            program.layouts.size()};
    for (std::size_t part = 0; part < counts.size(); ++part)
        firsts_[part + 1] = firsts_[part] + static_cast<u32>(counts[part]);

    const auto addEach = [&](const auto& items, auto linkItem) {
        for (const auto& item : items) {
            graph_.addVertex();
            (this->*linkItem)(item);
        }
    };
    addEach(program.exprs, &DependencyGraph::linkValue);
    addEach(program.exprs, &DependencyGraph::linkReferents);
    addEach(program.rules, &DependencyGraph::linkRule);
    addEach(program.components, &DependencyGraph::linkComponent);
    addEach(program.layouts, &DependencyGraph::linkLayout);
    addEach(program.biomeSets, &DependencyGraph::linkBiomeChoice);
}

DependencyGraph::Vertex DependencyGraph::partOf(u32 vertex) const {
    const auto* first = std::ranges::upper_bound(firsts_, vertex) - 1;
    return {static_cast<Part>(first - firsts_.begin()), vertex - *first};
}

void DependencyGraph::link(Part part, u32 index) {
    if (index != kNoExpr)
        graph_.addEdge(firsts_[static_cast<int>(part)] + index);
}

/// Links to the values behind the name of a variable or a biome param.
void DependencyGraph::linkDefinition(const ir::Expr& expr, Part part) {
    if (expr.kind == ir::ExprKind::Variable) {
        link(part, program_.variables[expr.index].value);
    } else if (expr.kind == ir::ExprKind::BiomeParam) {
        link(part, program_.biomeParams[expr.index].defaultValue);
        for (const std::optional<ExprId>& value : program_.biomeParams[expr.index].values)
            link(part, value.value_or(kNoExpr));
    }
}

void DependencyGraph::linkValue(const ir::Expr& expr) {
    linkDefinition(expr, Part::Value);
    if (expr.kind == ir::ExprKind::BiomeParam)
        link(Part::BiomeChoice, program_.biomeParams[expr.index].set);
    if (readsAreas(expr)) {
        link(Part::Value, expr.args.back());
        for (u32 index = 0; index < program_.layouts.size(); ++index)
            if (program_.layouts[index].spawn == ir::definitionOf(program_, expr.args[0]))
                link(Part::Layout, index);
        return;
    }
    for (ExprId arg : expr.args)
        link(Part::Value, arg);
    if (expr.args.empty() || reach_ == Reach::Values)
        return;
    const ir::Signature& signature = signatureOf(expr);
    if (signature.spawns && reach_ == Reach::Structures)
        link(Part::Referents, expr.args.front());
    if (signature.usesFrame && signature.parameters.back().type == Type::ComponentNode)
        link(Part::Referents, expr.args.back());
}

void DependencyGraph::linkReferents(const ir::Expr& expr) {
    if (reach_ == Reach::Values || (expr.type != Type::Rule && expr.type != Type::ComponentNode))
        return;
    linkDefinition(expr, Part::Referents);
    if (expr.kind == ir::ExprKind::Literal && expr.type == Type::Rule)
        link(Part::Rule, expr.index);
    else if (expr.kind == ir::ExprKind::Literal)
        link(Part::Value, program_.nodes[expr.index].position);
    else if (expr.kind == ir::ExprKind::Param && reach_ == Reach::NodePositions)
        for (ExprId value : sources_.ofParam(expr.index))
            link(Part::Referents, value);
    // No built-in makes a rule or a node: it can only hand on one of its arguments.
    for (ExprId arg : expr.args)
        if (program_.exprs[arg].type == expr.type)
            link(Part::Referents, arg);
}

void DependencyGraph::linkBody(const ir::FrameBody& body) {
    forEachParamValue(body, [&](u32 param, ExprId value) {
        link(Part::Value, value);
        // Whoever receives a node may read its position. A rule in a param can only be compared.
        if (program_.params[param].type == Type::ComponentNode)
            link(Part::Referents, value);
    });
    for (const ir::Condition& condition : body.conditions)
        link(Part::Value, condition.value);
}

void DependencyGraph::linkRule(const ir::Rule& rule) {
    if (reach_ != Reach::Structures)
        return;
    linkBody(rule.body);
    for (const ir::Expansion& expansion : rule.expansions) {
        linkBody(expansion.body);
        if (expansion.kind != ir::ExpansionKind::Void)
            link(expansion.kind == ir::ExpansionKind::Rule ? Part::Rule : Part::Component, expansion.target);
    }
}

void DependencyGraph::linkComponent(const ir::Component& component) {
    if (reach_ != Reach::Structures)
        return;
    linkBody(component.body);
    for (u32 index : component.nodes) {
        const ir::Node& node = program_.nodes[index];
        link(Part::Value, node.position);
        if (node.rule)
            link(Part::Rule, *node.rule);
    }
    for (const ir::Area& area : component.areas)
        for (ExprId corner : area.corners)
            link(Part::Value, corner);
    for (const ir::BlockStatement& block : component.blocks) {
        link(Part::Value, block.value);
        if (!block.voxels)
            for (ExprId corner : block.corners)
                link(Part::Value, corner);
    }
}

void DependencyGraph::linkLayout(const ir::Layout& layout) {
    if (reach_ != Reach::Structures)
        return;
    for (const LayoutRead& read : needsOfLayout(program_, sources_, layout.spawn).reads) {
        link(Part::Value, read.value);
        if (program_.exprs[read.value].type == Type::ComponentNode)
            link(Part::Referents, read.value);
    }
}

void DependencyGraph::linkBiomeChoice(const ir::BiomeSet& set) {
    for (u32 biome : set.biomes) {
        for (const ir::BiomeCondition& condition : program_.biomes[biome].conditions)
            link(Part::Value, condition.value);
        for (ExprId need : program_.biomes[biome].needs)
            link(Part::Value, need);
    }
}

} // namespace woglac::check
