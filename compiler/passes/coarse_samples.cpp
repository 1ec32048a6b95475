// How a sample is lowered where each cell may lie in another chunk. Reading it from its field would cost a tile for
// each cell, so that is the last resort. A sample at a fixed distance is a coarse tile that starts that far away, and
// any other is computed in line.

#include "compiler/passes/expressions.h"

namespace woglac::passes {
namespace {

/// With more coarse tiles than a tile has cells, a plain tile for each cell is no dearer.
constexpr u32 kMostCoarseTiles = 256;
/// Samples of samples can be copied exponentially often. This many expressions may be, and more in a large program.
constexpr std::size_t kLeastInlined = 20'000, kInlinedPerExpression = 8;

/// How far `position` is from `home` along the first axes, if that is the same for all cells.
std::optional<Position> fixedDistance(const Position& home, const Position& position, int axes) {
    Position distance;
    for (int axis = 0; axis < axes; ++axis) {
        const I32& at = position[axis];
        if (at.is(Op::IAdd) && at.arg(0).sameAs(home[axis]) && at.arg(1).isUniform())
            distance[axis] = I32(at.arg(1));
        else if (!at.sameAs(home[axis]))
            return std::nullopt;
    }
    return distance;
}

} // namespace

/// Counts a tile once for each way to it.
u32 Lowering::coarseTilesFor(const Value& value) {
    std::vector<FieldId> read;
    draft_.graph.walk(idsIn(draft_.graph, value.terms()), [&](ValueId id) {
        if (const std::optional<FieldId> field = draft_.graph[id].field(); field && draft_.plan.fields[*field].isCoarse)
            read.push_back(*field);
        return true;
    });
    u32 tiles = 1;
    for (FieldId field : read) {
        if (!coarseTiles_.contains(field))
            coarseTiles_.emplace(field, coarseTilesFor(draft_.valuesOf(field)[0]));
        tiles = std::min(tiles + coarseTiles_.at(field), kMostCoarseTiles);
    }
    return tiles;
}

Value Lowering::sampleCoarsely(ExprId expr, const Position& position) {
    const Place place = Place::at(position);
    const int axes = program_.exprs[expr].dim == Dim::Solid ? 3 : 2;
    if (const std::optional<Position> distance = fixedDistance(draft_.coarse.position, position, axes)) {
        const Value value = lower(expr, draft_.coarse);
        if (samePosition(*distance, {}))
            return value;
        if (coarseTilesFor(value) == kMostCoarseTiles)
            return readStored(expr, draft_.own, place);
        const auto& [x, y, z] = draft_.own.position;
        if (draft_.switches.windows && !isCheap(value))
            return readStored(expr, draft_.coarse,
                              Place::at({x + (*distance)[0], y + (*distance)[1], z + (*distance)[2]}));
    }
    if (coarseInstances_ > kLeastInlined + kInlinedPerExpression * program_.exprs.size())
        return readStored(expr, draft_.own, place);

    // Loops do not nest.
    const Value value = lower(expr, place);
    const auto isLoop = [](const GraphNode& node) { return node.op == Op::Loop || node.op == Op::Table; };
    const auto isInLoop = [](const I32& along) { return (along.variance() & varies::kLoop) != 0; };
    const bool nests = std::ranges::any_of(position, isInLoop) && contains(draft_.graph, value, isLoop);
    return nests ? readStored(expr, draft_.own, place) : value;
}

} // namespace woglac::passes
