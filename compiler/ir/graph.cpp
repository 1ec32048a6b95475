#include "compiler/ir/graph.h"

#include "compiler/support/limits.h"

#include <algorithm>

namespace woglac::ir {

void requireRoomAfter(std::size_t operations) {
    constexpr std::size_t kMostOperations = 4'000'000;
    if (operations >= kMostOperations)
        throw ProgramTooLarge(
            "the program expands to more than the limit of " + std::to_string(kMostOperations) + " operations",
            "samples of samples inside a structure multiply; sample a variable that does not use the frame instead");
}

u32& Graph::slotFor(const Operation& operation, std::span<const ValueId> args) {
    u64 hash = static_cast<u64>(operation.op);
    const auto mix = [&](u32 word) { hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; };
    mix(operation.index);
    mix(operation.detail);
    std::ranges::for_each(args, mix);
    for (std::size_t at = hash >> 32;; ++at) {
        u32& slot = table_[at & (table_.size() - 1)];
        if (slot == 0 || (operation == nodes_[slot - 1] && std::ranges::equal(args, nodes_[slot - 1].args)))
            return slot;
    }
}

ValueId Graph::intern(const Operation& operation, std::span<const ValueId> args) {
    if (size() * 2 > table_.size()) {
        table_.assign(table_.size() * 4, 0);
        for (ValueId id = 0; id < size(); ++id)
            slotFor(nodes_[id], nodes_[id].args) = id + 1;
    }
    u32& slot = slotFor(operation, args);
    if (slot != 0)
        return slot - 1;
    requireRoomAfter(size());

    auto* stored = static_cast<ValueId*>(operands_.allocate(args.size_bytes() + 1, alignof(ValueId)));
    std::ranges::copy(args, stored);
    Variance variance = operation.source;
    // Bounds describe a value; they take no part in computing it.
    for (ValueId arg : isAssumption(operation.op) ? args.first(1) : args)
        variance |= nodes_[arg].variance;
    if (operation.op == Op::Loop || operation.op == Op::Table)
        variance &= ~varies::kLoop;
    nodes_.push_back({operation, {stored, args.size()}, variance});
    slot = size();
    return slot - 1;
}

std::vector<ValueId> Graph::reachable(std::span<const ValueId> roots) const {
    std::vector<ValueId> found;
    walk(roots, [&](ValueId id) {
        found.push_back(id);
        return true;
    });
    std::ranges::sort(found);
    return found;
}

u32 Graph::ownCost(ValueId id) const {
    const GraphNode& node = nodes_[id];
    const bool readsWindow = node.op == Op::Load && nodes_[node.args[0]].op == Op::Window;
    return infoOf(node.op).cost + (readsWindow ? nodes_[node.args[0]].detail : 0);
}

} // namespace woglac::ir
