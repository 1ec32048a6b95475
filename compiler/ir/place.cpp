#include "compiler/ir/place.h"

namespace woglac::ir {
namespace {

bool isOwn(const Position& local, u32 axes) {
    for (u32 axis = 0; axis < axes; ++axis)
        if (!local[axis].is(Op::Local) || local[axis].node().index != axis)
            return false;
    return true;
}

I32 leaf(Graph& graph, Op op, Variance source, u32 index) {
    return I32(make(&graph, {.op = op, .kind = Kind::I32, .source = source, .index = index}));
}

} // namespace

Place Place::own(Graph& graph) {
    Position origin, local;
    for (u32 axis = 0; axis < 3; ++axis) {
        origin[axis] = leaf(graph, Op::Origin, axis == 2 ? varies::kHeight : varies::kColumn, axis);
        local[axis] = leaf(graph, Op::Local, static_cast<Variance>(varies::kX << axis), axis);
    }
    return inChunk(origin, local);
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
        place.position[axis] = select(keepsLocal, position[axis], place.origin[axis]);
    }
    return place;
}

I32 Place::flatCell() const {
    if (isOwn(local, 2))
        return leaf(*local[0].graph(), Op::Cell, varies::kX | varies::kY, 2);
    return local[0] + (local[1] << 4);
}

I32 Place::solidCell() const {
    if (isOwn(local, 3))
        return leaf(*local[0].graph(), Op::Cell, varies::kCell, 3);
    return flatCell() + (local[2] << 8);
}

I32 input(Graph& graph, Bank bank, std::size_t word) {
    return I32(make(
        &graph, {Op::Input, Kind::I32, Storage::Word, varies::kFrame, static_cast<u32>(word), static_cast<u32>(bank)}));
}

} // namespace woglac::ir
