#include "compiler/passes/stage.h"

#include "compiler/passes/rewriter.h"

namespace woglac::passes {
namespace {

/// Below this, computing a value again costs less than keeping it.
constexpr u32 kWorthStoring = 20;

bool isFlat(const GraphNode& node) { return (node.variance & (varies::kVertical | varies::kFrame)) == 0; }

bool canBeStored(const GraphNode& node) {
    return isFlat(node) && node.level() == Level::Plane && (node.variance & varies::kLoop) == 0 &&
           node.kind <= Kind::Mask;
}

/// Who needs a value.
struct Demand {
    static constexpr u32 kNobody = ~0u, kSeveral = ~1u;

    u32 kernel = kNobody;    ///< A field, or a value that may become one, plus the number of fields.
    bool isFrontier = false; ///< It is 2D, and something that is not takes it as an operand.

    void add(u32 other) { kernel = kernel == kNobody || kernel == other ? other : kSeveral; }
};

std::vector<Demand> findDemand(Draft& draft, std::span<const FieldId> live) {
    Graph& graph = draft.graph;
    std::vector<std::vector<ValueId>> roots;
    for (FieldId field : live)
        roots.push_back(idsIn(graph, draft.values[field]));
    std::vector<Demand> demand(graph.size());
    for (std::size_t i = 0; i < live.size(); ++i) {
        for (ValueId root : roots[i]) {
            demand[root].add(live[i]);
            demand[root].isFrontier |= draft.plan.fields[live[i]].shape == Shape::Solid;
        }
    }
    for (ValueId id = graph.size(); id-- > 0;) {
        u32 kernel = demand[id].kernel;
        if (kernel == Demand::kNobody)
            continue;
        if (draft.stored.contains(id) || (kernel == Demand::kSeveral && canBeStored(graph[id])))
            kernel = static_cast<u32>(draft.plan.fields.size()) + id;
        for (ValueId arg : graph[id].args) {
            demand[arg].add(kernel);
            demand[arg].isFrontier |= !isFlat(graph[id]);
        }
    }
    return demand;
}

/// What a value costs for each row, given the values chosen so far.
u32 costBeyondStored(Draft& draft, ValueId root, const std::vector<bool>& isChosen) {
    const Graph& graph = draft.graph;
    if (draft.readOfOwnCell({draft.graph, root}))
        return 0;
    u32 cost = 0;
    graph.walk({&root, 1}, [&](ValueId id) {
        const GraphNode& node = graph[id];
        if (cost >= kWorthStoring || isChosen[id])
            return false;
        const bool isShiftedWindow =
            node.op == Op::Window && (graph[node.args[0]].op != Op::Origin || graph[node.args[1]].op != Op::Origin);
        cost += isShiftedWindow                               ? kWorthStoring
                : !node.isUniform() || node.op == Op::Prepare ? infoOf(node.op).cost
                                                              : 0;
        return true;
    });
    return cost;
}

std::string nameOfValue(const Draft& draft, ValueId id) {
    const auto named = draft.variables.find(id);
    return named == draft.variables.end() ? "shared value" : draft.plan.program->variables[named->second].path;
}

void chooseStoredValues(Draft& draft) {
    const std::vector<Demand> demand = findDemand(draft, draft.liveFields());
    const auto fieldCount = static_cast<u32>(draft.plan.fields.size());
    std::vector<bool> isChosen(demand.size());
    std::map<u32, std::vector<Term>> columnStages;
    for (ValueId id = 0; id < demand.size(); ++id) {
        const auto [kernel, isFrontier] = demand[id];
        isChosen[id] = draft.stored.contains(id);
        if (isChosen[id] || kernel == Demand::kNobody || !canBeStored(draft.graph[id]) ||
            !(isFrontier || kernel == Demand::kSeveral) || costBeyondStored(draft, id, isChosen) < kWorthStoring)
            continue;
        isChosen[id] = true;
        if (kernel == Demand::kSeveral)
            draft.stored[id] = {draft.addComputed(nameOfValue(draft, id), {Term(draft.graph, id)}), 0};
        else
            columnStages[kernel].emplace_back(draft.graph, id);
    }
    for (const auto& [kernel, values] : columnStages) {
        const std::string user =
            kernel < fieldCount ? draft.plan.fields[kernel].name : nameOfValue(draft, kernel - fieldCount);
        const FieldId field = draft.addComputed("columns of " + user, values);
        for (u32 channel = 0; channel < values.size(); ++channel)
            draft.stored[values[channel].idIn(draft.graph)] = {field, channel};
    }
}

/// Puts the cheaper operand of `&&` or `||` first, where it can spare the other.
Term cheapFirst(Term value) {
    if (!value.is(Op::Both) && !value.is(Op::Either))
        return value;
    const auto cost = [&](int operand) {
        const ValueId id = value.node().args[operand];
        return (*value.graph())[id].level() == value.node().level() ? value.graph()->costInLoop(id, 600) : 0;
    };
    return cost(0) > cost(1) ? make(nullptr, value.node(), {value.arg(1), value.arg(0)}) : value;
}

void readStoredValues(Draft& draft, FieldId field) {
    std::vector<u32> variables;
    Rewriter rewrite([&](Rewriter& self, Term value) {
        const ValueId id = value.idIn(draft.graph);
        // A value that is the same for a whole chunk must stay so, since windows and routines may start from it.
        // A tile that belongs to one frame is seldom read twice, and costs more than the box that is being painted.
        const auto stored = draft.stored.find(id);
        if (stored != draft.stored.end() && stored->second.field != field && !value.isUniform() &&
            (value.variance() & varies::kFrame) == 0)
            return draft.read(stored->second, draft.own);
        for (auto [named, end] = draft.variables.equal_range(id); named != end; ++named)
            variables.push_back(named->second);
        return cheapFirst(self.rebuild(value));
    });
    draft.values[field] = rewrite(draft.values[field]);
    std::ranges::sort(variables);
    variables.erase(std::ranges::unique(variables).begin(), variables.end());
    draft.plan.fields[field].variables = std::move(variables);
}

} // namespace

void splitIntoStages(Draft& draft) {
    // A value that only dead code samples is better computed where it is used.
    std::vector<FieldId> live = draft.liveFields();
    std::erase_if(draft.stored,
                  [&](const auto& entry) { return !std::ranges::binary_search(live, entry.second.field); });

    const auto firstStage = static_cast<FieldId>(draft.plan.fields.size());
    if (draft.switches.columns)
        chooseStoredValues(draft);
    for (FieldId stage = firstStage; stage < draft.plan.fields.size(); ++stage)
        live.push_back(stage);
    for (FieldId field : live)
        readStoredValues(draft, field);
}

} // namespace woglac::passes
