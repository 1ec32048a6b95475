// The part of `BrickBounds` that refines noises.
#include "compiler/passes/brick_bounds.h"
#include "stdlib/native/perlin.h"
#include "stdlib/native/voronoi.h"

namespace woglac::passes {
namespace {

/// In cells for each block. A finer noise takes nearly its whole range within every brick.
constexpr float kFinestSimplex = 1.0f / 20, kFinestPerlin = 1.0f / 10, kFinestVoronoi = 1.0f / 8;

/// A guess at how fast a coordinate changes from block to block. No result depends on it.
float rateOf(Term coordinate, int depth = 6) {
    if (coordinate.isUniform() || depth == 0)
        return 0;
    const auto rateOfOperand = [&](std::size_t i) { return rateOf(coordinate.arg(i), depth - 1); };
    switch (coordinate.node().op) {
    case Op::ToFloat: return 1;
    case Op::FAdd:
    case Op::FSub: return std::max(rateOfOperand(0), rateOfOperand(1));
    case Op::FMul: return rateOfOperand(0) * std::abs(F32(coordinate.arg(1)).known().value_or(0));
    default: return 0;
    }
}

} // namespace

std::optional<Bounds> BrickBounds::ofNoise(Term noise) {
    const RoutineId routine = noise.node().as<RoutineId>();
    if (routine == RoutineId::perlin3D && draft_.coversTile(noise, draft_.own))
        return ofPerlin(noise);
    if (noise.node().args.size() < 4 || !noise.arg(3).isUniform())
        return std::nullopt;
    const float rate = rateOf(noise.arg(0));
    if (routine == RoutineId::simplex3D && rate <= kFinestSimplex)
        return overBox(noise, RoutineId::simplex3DBounds, 1);
    if (routine == RoutineId::salted3D && rate <= kFinestSimplex)
        return overBox(noise, RoutineId::salted3DBounds, 1);
    if (routine == RoutineId::perlin3DAt && noise.arg(4).isConstant() &&
        rate / kChunkSide / static_cast<float>(noise.arg(4).bits()) <= kFinestPerlin &&
        noise.arg(4).bits() <= native::kWidestBoundedPerlinScale)
        return overBox(noise, RoutineId::perlin3DAtBounds, I32(noise.arg(4)));
    if (routine == RoutineId::voronoi3D && noise.arg(4).isConstant() && rate <= kFinestVoronoi)
        return ofVoronoi(noise);
    return std::nullopt;
}

Bounds BrickBounds::overBox(Term noise, RoutineId routine, I32 lastOperand) {
    const Range x = of(noise.arg(0)), y = of(noise.arg(1)), z = of(noise.arg(2));
    const F32 lowest = lanewise(routine, {x.lowest, y.lowest, z.lowest, x.highest, y.highest, z.highest, noise.arg(3),
                                          select(refinementOf(noise).here, lastOperand, 0)});
    return intersection(ranges_.derive(noise), {lowest, secondOf(lowest), true});
}

Bounds BrickBounds::ofPerlin(Term noise) {
    const Bounds rough = ranges_.derive(noise);
    const auto [here, low, high] = refinementOf(noise);
    const auto& [x, y, z] = draft_.own.origin;
    const Ptr bounds =
        prepare(draft_.graph, RoutineId::perlin3DBounds, {x, y, z, noise.arg(3), noise.arg(4), low, high});
    const auto bound = [&](std::size_t offset, Term otherwise) {
        const F32 refined = load<F32>(bounds, offset, draft_.own.cell(Shape::Solid));
        return selectTerm(here && !rough.mayBeNan, refined, otherwise);
    };
    return intersection(rough, {bound(offsetof(native::PerlinBounds, lowest), rough.lowest),
                                bound(offsetof(native::PerlinBounds, highest), rough.highest), true});
}

/// Both distances change no faster than the position does. The margin is a hundred times what rounding can add.
Bounds BrickBounds::ofVoronoi(Term noise) {
    constexpr float kMargin = 1e-4f, kFarthestCell = 0x1p30f;
    Mask refines = refinementOf(noise).here;
    std::array<F32, 3> middle;
    F32 squares = 0.0f;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Range range = of(noise.arg(axis));
        const F32 low(range.lowest), high(range.highest);
        middle[axis] = low * 0.5f + high * 0.5f;
        const F32 radius = max(high - middle[axis], middle[axis] - low);
        squares = squares + radius * radius;
        refines = refines && !range.mayBeNan && max(-low, high) < kFarthestCell;
    }
    const F32 reach = sqrt(squares) + kMargin;
    const auto inMiddle = [&](i32 mode) {
        return lanewise(RoutineId::voronoi3D, {middle[0], middle[1], middle[2], noise.arg(3), I32(mode)});
    };
    const auto around = [&](F32 low, F32 high, Mask holds = true) {
        const Mask applies = refines && holds;
        return intersection(ranges_.derive(noise),
                            {select(applies, low, F32(NAN)), select(applies, high, F32(NAN)), true});
    };
    const F32 edge = inMiddle(native::kEdge), nearest = inMiddle(native::kNearest), second = nearest + edge;
    switch (static_cast<i32>(noise.arg(4).bits())) {
    case native::kEdge: return around(edge - 2.0f * reach, edge + 2.0f * reach);
    case native::kNearest: return around(nearest - reach, nearest + reach);
    case native::kRatio:
        return around((nearest - reach) / (second + reach), (nearest + reach) / max(second - reach, 0.0f));
    default: {
        const F32 own = inMiddle(static_cast<i32>(noise.arg(4).bits()));
        return around(own, own, edge > 2.0f * reach);
    }
    }
}

} // namespace woglac::passes
