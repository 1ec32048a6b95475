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
        checkFramelessUses();

        // A cycle of values would show again in the wider graphs.
        if (components.knots.empty() && !program_.rules.empty())
            findStructureCycles();
        if (components.knots.empty() && !program_.nodes.empty())
            findNodeCycles();
    }

private:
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
        case ir::ExprKind::BiomeParam: expr.dim = dimOf(program_.biomeParams[expr.index].defaultValue); break;
        case ir::ExprKind::Variable:
            expr.dim = dimOf(program_.variables[expr.index].value);
            context_.isKnown[id] = !sources.empty() && isKnown(sources[0]);
            break;
        case ir::ExprKind::Call: {
            const ir::Signature& signature = signatureOf(expr);
            std::vector<Dim> dims(expr.args.size());
            std::ranges::transform(expr.args, dims.begin(), dimOf);
            expr.dim = ir::applyRule(signature.dim, dims);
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

    void checkFramelessUses() {
        for (const FramelessUse& use : context_.framelessUses)
            requireNoFrame(use);
        for (const ir::Export& entry : program_.exports)
            requireNoFrame({entry.expr, program_.variables[program_.exprs[entry.expr].index].span,
                            fmt::format("the export '{}'", entry.name)});
        for (const auto& [id, span] : context_.callSites) {
            const ir::Expr& call = program_.exprs[id];
            const ir::Signature& signature = signatureOf(call);
            for (std::size_t i = 0; signature.spawns && i < call.args.size(); ++i)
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
        const Span span = variable != cycle.end()
                              ? program_.variables[program_.exprs[*variable].index].span
                              : context_.biomeValueSpans.at({program_.exprs[cycle[0]].index, cycle[1]});
        context_.diagnostics.error(span, "a cycle through a biome: {}", describe(graph, cycle));
    }

    void findStructureCycles() {
        const DependencyGraph graph(program_, Reach::Structures);
        // Rules may well lead back to themselves, so only a knot with a spawn in it is at fault.
        for (const std::vector<u32>& knot : graph.graph().components().knots)
            if (const auto spawn = std::ranges::find_if(knot, [&](u32 v) { return isSpawn(v); }); spawn != knot.end())
                context_.diagnostics.error(program_.spans[*spawn], "a structure reads its own spawn2D, in a cycle: {}",
                                           describe(graph, graph.graph().cycleThrough(*spawn, knot)));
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
        case Part::BiomeChoice: return "the biomes' conditions";
        default: break;
        }
        const ir::Expr& expr = program_.exprs[index];
        switch (expr.kind) {
        case ir::ExprKind::Variable: return program_.variables[expr.index].path;
        case ir::ExprKind::Param: return "param " + program_.params[expr.index].name;
        case ir::ExprKind::BiomeParam: return "biome param " + program_.biomeParams[expr.index].path;
        default: return isSpawn(vertex) ? signatureOf(expr).name : "";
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
