#include "compiler/passes/lost_bounds.h"

#include <set>

namespace woglac::passes {
namespace {

/// A survey looks at a few tiles only.
constexpr i32 kFarthestSurveyed = 32;

bool isTame(const Bounds& bounds) {
    return bounds.lowest.kind() != Kind::F32 ||
           (!bounds.mayBeNan && isFinite(F32(bounds.lowest)) && isFinite(F32(bounds.highest))).isAlways(true);
}

std::optional<std::string_view> sampleReason(Ranges& everywhere, Term sample) {
    for (int axis = 0; axis < 3; ++axis) {
        const Term at = sample.arg(axis);
        if (!at.is(Op::IAdd) || at.arg(1).isUniform())
            continue;
        const Range offset = everywhere.of(at.arg(1));
        if ((I32(offset.lowest) < -kFarthestSurveyed || kFarthestSurveyed < I32(offset.highest)).isAlways(true))
            return "where a sample's offset differs by several chunks within one";
    }
    return std::nullopt;
}

std::optional<std::string_view> reasonFor(Ranges& everywhere, Term value) {
    const GraphNode& node = value.node();
    if (node.op == Op::Sample)
        return sampleReason(everywhere, value);
    if (isTame(everywhere.of(value)))
        return std::nullopt;
    for (std::size_t i = 0; i < node.args.size(); ++i)
        if (!isTame(everywhere.of(value.arg(i))))
            return std::nullopt;
    if (node.op == Op::FDiv)
        return "where a divisor passes through 0";
    if (node.op == Op::FSqrt)
        return "where a square root's argument may be negative";
    if (node.op != Op::Lanewise || everywhere.of(value).mayBeNan.isAlways(false))
        return std::nullopt;
    switch (node.as<RoutineId>()) {
    case RoutineId::pow: return "where the base of a power may be negative";
    case RoutineId::log: return "where a logarithm's argument may be negative";
    case RoutineId::remainder: return "where the divisor of a remainder passes through 0";
    default: return "where a noise's scale is extreme";
    }
}

} // namespace

std::vector<LostBounds> findLostBounds(Draft& draft, Ranges& everywhere, FieldId field) {
    std::vector<std::pair<ValueId, std::optional<u32>>> pending;
    for (ValueId root : idsIn(draft.graph, draft.valuesOf(field)))
        pending.emplace_back(root, std::nullopt);
    std::set<ValueId> seen;
    std::set<std::pair<u32, std::string_view>> found;
    while (!pending.empty()) {
        const auto [id, user] = pending.back();
        pending.pop_back();
        const GraphNode& node = draft.graph[id];
        if (node.isUniform() || !seen.insert(id).second)
            continue;
        const std::optional<u32> own = draft.variableOf(id, field), variable = own ? own : user;
        if (const auto reason = node.kind <= Kind::Mask ? reasonFor(everywhere, {draft.graph, id}) : std::nullopt;
            reason && variable)
            found.emplace(*variable, *reason);
        for (ValueId arg : node.op == Op::AssumeEqual ? node.args.last(1) : node.computedFrom())
            pending.emplace_back(arg, variable);
    }

    std::vector<LostBounds> lost;
    lost.reserve(found.size());
    for (const auto& [index, reason] : found)
        lost.push_back({draft.program.variables[index].path, draft.program.variables[index].span, std::string(reason)});
    return lost;
}

} // namespace woglac::passes
