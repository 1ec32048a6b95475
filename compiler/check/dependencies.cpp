#include "compiler/check/dependency_graph.h"
#include "compiler/check/passes.h"

namespace woglac::check {
namespace {

using Part = DependencyGraph::Part;
using Reach = DependencyGraph::Reach;

class Tracer {
public:
    explicit Tracer(Context& context) : context_(context), program_(context.program) {}

    void trace() {
        const DependencyGraph values(program_, Reach::Values);
        const Digraph::Components components = values.graph().components();
        for (const std::vector<u32>& knot : components.knots)
            reportBiomeCycle(values, knot);

        context_.isKnown.resize(program_.exprs.size());
        frameSources_.resize(program_.exprs.size(), kNoExpr);
        for (u32 vertex : components.order)
            if (vertex < program_.exprs.size())
                infer(vertex, values.graph().successors(vertex));
            else if (const auto [part, set] = values.partOf(vertex); part == Part::BiomeChoice && set != 0)
                program_.biomeSets[set].dim = highestDim(values.graph().successors(vertex));
        checkFramelessUses();

        // A cycle of values would show again in the wider graphs.
        if (components.knots.empty() && !program_.rules.empty())
            findStructureCycles();
        if (components.knots.empty() && !program_.nodes.empty())
            findNodeCycles();
    }

private:
    Dim highestDim(std::span<const u32> vertices) const {
        Dim highest = Dim::Constant;
        for (u32 vertex : vertices)
            if (vertex < program_.exprs.size())
                highest = std::max(highest, program_.exprs[vertex].dim);
        return highest;
    }

    /// `sources` are the vertices that it is computed from. They have been inferred, unless they lie on a cycle.
    void infer(ExprId id, std::span<const u32> sources) {
        ir::Expr& expr = program_.exprs[id];
        const auto dimOf = [&](ExprId source) {
            return source == kNoExpr ? Dim::Constant : program_.exprs[source].dim;
        };
        const auto isKnown = [&](u32 source) { return context_.isKnown[source]; };
        bool spawns = false;
        switch (expr.kind) {
        case ir::ExprKind::Literal: context_.isKnown[id] = true; break;
        case ir::ExprKind::Param: frameSources_[id] = id; break;
        case ir::ExprKind::BiomeParam: {
            const ir::BiomeParam& param = program_.biomeParams[expr.index];
            expr.dim = param.set != 0          ? std::max(highestDim(sources), program_.biomeSets[param.set].dim)
                       : program_.edition == 1 ? dimOf(param.defaultValue)
                                               : highestDim(sources);
            break;
        }
        case ir::ExprKind::Variable:
            expr.dim = dimOf(program_.variables[expr.index].value);
            context_.isKnown[id] = !sources.empty() && isKnown(sources[0]);
            break;
        case ir::ExprKind::Call: {
            const ir::Signature& signature = signatureOf(expr);
            std::vector<Dim> dims(expr.args.size());
            std::ranges::transform(expr.args, dims.begin(), dimOf);
            expr.dim = ir::applyRule(readsBiomeSet(expr) ? ir::DimRule::Highest : signature.dim, dims);
            context_.isKnown[id] = signature.isPointwise && std::ranges::all_of(expr.args, isKnown);
            frameSources_[id] = signature.usesFrame ? id : kNoExpr;
            spawns = signature.spawns;
        }
        }
        // A spawn whose argument needs a frame is an error of its own, which its readers need not repeat.
        for (u32 source : sources)
            if (!spawns && frameSources_[id] == kNoExpr && source < program_.exprs.size())
                frameSources_[id] = frameSources_[source];
        expr.usesFrame = frameSources_[id] != kNoExpr;
    }

    /// Without a grid, nothing makes the choice 2D.
    bool readsBiomeSet(const ir::Expr& call) const {
        return !call.args.empty() && isA(ir::ExprKind::BiomeParam, call.args[0]) &&
               program_.biomeParams[program_.exprs[call.args[0]].index].set != 0;
    }

    void checkFramelessUses() {
        for (const FramelessUse& use : context_.framelessUses)
            requireNoFrame(use);
        for (const ir::Export& entry : program_.exports)
            requireNoFrame({entry.expr, program_.variables[program_.exprs[entry.expr].index].span,
                            fmt::format("the export '{}'", entry.name)});
        for (const auto& [id, span] : context_.callSites) {
            const ir::Expr& call = program_.exprs[id];
            const ir::Signature& signature = signatureOf(call);
            if (!signature.spawns)
                continue;
            for (std::size_t i = 0; i < call.args.size(); ++i)
                requireNoFrame({call.args[i], span,
                                fmt::format("the argument '{}' of {}", signature.parameters[i].name, signature.name)});
        }
    }

    void requireNoFrame(const FramelessUse& use) {
        if (use.value == kNoExpr || frameSources_[use.value] == kNoExpr)
            return;
        const ExprId source = frameSources_[use.value];
        const ir::Expr& expr = program_.exprs[source];
        context_.diagnostics.error(use.span, "{} depends on a structure's frame, but is computed outside any", use.what)
            .hint("it uses '{}', first written at {}",
                  expr.kind == ir::ExprKind::Param ? program_.params[expr.index].name : signatureOf(expr).name,
                  context_.diagnostics.placeOf(program_.spans[source]));
    }

    /// Every cycle of values that the order of effect lets through passes a biome param.
    void reportBiomeCycle(const DependencyGraph& graph, std::span<const u32> knot) {
        const std::vector<u32> cycle = graph.graph().cycleThrough(
            *std::ranges::find_if(knot, [&](u32 vertex) { return isA(ir::ExprKind::BiomeParam, vertex); }), knot);
        const auto variable =
            std::ranges::find_if(cycle, [&](u32 vertex) { return isA(ir::ExprKind::Variable, vertex); });
        const Span span = variable != cycle.end() ? program_.variables[program_.exprs[*variable].index].span
                                                  : spanOfBiomeValue(cycle[0], cycle[1]);
        context_.diagnostics.error(span, "a cycle through a biome: {}", describe(graph, cycle));
    }

    Span spanOfBiomeValue(ExprId param, u32 value) const {
        const auto found = context_.biomeValueSpans.find({program_.exprs[param].index, value});
        return found != context_.biomeValueSpans.end() ? found->second : program_.spans[param];
    }

    void findStructureCycles() {
        const DependencyGraph graph(program_, Reach::Structures);
        // Rules may well lead back to themselves, so only a knot with a layout or a spawn in it is at fault.
        for (const std::vector<u32>& knot : graph.graph().components().knots) {
            const auto spawn = std::ranges::find_if(knot, [&](u32 v) { return isSpawn(v); });
            const auto layout = std::ranges::find_if(knot, [&](u32 v) { return graph.partOf(v).part == Part::Layout; });
            if (layout != knot.end())
                reportLayoutCycle(graph, *layout, knot);
            else if (spawn != knot.end())
                context_.diagnostics.error(program_.spans[*spawn], "a structure reads its own {}, in a cycle: {}",
                                           nameOf(graph, *spawn),
                                           describe(graph, graph.graph().cycleThrough(*spawn, knot)));
        }
    }

    void reportLayoutCycle(const DependencyGraph& graph, u32 layout, std::span<const u32> knot) {
        const std::vector<u32> cycle = graph.graph().cycleThrough(layout, knot);
        const ExprId spawn = program_.layouts[graph.partOf(layout).index].spawn;
        const std::vector<LayoutRead> reads = needsOfLayout(program_, ir::ValueSources(program_), spawn).reads;
        const LayoutRead& read = *std::ranges::find(reads, graph.partOf(cycle[1]).index, &LayoutRead::value);
        context_.diagnostics
            .error(read.span, "{} is part of a layout that reads its own area(), in a cycle: {}", read.what,
                   describe(graph, cycle))
            .hint("a spawn's arguments, conditions, nodes and areas are settled before its area() has a value")
            .hint("let this line read the ground as it is without area(), or move the read into a block statement");
    }

    void findNodeCycles() {
        const DependencyGraph graph(program_, Reach::NodePositions);
        for (const std::vector<u32>& knot : graph.graph().components().knots)
            if (const auto node = std::ranges::find_if(knot, [&](u32 v) { return nodeAt(graph, v); });
                node != knot.end())
                context_.diagnostics.error(nodeAt(graph, *node)->span,
                                           "a node's position depends on itself, in a cycle: {}",
                                           describe(graph, graph.graph().cycleThrough(*node, knot)));
    }

    bool isA(ir::ExprKind kind, u32 vertex) const {
        return vertex < program_.exprs.size() && program_.exprs[vertex].kind == kind;
    }

    bool isSpawn(u32 vertex) const {
        return isA(ir::ExprKind::Call, vertex) && signatureOf(program_.exprs[vertex]).spawns;
    }

    /// The node whose position that vertex leads to.
    const ir::Node* nodeAt(const DependencyGraph& graph, u32 vertex) const {
        const auto [part, id] = graph.partOf(vertex);
        const bool isNode =
            part == Part::Referents && isA(ir::ExprKind::Literal, id) && program_.exprs[id].type == Type::ComponentNode;
        return isNode ? &program_.nodes[program_.exprs[id].index] : nullptr;
    }

    std::string describe(const DependencyGraph& graph, std::span<const u32> cycle) const {
        std::vector<std::string> names;
        for (u32 vertex : cycle)
            if (std::string name = nameOf(graph, vertex); !name.empty())
                names.push_back(std::move(name));
        return describeCycle(std::move(names));
    }

    /// Empty for what an author would not name.
    std::string nameOf(const DependencyGraph& graph, u32 vertex) const {
        if (const ir::Node* node = nodeAt(graph, vertex))
            return "node " + node->path;
        const auto [part, index] = graph.partOf(vertex);
        switch (part) {
        case Part::Rule: return "rule " + program_.rules[index].body.path;
        case Part::Component: return "component " + program_.components[index].body.path;
        case Part::Layout: return "the layout";
        case Part::BiomeChoice: return "the biomes' conditions";
        default: break;
        }
        const ir::Expr& expr = program_.exprs[index];
        switch (expr.kind) {
        case ir::ExprKind::Variable: return program_.variables[expr.index].path;
        case ir::ExprKind::Param: return "param " + program_.params[expr.index].name;
        case ir::ExprKind::BiomeParam: return "biome param " + program_.biomeParams[expr.index].path;
        default: return isSpawn(vertex) ? signatureOf(expr).name : readsAreas(expr) ? "area()" : "";
        }
    }

    Context& context_;
    ir::Program& program_;
    /// For each expression, a frame function or param that it depends on.
    std::vector<ExprId> frameSources_;
};

} // namespace

void traceDependencies(Context& context) { Tracer(context).trace(); }

} // namespace woglac::check
