#include "compiler/passes/prune.h"

#include "compiler/passes/brick_bounds.h"
#include "compiler/passes/lost_bounds.h"
#include "compiler/passes/rewriter.h"
#include "compiler/passes/zero_signs.h"

#include <set>

namespace woglac::passes {
namespace {

/// Testing a verdict costs about as much as this many operations.
constexpr u32 kWorthDeciding = 10;

bool isComparison(Op op) { return op == Op::FLt || op == Op::FLe || op == Op::FEq || op == Op::IEq || op == Op::ILt; }

class Pruner {
public:
    Pruner(Draft& draft, Ranges& everywhere, const IdVector<ValueId, u8>& showsZeroSign, std::vector<Term> roots)
        : draft_(draft), graph_(draft.graph), everywhere_(everywhere), showsZeroSign_(showsZeroSign),
          roots_(std::move(roots)), bounds_(draft, everywhere),
          rewrite_({.finish = [this](Term value, Term rebuilt) { return pruned(value, rebuilt); },
                    .labels = draft.labelsToKeep()}) {
        const std::vector<ValueId> values = graph_.reachable(idsIn(graph_, roots_));
        for (ValueId id : values)
            weigh(id);
        for (const Term& root : roots_)
            need(root, roots_.size() == 1 ? !isSettled(root) : Mask(true));
        for (ValueId id : values | std::views::reverse)
            if (const Mask needed = neededIn({graph_, id}); !needed.isAlways(false))
                needOperands({graph_, id}, needed);
    }

    std::vector<Term> prunedValues() { return rewrite_(roots_); }

    /// After `prunedValues`, which adds the verdicts.
    Definition boundsKernel(std::string name) {
        return bounds_.finish(std::move(name), roots_.size() == 1 ? std::optional(roots_[0]) : std::nullopt,
                              [this](Term value) { return neededIn(value); });
    }

    const BrickBounds& bounds() const { return bounds_; }
    bool decidesNothing() const { return !bounds_.hasDecisions(); }

private:
    /// For a comparison, where it is decided, and how. For `min` and `max`, where each operand loses. For a product,
    /// where it is zero.
    using Decision = std::array<Mask, 2>;

    /// What a value costs, up to `kWorthDeciding`. A shared operand counts for each use.
    struct Weight {
        u32 whole = 0;
        u32 exposed = 0; ///< Without what the comparisons within it can skip by themselves.
    };

    void weigh(ValueId id) {
        const GraphNode& node = graph_[id];
        if (node.level() != Level::Cell && node.op != Op::Loop)
            return;
        Weight weight{node.cost, isAtHand(node) ? 1 : node.cost};
        for (ValueId arg : node.computedFrom()) {
            weight.whole += weightOf({graph_, arg}).whole;
            weight.exposed += graph_[arg].kind == Kind::Mask ? 0 : weightOf({graph_, arg}).exposed;
        }
        weights_[id] = {std::min(weight.whole, kWorthDeciding), std::min(weight.exposed, kWorthDeciding)};
    }

    /// Whether it reads a tile that has been computed anyway, for the sake of its summary.
    bool isAtHand(const GraphNode& node) const {
        if (node.op != Op::Sample || draft_.plan.fields[*node.field()].isPartial())
            return false;
        const Access access = graph_.accessOf(node);
        return access == Access::OwnCell || (access == Access::Shifted && draft_.switches.windows);
    }

    Weight weightOf(Term value) const {
        const auto found = value.isConstant() ? weights_.end() : weights_.find(value.id());
        return found == weights_.end() ? Weight() : found->second;
    }
    bool isDear(Term value) const { return weightOf(value).whole >= kWorthDeciding; }

    /// Bounds cannot tell 0 from -0, so they settle no float.
    Mask isSettled(Term value) {
        if (value.kind() == Kind::F32)
            return false;
        const Range range = bounds_.of(value);
        return value.kind() == Kind::Mask ? range.isDecided() : I32(range.lowest) == I32(range.highest);
    }

    Mask neededIn(Term value) const {
        const auto found = value.isConstant() ? needs_.end() : needs_.find(value.id());
        return found == needs_.end() ? Mask(false) : found->second;
    }

    void need(Term value, Mask bricks) {
        if (!value.isUniform())
            needs_[value.id()] = neededIn(value) || bricks;
    }

    void needOperands(Term value, Mask needed) {
        const GraphNode& node = value.node();
        const bool isInLoop = (node.variance & varies::kLoop) != 0;
        std::array<Mask, 3> wanted{true, true, true};
        if (!isInLoop && isDear(value))
            wanted = operandsWanted(value);
        for (std::size_t i = 0; i < node.computedFrom().size(); ++i)
            need(value.arg(i), i < wanted.size() ? needed && wanted[i] : needed);
        // Bounds come from this form, so its leaves are the ones to refine.
        if (node.op == Op::AssumeEqual)
            need(value.arg(1), needed);
    }

    std::array<Mask, 3> operandsWanted(Term value) {
        const Op op = value.node().op;
        if (op == Op::Select) {
            const Range condition = bounds_.of(value.arg(0));
            return {true, condition.may(), !condition.must()};
        }
        if (op == Op::Both || op == Op::Either) {
            // Where each operand would decide, the first does.
            const auto decides = [&](int i) {
                return op == Op::Both ? !bounds_.of(value.arg(i)).may() : bounds_.of(value.arg(i)).must();
            };
            return {decides(0) || !decides(1), !decides(0), true};
        }
        const std::optional<Decision> decision = decide(value);
        if (!decision)
            return {true, true, true};
        decisions_.emplace(value.id(), *decision);
        const auto [first, second] = *decision;
        return {!first, op == Op::FMin || op == Op::FMax ? !second : !first, true};
    }

    std::optional<Decision> decide(Term value) {
        const Op op = value.node().op;
        if (isComparison(op) && weightOf(value).exposed >= kWorthDeciding)
            return Decision{bounds_.of(value).isDecided(), bounds_.of(value).must()};
        if (op != Op::FMin && op != Op::FMax && op != Op::FMul)
            return std::nullopt;
        const Term a = value.arg(0), b = value.arg(1);
        if (op == Op::FMul) {
            if (showsZeroSign_[value.id()] != 0 || !((mayMute(a) && isDear(b)) || (mayMute(b) && isDear(a))))
                return std::nullopt;
            const Range range = bounds_.of(value);
            return Decision{!range.mayBeNan && F32(range.lowest) == 0.0f && F32(range.highest) == 0.0f, false};
        }
        // A tie or a NaN gives the first.
        const Range first = bounds_.of(a), second = bounds_.of(b);
        const F32 aLo(first.lowest), aHi(first.highest), bLo(second.lowest), bHi(second.highest);
        const Mask areNumbers = !(first.mayBeNan || second.mayBeNan);
        return Decision{isDear(a) ? areNumbers && (op == Op::FMin ? bHi < aLo : aHi < bLo) : Mask(false),
                        isDear(b) ? (op == Op::FMin ? aHi <= bLo : bHi <= aLo) : Mask(false)};
    }

    /// Whether a factor is the kind that is 0 over whole bricks, as what has been clamped or chosen is.
    bool mayMute(Term factor) {
        const Range range = everywhere_.of(factor);
        if (factor.isConstant() || !(F32(range.lowest) <= 0.0f && F32(range.highest) >= 0.0f).isAlways(true))
            return false;
        std::size_t budget = 8;
        bool isClamped = false;
        graph_.walk(std::array{factor.id()}, [&](ValueId id) {
            const Op op = graph_[id].op;
            isClamped |= op == Op::FMin || op == Op::FMax || op == Op::Select || op == Op::Sample;
            budget -= budget > 0 ? 1 : 0;
            return !isClamped && budget > 0;
        });
        return isClamped;
    }

    /// Whether the cell's brick is among these.
    Mask here(Mask bricks) {
        if (bricks.isConstant())
            return bricks;
        const I32 brick(make(&graph_, {Op::Brick, Kind::I32}));
        return load<Mask>(draft_.verdicts(), bounds_.addVerdict(bricks).offset, brick, Storage::Bit);
    }

    Term pruned(Term value, Term rebuilt) {
        const GraphNode& node = value.node();
        if (node.level() != Level::Cell)
            return rebuilt;
        // Its other operands may be garbage now.
        if (isAssumption(node.op))
            return rewrite_(value.arg(0));
        if (node.op == Op::Sample || node.op == Op::Lanewise) {
            const Mask needed = neededIn(value);
            if (isAtHand(node) && !needed.isAlways(false))
                return rebuilt;
            if (needed.isConstant())
                return needed.isAlways(true) ? rebuilt : Term(node.kind, 0);
            return make(nullptr, {Op::Sparse, node.kind, bounds_.addVerdict(needed)}, {rebuilt});
        }
        const auto found = decisions_.find(value.id());
        if (found == decisions_.end())
            return rebuilt;
        const auto [first, second] = found->second;
        if (isComparison(node.op))
            return (here(!first) && Mask(rebuilt)) || here(second);
        if (node.op == Op::FMul)
            return select(here(first), F32(0.0f), F32(rebuilt));
        const F32 loser = node.op == Op::FMin ? INFINITY : -INFINITY;
        return make(nullptr, node,
                    {select(here(first), loser, F32(rewrite_(value.arg(0)))),
                     select(here(second), loser, F32(rewrite_(value.arg(1))))});
    }

    Draft& draft_;
    Graph& graph_;
    Ranges& everywhere_;
    const IdVector<ValueId, u8>& showsZeroSign_;
    const std::vector<Term> roots_;
    BrickBounds bounds_;
    Rewriter rewrite_;
    ValueMap<Weight> weights_;
    ValueMap<Mask> needs_;
    ValueMap<Decision> decisions_;
};

/// A block statement's box is too small to repay bounds, and so is what belongs to one frame.
std::vector<FieldId> fieldsToPrune(const Draft& draft, const FieldGraph& graph) {
    std::set<FieldId> painted;
    for (const ComponentCode& component : draft.plan.structures.components)
        for (const BlockStatementCode& block : component.blocks)
            if (block.field)
                painted.insert(*block.field);
    std::vector<FieldId> fields = graph.liveFields();
    std::erase_if(fields, [&](FieldId id) {
        const Field& field = draft.plan.fields[id];
        return !field.as<Computed>() || field.shape != Shape::Solid || field.usesFrame || painted.contains(id);
    });
    return fields;
}

} // namespace

void pruneBricks(Draft& draft) {
    const FieldGraph graph(draft);
    const IdVector<ValueId, u8> showsZeroSign = findVisibleZeroSigns(draft, graph);
    const std::vector<FieldId> fields = fieldsToPrune(draft, graph);
    const auto computed = [&](FieldId id) -> Computed& { return std::get<Computed>(draft.plan.fields[id].source); };
    for (const auto& [value, channel] : draft.stored) {
        if (!draft.switches.partial || !std::ranges::binary_search(fields, channel.field))
            continue;
        computed(channel.field).isPartial = draft.graph[value].kind == Kind::F32;
        computed(channel.field).isGatheredByBricks = draft.graph[value].kind != Kind::F32;
    }
    // Finding a surface takes an output slab by slab.
    for (const Output& output : draft.plan.outputs)
        if (draft.switches.partial && output.type == Type::Block && std::ranges::binary_search(fields, output.field))
            computed(output.field).isGatheredByBricks = true;

    // The ranges of reads follow from the definitions, so those must stay as they are until all are done.
    Ranges everywhere(draft);
    std::vector<std::pair<KernelId, std::vector<Term>>> pruned;
    for (FieldId id : fields) {
        const std::vector<Term> values = draft.definitions[computed(id).kernel].values;
        Pruner pruner(draft, everywhere, showsZeroSign, values);
        pruned.emplace_back(computed(id).kernel, pruner.prunedValues());
        if (draft.explains)
            draft.plan.fields[id].lostBounds = findLostBounds(draft, everywhere, id);
        if (values[0].kind() == Kind::F32 && !computed(id).isPartial && pruner.decidesNothing())
            continue;
        computed(id).bounds = draft.definitions.add(pruner.boundsKernel("bounds of " + draft.plan.fields[id].name));
        computed(id).verdictBytes = pruner.bounds().verdictBytes();
    }
    for (auto& [kernel, values] : pruned)
        draft.definitions[kernel].values = std::move(values);
}

} // namespace woglac::passes
