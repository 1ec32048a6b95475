#include "compiler/passes/field_graph.h"

#include "compiler/plan/references.h"

#include <set>

namespace woglac::passes {
namespace {

/// The first and the last tile that a coordinate of a read can lie in, counted from the kernel's own.
std::array<i32, 2> tilesAlong(Term coordinate) {
    if (coordinate.isConstant() || coordinate.is(Op::Origin) || coordinate.is(Op::Join))
        return {0, 0};
    if (!coordinate.is(Op::IAdd) || !coordinate.arg(1).isConstant())
        return {0, 1};
    const auto offset = static_cast<i32>(coordinate.arg(1).bits());
    return {offset >> 4, (offset >> 4) + (offset % kChunkSide != 0 ? 1 : 0)};
}

template <class Id>
std::vector<Id> liveAmong(const FieldGraph& graph, u32 count) {
    std::vector<Id> live;
    for (Id id : idsBetween(Id{}, Id{count}))
        if (graph.isLive(id))
            live.push_back(id);
    return live;
}

} // namespace

FieldGraph::FieldGraph(Draft& draft) {
    const Plan& plan = draft.plan;
    const std::array counts{plan.fields.size(), draft.definitions.size(), 2 * plan.structures.rules.size(),
                            2 * plan.structures.components.size()};
    for (std::size_t kind = 0; kind < counts.size(); ++kind)
        firsts_[kind + 1] = firsts_[kind] + static_cast<u32>(counts[kind]);
    edges_.resize(firsts_.back());

    for (FieldId field : plan.fields.ids())
        addField(field, plan);
    for (KernelId kernel : draft.definitions.ids())
        addReads(kernel, draft);
    for (const bool paints : {false, true})
        addStructures(plan.structures, paints);
    markLive(plan);
}

u32 FieldGraph::numberOf(Vertex vertex) const {
    return firsts_[vertex.index()] + std::visit([](auto id) { return indexOf(id); }, vertex);
}

template <class Part>
void FieldGraph::addReferences(Vertex from, const Part& part) {
    forEachReference(part, [&](auto to) { edges_[numberOf(from)].push_back({to}); });
}

void FieldGraph::addField(FieldId id, const Plan& plan) {
    const Field& field = plan.fields[id];
    std::vector<Edge>& edges = edges_[numberOf(id)];
    addReferences(id, field);
    if (const auto* discs = field.as<Discs>(); discs && discs->radii)
        edges.back().access = Access::Gathered;
    if (const auto* spawn = field.as<Spawn>())
        for (u32 rule : spawn->entryRules)
            edges.push_back({vertexOf<RuleId>(rule, field.paintsStructures())});
    if (const auto* steps = field.as<Steps>())
        edges.back().tiles = Box::spanning({}, {0, 0, (steps->reach + (steps->reach > 0 ? 15 : 0)) >> 4});
    if (const auto* param = field.as<ParamValue>())
        for (SourceId source : param->sources)
            edges.push_back(
                {.to = *plan.structures.sources[source], .access = Access::Gathered, .isConditional = true});
}

void FieldGraph::addReads(KernelId id, Draft& draft) {
    Graph& graph = draft.graph;
    graph.walk(idsIn(graph, draft.definitions[id].values), [&](ValueId value) {
        if (const std::optional<FieldId> field = graph[value].field()) {
            const Term read(graph, value);
            Edge edge{*field,
                      graph.accessOf(graph[value]),
                      {},
                      !read.is(Op::Summary) && !read.is(Op::Survey) && !read.arg(3).isConstant()};
            for (int axis = 0; axis < 3; ++axis) {
                edge.tiles.low[axis] = tilesAlong(read.arg(axis))[0];
                edge.tiles.high[axis] = tilesAlong(read.arg(axis))[1];
            }
            edges_[numberOf(id)].push_back(edge);
        }
        return true;
    });
}

void FieldGraph::addStructures(const Structures& structures, bool paints) {
    for (u32 index = 0; index < structures.rules.size(); ++index) {
        const auto rule = vertexOf<RuleId>(index, paints);
        std::vector<Edge>& edges = edges_[numberOf(rule)];
        addReferences(rule, structures.rules[index]);
        for (const ExpansionCode& expansion : structures.rules[index].expansions) {
            if (expansion.kind == ExpansionKind::Rule)
                edges.push_back({vertexOf<RuleId>(expansion.target, paints)});
            if (!expansion.entrances.empty())
                edges.push_back({vertexOf<ComponentId>(expansion.target, paints)});
        }
    }
    for (u32 index = 0; index < structures.components.size(); ++index) {
        const auto component = vertexOf<ComponentId>(index, paints);
        std::vector<Edge>& edges = edges_[numberOf(component)];
        if (paints)
            addReferences(component, structures.components[index]);
        else
            forEachLayoutReference(structures.components[index], [&](KernelId to) { edges.push_back({to}); });
        for (const NodeCode& node : structures.components[index].nodes)
            if (node.rule)
                edges.push_back({vertexOf<RuleId>(*node.rule, paints)});
    }
}

void FieldGraph::markLive(const Plan& plan) {
    isLive_.resize(edges_.size());
    std::vector<Vertex> pending;
    pending.reserve(plan.outputs.size());
    for (const Output& output : plan.outputs)
        forEachReference(output, [&](FieldId field) { pending.emplace_back(field); });
    while (!pending.empty()) {
        const Vertex vertex = pending.back();
        pending.pop_back();
        if (isLive(vertex))
            continue;
        isLive_[numberOf(vertex)] = true;
        for (const Edge& edge : edgesOf(vertex))
            pending.push_back(edge.to);
    }
}

std::vector<FieldId> FieldGraph::liveFields() const { return liveAmong<FieldId>(*this, firsts_[1]); }
std::vector<KernelId> FieldGraph::liveKernels() const { return liveAmong<KernelId>(*this, firsts_[2] - firsts_[1]); }

std::vector<FieldId> FieldGraph::spawnsReadBy(FieldId reader, const Plan& plan) const {
    std::vector<FieldId> spawns;
    std::vector<Vertex> pending{reader};
    std::set<Vertex> seen{reader};
    while (!pending.empty()) {
        const Vertex vertex = pending.back();
        pending.pop_back();
        if (const auto* field = std::get_if<FieldId>(&vertex); field != nullptr && plan.fields[*field].as<Spawn>()) {
            if (plan.fields[*field].paintsStructures())
                spawns.push_back(*field);
            continue;
        }
        for (const Edge& edge : edgesOf(vertex))
            if (seen.insert(edge.to).second)
                pending.push_back(edge.to);
    }
    std::ranges::sort(spawns, {}, [&](FieldId id) {
        const Span span = plan.fields[id].span;
        return std::tuple(span.file, span.line, span.column, id);
    });
    return spawns;
}

std::vector<FieldId> FieldGraph::findCycle() const {
    Digraph certain;
    for (const std::vector<Edge>& edges : edges_) {
        certain.addVertex();
        for (const Edge& edge : edges)
            if (!edge.isConditional)
                certain.addEdge(numberOf(edge.to));
    }
    // Rules may well lead back to themselves. Fields come first in a knot.
    std::vector<FieldId> fields;
    for (const std::vector<u32>& knot : certain.components().knots) {
        if (!fields.empty() || knot.front() >= firsts_[1])
            continue;
        for (u32 number : certain.cycleThrough(knot.front(), knot))
            if (number < firsts_[1])
                fields.push_back(FieldId{number});
    }
    return fields;
}

void removeDeadCode(Plan& plan, const FieldGraph& graph) {
    IdVector<FieldId, FieldId> fieldIds(plan.fields.size());
    IdVector<KernelId, KernelId> kernelIds(plan.kernels.size());
    IdVector<FieldId, Field> fields;
    IdVector<KernelId, Kernel> kernels;
    for (FieldId id : graph.liveFields())
        fieldIds[id] = fields.add(std::move(plan.fields[id]));
    for (KernelId id : graph.liveKernels())
        kernelIds[id] = kernels.add(std::move(plan.kernels[id]));
    plan.fields = std::move(fields);
    plan.kernels = std::move(kernels);

    const Overloaded renumber{[&](FieldId& id) { id = fieldIds[id]; }, [&](KernelId& id) { id = kernelIds[id]; }};
    for (Output& output : plan.outputs)
        forEachReference(output, renumber);
    for (Field& field : plan.fields)
        forEachReference(field, renumber);
    for (Kernel& kernel : plan.kernels)
        for (Instruction& instruction : kernel.code)
            forEachReference(instruction, renumber);

    Structures& structures = plan.structures;
    for (std::optional<FieldId>& source : structures.sources)
        source = source && graph.isLive(*source) ? std::optional(fieldIds[*source]) : std::nullopt;
    const auto nameOnly = [](const FrameCode& frame) { return FrameCode{frame.path, frame.span}; };
    for (u32 index = 0; index < structures.rules.size(); ++index) {
        RuleCode& rule = structures.rules[index];
        const auto isLive = [&](bool paints) {
            return graph.isLive(FieldGraph::vertexOf<FieldGraph::RuleId>(index, paints));
        };
        if (!isLive(true) && !isLive(false)) {
            rule.frame = nameOnly(rule.frame);
            for (ExpansionCode& expansion : rule.expansions)
                expansion = {nameOnly(expansion.frame), expansion.kind, expansion.target};
        }
        forEachReference(rule, renumber);
    }
    for (u32 index = 0; index < structures.components.size(); ++index) {
        ComponentCode& component = structures.components[index];
        const auto isLive = [&](bool paints) {
            return graph.isLive(FieldGraph::vertexOf<FieldGraph::ComponentId>(index, paints));
        };
        if (!isLive(true) && !isLive(false))
            component = {nameOnly(component.frame)};
        if (!isLive(true)) {
            component.blocks.clear();
            component.markers.clear();
            component.blocksKernel = component.markersKernel = std::nullopt;
        }
        forEachReference(component, renumber);
    }
}

} // namespace woglac::passes
