#include "compiler/passes/zero_signs.h"

#include <set>

namespace woglac::passes {
namespace {

/// The operands whose sign of zero shows in more than the sign of a zero result.
std::span<const ValueId> telltaleOperands(const GraphNode& node) {
    if (node.op == Op::FDiv)
        return node.args.subspan(1);
    const bool isRoutine = node.op == Op::Lanewise;
    const bool tells =
        node.op == Op::Bits || node.op == Op::Prepare ||
        (isRoutine && (node.as<RoutineId>() == RoutineId::pow || node.as<RoutineId>() == RoutineId::atan2));
    return tells ? node.args : std::span<const ValueId>();
}

} // namespace

IdVector<ValueId, u8> findVisibleZeroSigns(const Draft& draft, const FieldGraph& fields) {
    const Graph& graph = draft.graph;
    std::set<FieldId> stages;
    for (const auto& [value, channel] : draft.stored)
        stages.insert(channel.field);

    std::vector<ValueId> roots, pending;
    for (KernelId kernel : fields.liveKernels()) {
        const Definition& definition = draft.definitions[kernel];
        for (const Term& value : definition.values) {
            if (value.isConstant())
                continue;
            roots.push_back(value.id());
            if (!definition.field || !stages.contains(*definition.field))
                pending.push_back(value.id());
        }
    }
    // No built-in feeds what a loop carries to one of these, so there is no need to follow it to its next value.
    graph.walk(roots, [&](ValueId id) {
        std::ranges::copy(telltaleOperands(graph[id]), std::back_inserter(pending));
        return true;
    });

    IdVector<ValueId, u8> isVisible(graph.size());
    while (!pending.empty()) {
        const ValueId id = pending.back();
        pending.pop_back();
        const GraphNode& node = graph[id];
        if (isVisible[id] != 0 || node.kind == Kind::I32 || node.kind == Kind::Mask || node.op == Op::FAbs)
            continue;
        isVisible[id] = 1;
        std::ranges::copy(node.computedFrom(), std::back_inserter(pending));
        if (node.op != Op::Sample)
            continue;
        const auto [field, channel] = node.as<ChannelRef>();
        if (const std::span<const Term> values = draft.valuesOf(field);
            !values.empty() && !values[channel].isConstant())
            pending.push_back(values[channel].id());
    }
    return isVisible;
}

} // namespace woglac::passes
