#include "compiler/passes/attribution.h"

#include "compiler/passes/field_graph.h"
#include "compiler/passes/frame_flow.h"

#include <set>

namespace woglac::passes {
namespace {

/// How often a value is computed for one tile.
float runsOf(const GraphNode& node, Shape shape) {
    const float all = shape == Shape::Solid ? 256 : 16;
    const float rounds = (node.variance & varies::kLoop) != 0 ? 4 : 1;
    return rounds * (node.level() == Level::Cell ? all : node.level() >= Level::Plane ? 16 : 1);
}

class Attribution {
public:
    explicit Attribution(Draft& draft) : draft_(draft), flow_(draft.program), ledgers_(draft.plan.fields.size()) {}

    void run() {
        for (KernelId kernel : FieldGraph(draft_).liveKernels())
            if (const Definition& definition = draft_.definitions[kernel];
                definition.field && !definition.exprs.empty())
                follow(definition);
        for (FieldId field : ledgers_.ids()) {
            for (const auto& [index, cost] : ledgers_[field].byVariable) {
                const Variable& variable = draft_.program.variables[index];
                draft_.plan.fields[field].variables.push_back(
                    {variable.path, variable.span, cost / std::max(ledgers_[field].total, 1.0f)});
            }
        }
    }

private:
    struct Ledger {
        std::set<ValueId> counted;
        std::map<u32, float> byVariable;
        float total = 0;
    };

    struct Step {
        ValueId value;
        FieldId field;
        std::optional<u32> variable;
    };

    /// Goes on into the stages that the definition will read, which have no source of their own.
    void follow(const Definition& definition) {
        const std::set<u32> named = flow_.variablesBehind(definition.exprs);
        std::vector<Step> pending;
        for (ValueId root : idsIn(draft_.graph, definition.values))
            pending.push_back({root, *definition.field});
        while (!pending.empty()) {
            Step step = pending.back();
            pending.pop_back();
            const GraphNode& node = draft_.graph[step.value];
            if (const auto stored = draft_.stored.find(step.value); stored != draft_.stored.end())
                step.field = stored->second.field;
            Ledger& ledger = ledgers_[step.field];
            if (!ledger.counted.insert(step.value).second)
                continue;

            // Of several names for one value, the first defines it and the others repeat it.
            std::optional<u32> own;
            for (auto [label, end] = draft_.variables.equal_range(step.value); label != end; ++label)
                if (named.contains(label->second))
                    own = std::min(own.value_or(label->second), label->second);
            step.variable = own ? own : step.variable;

            const auto cost = static_cast<float>(node.field() ? 1 : node.cost);
            const float total = cost * runsOf(node, draft_.plan.fields[step.field].shape);
            ledger.total += total;
            if (step.variable)
                ledger.byVariable[*step.variable] += total;
            for (ValueId arg : node.computedFrom())
                pending.push_back({arg, step.field, step.variable});
        }
    }

    Draft& draft_;
    FrameFlow flow_;
    IdVector<FieldId, Ledger> ledgers_;
};

} // namespace

void attributeVariables(Draft& draft) { Attribution(draft).run(); }

} // namespace woglac::passes
