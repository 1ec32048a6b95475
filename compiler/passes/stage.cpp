#include "compiler/passes/stage.h"

#include "compiler/passes/field_graph.h"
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

struct Nobody {
    auto operator<=>(const Nobody&) const = default;
};
struct Several {
    auto operator<=>(const Several&) const = default;
};

/// Whose kernel computes a value: a field's, or that of a value which is or may become a field.
using Owner = std::variant<Nobody, Several, FieldId, ValueId>;

struct Demand {
    Owner owner;
    FieldId someUser{};
    std::optional<u32> variable; ///< The nearest that it is, or is part of.
    bool isFrontier = false;     ///< Something that is not 2D takes it as an operand.

    bool isShared() const { return owner == Owner(Several()); }
    void add(const Owner& user) { owner = owner == Owner() || owner == user ? user : Several(); }
};

/// Goes from users to operands, handing down each value's owner. A 2D value with several owners is likely to become a
/// field, so it owns its operands itself; otherwise all that it is made of would look shared too.
IdVector<ValueId, Demand> findDemand(Draft& draft, std::span<const FieldId> live) {
    const Graph& graph = draft.graph;
    IdVector<ValueId, Demand> demand(graph.size());
    for (FieldId field : live) {
        for (const Term& root : draft.valuesOf(field)) {
            if (root.isConstant())
                continue;
            demand[root.id()].add(field);
            demand[root.id()].someUser = field;
            demand[root.id()].isFrontier |= draft.plan.fields[field].shape == Shape::Solid;
        }
    }
    for (ValueId id : graph.ids() | std::views::reverse) {
        if (demand[id].owner == Owner())
            continue;
        const bool ownsItself = draft.stored.contains(id) || (demand[id].isShared() && canBeStored(graph[id]));
        if (const std::optional<u32> own = draft.variableOf(id))
            demand[id].variable = own;
        for (ValueId arg : graph[id].args) {
            demand[arg].someUser = demand[id].someUser;
            demand[arg].variable = demand[id].variable ? demand[id].variable : demand[arg].variable;
            demand[arg].add(ownsItself ? id : demand[id].owner);
            demand[arg].isFrontier |= !isFlat(graph[id]);
        }
    }
    return demand;
}

/// What a value costs for each patch, given the values chosen so far.
u32 costBeyondStored(Draft& draft, ValueId root, const IdVector<ValueId, u8>& isChosen) {
    const Graph& graph = draft.graph;
    if (draft.readOfOwnCell({draft.graph, root}))
        return 0;
    u32 cost = 0;
    graph.walk({&root, 1}, [&](ValueId id) {
        const GraphNode& node = graph[id];
        if (cost >= kWorthStoring || isChosen[id])
            return false;
        if (node.field())
            cost += graph.accessOf(node) == Access::OwnCell ? 1 : kWorthStoring;
        else if (!node.isUniform() || node.op == Op::Prepare)
            cost += node.cost;
        return true;
    });
    return cost;
}

std::pair<std::string, Span> describe(const Draft& draft, const IdVector<ValueId, Demand>& demand, const Owner& owner) {
    const auto ofField = [&](FieldId id) { return std::pair(draft.plan.fields[id].name, draft.plan.fields[id].span); };
    if (const auto* field = std::get_if<FieldId>(&owner))
        return ofField(*field);
    const ValueId value = std::get<ValueId>(owner);
    if (const auto stored = draft.stored.find(value); stored != draft.stored.end())
        return ofField(stored->second.field);
    if (!demand[value].variable) {
        const auto [name, span] = ofField(demand[value].someUser);
        return {"part of " + name, span};
    }
    const Variable& variable = draft.program.variables[*demand[value].variable];
    return {(draft.variables.contains(value) ? "" : "part of ") + variable.path, variable.span};
}

void addStage(Draft& draft, std::string name, Span span, const std::vector<Term>& values) {
    const FieldId field = draft.addComputed({std::move(name), values}, span);
    for (u32 channel = 0; channel < values.size(); ++channel)
        draft.stored[values[channel].id()] = {field, channel};
}

void chooseStoredValues(Draft& draft, std::span<const FieldId> live) {
    const IdVector<ValueId, Demand> demand = findDemand(draft, live);
    IdVector<ValueId, u8> isChosen(demand.size());
    std::map<Owner, std::vector<Term>> columnStages;
    for (ValueId id : demand.ids()) {
        const Demand& wanted = demand[id];
        isChosen[id] = draft.stored.contains(id);
        if (isChosen[id] || wanted.owner == Owner() || !canBeStored(draft.graph[id]) ||
            !(wanted.isFrontier || wanted.isShared()) || costBeyondStored(draft, id, isChosen) < kWorthStoring)
            continue;
        isChosen[id] = true;
        if (wanted.isShared()) {
            const auto [name, span] = describe(draft, demand, id);
            addStage(draft, name, span, {Term(draft.graph, id)});
        } else {
            columnStages[wanted.owner].emplace_back(draft.graph, id);
        }
    }
    for (const auto& [owner, values] : columnStages) {
        const auto [name, span] = describe(draft, demand, owner);
        addStage(draft, "columns of " + name, span, values);
    }
}

} // namespace

void chooseStages(Draft& draft) {
    // A value that only dead code samples is better computed where it is used.
    const FieldGraph graph(draft);
    std::erase_if(draft.stored, [&](const auto& entry) { return !graph.isLive(entry.second.field); });
    if (draft.switches.columns)
        chooseStoredValues(draft, graph.liveFields());
}

void readStages(Draft& draft) {
    for (Definition& definition : draft.definitions) {
        if (!definition.field)
            continue;
        const auto readIfStored = [&](Term value) -> std::optional<Term> {
            // A value that is the same for a whole chunk must stay so, since windows and routines may start from it.
            // A tile that belongs to one frame is seldom read twice, and costs more than the box that is being painted.
            const auto stored = draft.stored.find(value.id());
            if (stored == draft.stored.end() || stored->second.field == definition.field || value.isUniform() ||
                (value.variance() & varies::kFrame) != 0)
                return std::nullopt;
            return draft.read(stored->second, draft.own);
        };
        Rewriter rewrite({.replace = readIfStored, .labels = draft.labelsToKeep()});
        definition.values = rewrite(definition.values);
    }
}

} // namespace woglac::passes
