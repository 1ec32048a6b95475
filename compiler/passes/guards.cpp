#include "compiler/passes/guards.h"

#include "compiler/passes/field_graph.h"
#include "compiler/passes/ranges.h"
#include "compiler/passes/rewriter.h"

#include <set>

namespace woglac::passes {
namespace {

constexpr std::size_t kMostGuards = 24;

struct Noise {
    ValueId id;
    u32 cost;
    std::vector<ValueId> comparisons; ///< All that its value reaches.
};

bool hasRangeRule(Op op) {
    return (isArithmetic(op) && infoOf(op).signature.find_first_of("im") == std::string_view::npos) ||
           op == Op::Select || op == Op::Sparse || op == Op::AssumeRange;
}

bool isDearNoise(const GraphNode& node) {
    constexpr std::array kNoises{RoutineId::simplex3D, RoutineId::salted3D, RoutineId::perlin3DAt,
                                 RoutineId::voronoi3D};
    return node.op == Op::Lanewise && std::ranges::count(kNoises, node.as<RoutineId>()) > 0;
}

class Guarding {
public:
    Guarding(Draft& draft, Ranges& everywhere, std::span<const Term> outputs)
        : graph_(draft.graph), everywhere_(everywhere), outputs_(idsIn(graph_, outputs)),
          values_(graph_.reachable(outputs_)),
          rewrite_({.finish = [this](Term value, Term rebuilt) { return guarded(value, rebuilt); },
                    .labels = draft.labelsToKeep()}) {
        for (ValueId id : values_)
            for (ValueId arg : graph_[id].computedFrom())
                users_[arg].push_back(id);
        findNoises();
    }

    std::vector<Term> rewrite(std::vector<Term> outputs) { return noises_.empty() ? outputs : rewrite_(outputs); }

private:
    /// Follows a noise to the comparisons that consume it. Fails if it gets anywhere else, or if bounding all
    /// that lies between would cost about as much as the noise.
    bool follow(Noise& noise) {
        std::set<ValueId> seen;
        std::vector pending{noise.id};
        while (!pending.empty()) {
            const ValueId id = pending.back();
            pending.pop_back();
            if (std::ranges::find(outputs_, id) != outputs_.end() || seen.size() * 3 > noise.cost)
                return false;
            for (ValueId user : users_[id]) {
                const GraphNode& node = graph_[user];
                if ((node.variance & varies::kLoop) != 0 || (node.kind != Kind::Mask && !hasRangeRule(node.op)))
                    return false;
                if (seen.insert(user).second)
                    (node.kind == Kind::Mask ? noise.comparisons : pending).push_back(user);
            }
        }
        return !noise.comparisons.empty();
    }

    /// Ranks the noises in the order of the source.
    void findNoises() {
        for (ValueId id : values_) {
            const GraphNode& node = graph_[id];
            if (!isDearNoise(node) || node.level() != Level::Cell ||
                !everywhere_.of({graph_, id}).mayBeNan.isAlways(false))
                continue;
            Noise noise{id, node.cost, {}};
            if (follow(noise))
                noises_.push_back(std::move(noise));
        }
        noises_.erase(noises_.begin(),
                      noises_.end() - static_cast<std::ptrdiff_t>(std::min(noises_.size(), kMostGuards)));

        for (std::size_t i = 0; i < noises_.size(); ++i)
            rank_[noises_[i].id] = i + 1;
        for (ValueId id : values_)
            for (ValueId arg : graph_[id].args)
                rank_[id] = std::max(rank_[id], rank_[arg]);
    }

    Term guarded(Term value, Term rebuilt) {
        const auto noise = std::ranges::find(noises_, value.idIn(graph_), &Noise::id);
        if (noise == noises_.end())
            return rebuilt;
        const auto rank = static_cast<std::size_t>(noise - noises_.begin()) + 1;
        Ranges ranges(everywhere_, [&](Ranges& self, Term other) -> std::optional<Bounds> {
            if (rank_[other.id()] < rank)
                return self.exactly(other, rewrite_(other));
            // Loops and routines cost too much to bound for each cell.
            if (other.is(Op::Lanewise) || other.is(Op::Result))
                return everywhere_.of(other);
            return std::nullopt;
        });
        Mask isSettled = true;
        for (ValueId comparison : noise->comparisons)
            isSettled = isSettled && ranges.of({graph_, comparison}).isDecided();
        // If the noise can always tip some comparison, the guard would be pure cost.
        if (everywhere_.of(isSettled).may().isAlways(false))
            return rebuilt;
        return selectTerm(isSettled, everywhere_.of(value).lowest, rebuilt);
    }

    Graph& graph_;
    Ranges& everywhere_;
    std::vector<ValueId> outputs_, values_;
    std::unordered_map<ValueId, std::vector<ValueId>> users_;
    std::vector<Noise> noises_;
    std::unordered_map<ValueId, std::size_t> rank_; ///< The last noise that a value depends on, counting from 1.
    Rewriter rewrite_;
};

} // namespace

void guardNoises(Draft& draft) {
    Ranges everywhere(draft);
    IdVector<KernelId, Definition> guarded = draft.definitions;
    for (KernelId id : FieldGraph(draft).liveKernels())
        if (guarded[id].field && guarded[id].shape == Shape::Solid)
            guarded[id].values = Guarding(draft, everywhere, guarded[id].values).rewrite(guarded[id].values);
    draft.definitions = std::move(guarded);
}

} // namespace woglac::passes
