#include "compiler/passes/expressions.h"
#include "compiler/support/stack.h"

namespace woglac::passes {

// Lowering has noted what each instance goes on to, and under which condition. Following those edges from the entry
// position, users first, gives the condition under which each is reached.
std::map<u32, std::pair<Mask, Value>> Lowering::pinnedBy(ExprId position, const Component& component) {
    using Edges = std::vector<std::pair<InstanceId, Mask>>;
    std::unordered_map<InstanceId, Edges> edges;
    std::vector<InstanceId> finished;
    const std::function<void(InstanceId)> visit = [&](InstanceId id) {
        const Instance& instance = instances_[id];
        const auto [entry, isNew] = edges.try_emplace(id, instance.reaches);
        if (!isNew)
            return;
        Edges& onward = entry->second;
        const Expr& expr = program_.exprs[instance.expr];
        for (const ParamDeclaration& declared : component.body.declarations) {
            if (expr.kind == ExprKind::Param && expr.index == declared.param && declared.defaultValue) {
                const I32 isUsed =
                    bankWord(draft_.graph, Bank::Params, paramWord(expr.index, offsetof(ParamSlot, isOwnDefault)));
                onward.emplace_back(instanceOf(*declared.defaultValue, instance.place), isUsed != 0);
            }
        }
        for (const auto& edge : onward)
            withStack([&] { visit(edge.first); });
        finished.push_back(id);
    };
    visit(instanceOf(position, frameOrigin_));

    std::unordered_map<InstanceId, Mask> isReached{{finished.back(), true}};
    std::map<u32, std::pair<Mask, Value>> pinned;
    for (auto id = finished.rbegin(); id != finished.rend(); ++id) {
        const Mask reached = isReached[*id];
        for (const auto& [next, guard] : edges[*id])
            isReached[next] = isReached[next] || (reached && Mask(fetchedOnlyIf(reached, guard)));
        const Instance& instance = instances_[*id];
        if (const auto pin = flow_.pins().find(instance.expr); pin != flow_.pins().end()) {
            Mask& pins = pinned.try_emplace(pin->second, false, lower(instance.expr, Place{})).first->second.first;
            pins = pins || (reached && dimOf(instance.expr) == 0);
        }
    }
    for (auto& [isPinned, value] : std::views::values(pinned))
        for (Term& part : value.parts)
            part = fetchedOnlyIf(isPinned, part);
    return pinned;
}

} // namespace woglac::passes
