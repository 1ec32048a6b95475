#include "compiler/passes/attribution.h"

#include "compiler/passes/field_graph.h"
#include "compiler/passes/frame_flow.h"

namespace woglac::passes {
namespace {

/// Goes on into the stages that the definition will read, which have no source of their own.
void follow(Draft& draft, const Definition& definition, const std::set<u32>& named,
            std::set<std::pair<FieldId, ValueId>>& seen) {
    std::vector<std::pair<FieldId, ValueId>> pending;
    for (ValueId root : idsIn(draft.graph, definition.values))
        pending.emplace_back(*definition.field, root);
    while (!pending.empty()) {
        auto [field, value] = pending.back();
        pending.pop_back();
        if (const auto stored = draft.stored.find(value); stored != draft.stored.end())
            field = stored->second.field;
        if (!seen.emplace(field, value).second)
            continue;
        if (const auto labels = draft.variables.find(value); labels != draft.variables.end())
            for (u32 variable : labels->second)
                if (named.contains(variable))
                    draft.variablesOfFields.emplace(field, variable);
        for (ValueId arg : draft.graph[value].computedFrom())
            pending.emplace_back(field, arg);
    }
}

} // namespace

void attributeVariables(Draft& draft) {
    FrameFlow flow(draft.program);
    std::set<std::pair<FieldId, ValueId>> seen;
    for (KernelId kernel : FieldGraph(draft).liveKernels())
        if (const Definition& definition = draft.definitions[kernel]; definition.field && !definition.exprs.empty())
            follow(draft, definition, flow.variablesBehind(definition.exprs), seen);
}

std::vector<VariableUse> shareOut(Draft& draft, FieldId field,
                                  const IdVector<Register, std::optional<ValueId>>& sources) {
    ValueMap<u32> owners;
    const std::vector<ValueId> values = draft.graph.reachable(idsIn(draft.graph, draft.valuesOf(field)));
    for (ValueId id : values | std::views::reverse) {
        if (const std::optional<u32> own = draft.variableOf(id, field))
            owners[id] = *own;
        if (!owners.contains(id))
            continue;
        const u32 owner = owners.at(id);
        for (ValueId arg : draft.graph[id].args)
            owners[arg] = owner;
    }

    std::map<u32, std::vector<Register>> instructions;
    for (Register r : sources.ids())
        if (sources[r] && owners.contains(*sources[r]))
            instructions[owners.at(*sources[r])].push_back(r);
    std::vector<VariableUse> uses;
    uses.reserve(instructions.size());
    for (auto& [index, own] : instructions)
        uses.push_back({draft.program.variables[index].path, draft.program.variables[index].span, std::move(own)});
    return uses;
}

} // namespace woglac::passes
