#include "compiler/ir/graph.h"

#include "compiler/support/limits.h"

#include <algorithm>
#include <cstring>

namespace woglac::ir {
namespace {

template <class T>
u64 bitsOfAttribute(const T& attribute) {
    u64 bits = 0;
    if constexpr (!std::is_empty_v<T>) {
        static_assert(std::has_unique_object_representations_v<T> && sizeof attribute <= sizeof bits);
        std::memcpy(&bits, &attribute, sizeof attribute);
    }
    return bits;
}

} // namespace

void requireRoomAfter(std::size_t operations) {
    constexpr std::size_t kMostOperations = 4'000'000;
    if (operations >= kMostOperations)
        throw ProgramTooLarge(
            "the program expands to more than the limit of " + std::to_string(kMostOperations) + " operations",
            "samples of samples inside a structure multiply; sample a variable that does not use the frame instead");
}

std::optional<FieldId> GraphNode::field() const {
    if (const auto* from = std::get_if<ChannelRef>(&attribute))
        return from->field;
    return op == Op::Window ? std::optional(as<FieldId>()) : std::nullopt;
}

u32& Graph::slotFor(const Operation& operation, std::span<const ValueId> args) {
    u64 hash = indexOf(operation.op);
    const auto mix = [&](u64 word) { hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; };
    mix(std::visit([](const auto& attribute) { return bitsOfAttribute(attribute); }, operation.attribute));
    for (ValueId arg : args)
        mix(indexOf(arg));
    for (std::size_t at = hash >> 32;; ++at) {
        u32& slot = table_[at & (table_.size() - 1)];
        const GraphNode* node = slot == 0 ? nullptr : nodes_[ValueId{slot - 1}];
        if (node == nullptr || (std::ranges::equal(args, node->args) && operation == *node))
            return slot;
    }
}

ValueId Graph::intern(const Operation& operation, std::span<const ValueId> args) {
    if (size() * 2 > table_.size()) {
        table_.assign(table_.size() * 4, 0);
        for (ValueId id : ids())
            slotFor(*nodes_[id], nodes_[id]->args) = indexOf(id) + 1;
    }
    u32& slot = slotFor(operation, args);
    if (slot != 0)
        return ValueId{slot - 1};
    requireRoomAfter(size());

    std::pmr::polymorphic_allocator<> allocator(&memory_);
    auto* stored = allocator.allocate_object<ValueId>(args.size() + 1);
    std::ranges::copy(args, stored);
    auto* node = allocator.new_object<GraphNode>(GraphNode{operation, {stored, args.size()}});
    node->variance = varianceOf(*node);
    node->isOfGivens = isOfGivens(*node);
    node->cost = node->isOfGivens ? 0 : costOf(*node);
    slot = static_cast<u32>(size()) + 1;
    return nodes_.add(node);
}

/// Only a guess, on which no result depends: kernels find the bands from the values themselves.
bool Graph::risesSlowly(const GraphNode& node) const {
    constexpr float kThinnestBand = 4;
    const bool isOffset = node.op == Op::FAdd || node.op == Op::FSub;
    const GraphNode& scaled = isOffset ? *nodes_[node.args[0]] : node;
    if ((scaled.op != Op::FMul && scaled.op != Op::FDiv) || nodes_[scaled.args[1]]->op != Op::Const ||
        (isOffset && !nodes_[node.args[1]]->isUniform()))
        return false;
    const float size = std::abs(asFloat(nodes_[scaled.args[1]]->as<Literal>().bits));
    return scaled.op == Op::FMul ? size <= 1 / kThinnestBand : size >= kThinnestBand;
}

Variance Graph::varianceOf(const GraphNode& node) const {
    Variance variance = 0;
    for (ValueId arg : node.computedFrom())
        variance |= nodes_[arg]->variance;
    if (const std::optional<FieldId> field = node.field())
        return variance | fields_[*field].variance;
    switch (node.op) {
    case Op::Origin: return node.as<Axis>() == Axis::Z ? varies::kHeight : varies::kColumn;
    case Op::Local: return varies::kX << indexOf(node.as<Axis>());
    case Op::Cell: return node.as<Shape>() == Shape::Solid ? varies::kCell : varies::kX | varies::kY;
    case Op::FFloor:
    case Op::FCeil:
    case Op::FTrunc: {
        const bool steps = hasBands_ && levelOf(variance) == Level::Z && (variance & varies::kLoop) == 0 &&
                           risesSlowly(*nodes_[node.args[0]]);
        return steps ? (variance & ~varies::kZ) | varies::kBand : variance;
    }
    case Op::Step:
    case Op::Places: return varies::kCoarse;
    case Op::Brick: return varies::kBrick;
    case Op::Sparse: return variance | varies::kBrick;
    case Op::FrameWord: return varies::kFrame;
    case Op::LoopIndex: return varies::kIndex;
    case Op::Carried: return varies::kCarried;
    case Op::Loop:
    case Op::Table: return variance & ~varies::kLoop;
    default: return variance;
    }
}

bool Graph::isOfGivens(const GraphNode& node) const {
    if (!isArithmetic(node.op) && node.op != Op::Lanewise)
        return node.op == Op::Const || node.op == Op::Given;
    return std::ranges::all_of(node.args, [&](ValueId arg) { return nodes_[arg]->isOfGivens; });
}

u32 Graph::costOf(const GraphNode& node) const {
    if (node.op == Op::Lanewise || node.op == Op::Prepare)
        return infoOf(node.as<RoutineId>()).cost;
    if (node.op == Op::Sample && accessOf(node) == Access::Gathered)
        return infoOf(Op::Gather).cost;
    const GraphNode& read = node.op == Op::Load ? *nodes_[node.args[0]] : node;
    const bool fetches = node.op == Op::Sample || (node.op == Op::Load && read.op == Op::Window);
    return infoOf(node.op).cost + (fetches ? fields_[*read.field()].fetchCost : 0);
}

Access Graph::accessOf(const GraphNode& read) const {
    const Graph& graph = *this;
    const Shape shape = fields_[*read.field()].shape;
    const bool takesOrigin = shape == Shape::Point || read.kind == Kind::Ptr;
    bool isOwn = true, isInOneChunk = true, isShifted = !takesOrigin;
    for (u32 axis = 0; axis < (shape == Shape::Solid ? 3 : 2); ++axis) {
        const auto isLeaf = [&](const GraphNode& node, Op op) {
            return node.op == op && node.as<Axis>() == Axis{axis};
        };
        const auto isOwnCoordinate = [&](const GraphNode& node) {
            return node.op == Op::Join && isLeaf(graph[node.args[0]], Op::Origin) &&
                   isLeaf(graph[node.args[1]], Op::Local);
        };
        const GraphNode& at = graph[read.args[axis]];
        isOwn &= takesOrigin ? isLeaf(at, Op::Origin) : isOwnCoordinate(at);
        isInOneChunk &= at.isUniform() || (at.op == Op::Join && graph[at.args[0]].isUniform());
        isShifted &= isOwnCoordinate(at) ||
                     (at.op == Op::IAdd && isOwnCoordinate(graph[at.args[0]]) && graph[at.args[1]].isUniform());
    }
    return isOwn ? Access::OwnCell : isInOneChunk ? Access::OneChunk : isShifted ? Access::Shifted : Access::Gathered;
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

} // namespace woglac::ir
