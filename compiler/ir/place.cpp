#include "compiler/ir/place.h"

namespace woglac::ir {
namespace {

bool isOwn(const Position& local, u32 axes) {
    for (u32 axis = 0; axis < axes; ++axis)
        if (!local[axis].is(Op::Local) || local[axis].node().as<Axis>() != Axis{axis})
            return false;
    return true;
}

I32 leaf(Graph& graph, Op op, Attribute attribute) { return I32(make(&graph, {op, Kind::I32, attribute})); }

} // namespace

Place Place::own(Graph& graph) {
    Position origin, local;
    for (u32 axis = 0; axis < 3; ++axis) {
        origin[axis] = leaf(graph, Op::Origin, Axis{axis});
        local[axis] = leaf(graph, Op::Local, Axis{axis});
    }
    return inChunk(origin, local);
}

Place Place::coarse(Graph& graph) {
    const Place cell = own(graph);
    Position position;
    for (u32 axis = 0; axis < 3; ++axis)
        position[axis] = cell.origin[axis] + cell.local[axis] * leaf(graph, Op::Step, Axis{axis});
    return at(position);
}

Place Place::at(const Position& position) {
    Place place{position};
    for (int axis = 0; axis < 3; ++axis) {
        place.origin[axis] = position[axis] & ~15;
        place.local[axis] = position[axis] & 15;
    }
    return place;
}

Place Place::inChunk(const Position& origin, const Position& local) {
    Place place{{}, origin, local};
    for (int axis = 0; axis < 3; ++axis)
        place.position[axis] = apply<I32>(Op::Join, {origin[axis], local[axis]});
    return place;
}

Place Place::projected(I32 dim) const {
    const auto isAtLeast = [&](Dim least) { return !(dim < static_cast<u32>(least)); };
    Place place;
    for (int axis = 0; axis < 3; ++axis) {
        const Mask keepsOrigin = isAtLeast(axis == 2 ? Dim::Solid : Dim::PerChunk);
        const Mask keepsLocal = isAtLeast(axis == 2 ? Dim::Solid : Dim::Flat);
        place.origin[axis] = select(keepsOrigin, origin[axis], 0);
        place.local[axis] = select(keepsLocal, local[axis], 0);
        // Choosing between whole positions at run time would hide that they lie in one chunk.
        place.position[axis] = keepsLocal.isConstant() ? select(keepsLocal, position[axis], place.origin[axis])
                                                       : apply<I32>(Op::Join, {place.origin[axis], place.local[axis]});
    }
    return place;
}

I32 Place::cell(Shape shape) const {
    if (shape == Shape::Point)
        return 0;
    if (isOwn(local, shape == Shape::Solid ? 3 : 2))
        return leaf(*local[0].graph(), Op::Cell, shape);
    // As in `bricks.h`.
    const I32 lane = (local[0] & 3) + ((local[1] & 3) << 2), patch = (local[0] >> 2) + (local[1] & 12);
    if (shape == Shape::Flat)
        return (patch << 4) + lane;
    return ((local[2] & 12) << 8) + (patch << 6) + ((local[2] & 3) << 4) + lane;
}

I32 bankWord(Graph& graph, Bank bank, std::size_t word) {
    return leaf(graph, Op::FrameWord, BankWord{bank, static_cast<u32>(word)});
}

} // namespace woglac::ir
