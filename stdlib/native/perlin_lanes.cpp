// Perlin noise for lanes that may lie anywhere.
#include "compiler/support/floats.h"
#include "stdlib/native/routines.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/perlin_lanes.cpp"
#include "stdlib/native/perlin_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

/// Kept rolled, this loop becomes one vector.
template <class Visit>
HWY_INLINE void forEachLane(Visit visit) {
    WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
    for (u32 lane = 0; lane < kWidth; ++lane)
        visit(lane);
}

using LaneWords = std::array<u32, kWidth>;

HWY_INLINE Floats localOf(const u32* coordinates) {
    using Ints = i32 __attribute__((vector_size(sizeof(Floats))));
    Ints words;
    std::memcpy(&words, coordinates, sizeof words);
    return __builtin_convertvector(words & 15, Floats);
}

/// One step of `hash::of` for each corner. They share the steps for the earlier axes.
template <std::size_t kCorners>
HWY_INLINE void hashAlong(u32 axis, const LaneWords& cells, std::array<LaneWords, kCorners>& hashes) {
    for (u32 corner = 0; corner < 1u << axis; ++corner)
        forEachLane([&](u32 lane) HWY_ATTR {
            hashes[corner + (1 << axis)][lane] = hash::step(cells[lane] + 1, hashes[corner][lane]);
            hashes[corner][lane] = hash::step(cells[lane], hashes[corner][lane]);
        });
}

template <u32 kAxes>
HWY_INLINE std::array<Floats, kAxes> gradientsOf(LaneWords& words) {
    forEachLane([&](u32 lane) HWY_ATTR { words[lane] = hash::finish(words[lane]); });
    if constexpr (kAxes == 3) {
        Words hashes;
        std::memcpy(&hashes, words.data(), sizeof hashes);
        return {edgeGradient(hashes % 12, 0), edgeGradient(hashes % 12, 1), edgeGradient(hashes % 12, 2)};
    } else {
        std::array<float, kWidth> x, y;
        for (u32 lane = 0; lane < kWidth; ++lane) {
            const std::array<float, 2> gradient = perlinGradient(static_cast<u16>(words[lane]));
            x[lane] = gradient[0];
            y[lane] = gradient[1];
        }
        return {load(x.data()), load(y.data())};
    }
}

/// `PerlinChunk` for one vector, each of whose lanes has a chunk of its own. It stays in one place along all axes but
/// the last.
template <u32 kAxes>
class PerlinLanes {
public:
    static constexpr u32 kCorners = 1 << kAxes, kLast = kAxes - 1;

    /// Takes the arrays of each axis, of the seeds and of the scales, and how far into their chunks the lanes lie.
    HWY_INLINE PerlinLanes(const std::array<const u32*, kAxes + 2>& in, const std::array<Floats, kAxes>& locals) {
        const u32 *seeds = in[kAxes], *scales = in[kAxes + 1];
        std::array<Floats, kAxes> starts, steps;
        std::array<std::array<u32, kWidth>, kCorners> hashes;
        forEachLane([&](u32 lane) HWY_ATTR { hashes[0][lane] = hash::scramble(seeds[lane]); });
        for (u32 axis = 0; axis < kAxes; ++axis) {
            std::array<u32, kWidth> cells;
            std::array<float, kWidth> start, step;
            forEachLane([&](u32 lane) HWY_ATTR {
                const LatticeAxis along(in[axis][lane] + shiftAlong(axis, seeds[lane]), scales[lane]);
                cells[lane] = along.cell;
                start[lane] = along.start;
                step[lane] = along.step;
            });
            starts[axis] = load(start.data());
            steps[axis] = load(step.data());
            hashAlong(axis, cells, hashes);
        }

        for (u32 corner = 0; corner < kCorners; ++corner) {
            const std::array<Floats, kAxes> gradient = gradientsOf<kAxes>(hashes[corner]);
            const auto first = [&](u32 axis) HWY_ATTR {
                return (starts[axis] - static_cast<float>(corner >> axis & 1)) * gradient[axis];
            };
            const auto term = [&](u32 axis)
                                  HWY_ATTR { return first(axis) + locals[axis] * (steps[axis] * gradient[axis]); };
            earlier_[corner] = kAxes == 2 ? term(0) : term(0) + term(1);
            firsts_[corner] = first(kLast);
            steps_[corner] = steps[kLast] * gradient[kLast];
        }
        for (u32 axis = 0; axis < kLast; ++axis)
            fades_[axis] = faded(starts[axis] + locals[axis] * steps[axis]);
        start_ = starts[kLast];
        step_ = steps[kLast];
    }

    /// So far into the chunks along the last axis.
    HWY_INLINE Floats at(Floats local) {
        std::array<Floats, kCorners> corners;
        for (u32 corner = 0; corner < kCorners; ++corner)
            corners[corner] = earlier_[corner] + (firsts_[corner] + local * steps_[corner]);
        fades_[kLast] = faded(start_ + local * step_);
        return blendCorners(corners, fades_);
    }

private:
    std::array<Floats, kCorners> earlier_, firsts_, steps_;
    std::array<Floats, kAxes> fades_;
    Floats start_, step_;
};

template <u32 kAxes>
HWY_INLINE void perlinAnywhere(const Lanes* lanes, u32 count) {
    if (count > 1) {
        for (u32 first = 0; first < count; first += kWidth) {
            std::array<const u32*, kAxes + 2> in;
            for (u32 i = 0; i < in.size(); ++i)
                in[i] = lanes->in[i] + first;
            std::array<Floats, kAxes> locals;
            for (u32 axis = 0; axis < kAxes; ++axis)
                locals[axis] = localOf(in[axis]);
            store(reinterpret_cast<float*>(lanes->out[0] + first), PerlinLanes<kAxes>(in, locals).at(locals.back()));
        }
        return;
    }
    std::array<u32, kAxes + 2> args;
    std::array<float, kAxes> local;
    for (u32 i = 0; i < args.size(); ++i)
        args[i] = lanes->in[i][0];
    for (u32 axis = 0; axis < kAxes; ++axis)
        local[axis] = static_cast<float>(args[axis] & 15);
    lanes->out[0][0] = asBits(PerlinChunk<kAxes>(args.data()).at(local));
}

/// Floats as the blocks that they lie in, and their places in those blocks' chunks.
struct Between {
    LaneWords blocks;
    Floats local;

    Between() = default;
    HWY_INLINE explicit Between(const u32* coordinates) {
        std::array<float, kWidth> rests;
        forEachLane([&](u32 lane) HWY_ATTR {
            const float at = asFloat(coordinates[lane]), whole = std::floor(at);
            blocks[lane] = static_cast<i32>(std::abs(whole) < 0x1p31f ? whole : -0x1p31f);
            rests[lane] = at - whole;
        });
        local = localOf(blocks.data()) + load(rests.data());
    }
};

template <u32 kAxes>
HWY_INLINE void perlinBetween(const Lanes* lanes, u32 count) {
    for (u32 first = 0; first < count; first += kWidth) {
        std::array<Between, kAxes> places;
        std::array<Floats, kAxes> locals;
        std::array<const u32*, kAxes + 2> in;
        for (u32 i = 0; i < in.size(); ++i)
            in[i] = lanes->in[i] + first;
        for (u32 axis = 0; axis < kAxes; ++axis) {
            places[axis] = Between(in[axis]);
            in[axis] = places[axis].blocks.data();
            locals[axis] = places[axis].local;
        }
        store(reinterpret_cast<float*>(lanes->out[0] + first), PerlinLanes<kAxes>(in, locals).at(locals.back()));
    }
}

void perlin2DBetween(const Lanes* lanes, u32 count) { perlinBetween<2>(lanes, count); }
void perlin3DBetween(const Lanes* lanes, u32 count) { perlinBetween<3>(lanes, count); }

/// One side of each lane's box, cut where it enters a second cell. A lane that stays in one has the same part twice.
struct Stretch {
    std::array<LaneWords, 2> cells;
    std::array<Interval<Floats>, 2> fractions;
    u32 cutLanes = 0, lostLanes = 0; ///< As bits. The lost ones reach further, or far from the origin.

    HWY_INLINE Stretch(u32 axis, const Lanes& lanes, u32 first) {
        std::array<std::array<float, kWidth>, 2> ends;
        for (u32 end = 0; end < 2; ++end) {
            const Between place(lanes.in[3 * end + axis] + first);
            std::array<float, kWidth> locals;
            store(locals.data(), place.local);
            forEachLane([&](u32 lane) HWY_ATTR {
                const LatticeAxis along(place.blocks[lane] + shiftAlong(axis, lanes.in[6][first + lane]),
                                        lanes.in[7][first + lane]);
                cells[end][lane] = along.cell;
                ends[end][lane] = along.start + locals[lane] * along.step;
            });
        }
        Words isCut{};
        for (u32 lane = 0; lane < kWidth; ++lane) {
            const auto isNear = [&](u32 operand) {
                return std::abs(asFloat(lanes.in[operand][first + lane])) < 0x1p30f;
            };
            const u32 crossings = cells[1][lane] - cells[0][lane];
            isCut[lane] = crossings == 1 && lanes.in[7][first + lane] != 0 ? 1 : 0;
            cutLanes |= isCut[lane] << lane;
            lostLanes |= (crossings > 1 || !isNear(axis) || !isNear(3 + axis) ? 1u : 0u) << lane;
        }
        const Floats low = load(ends[0].data()), high = load(ends[1].data());
        fractions = {{{low, isCut != 0 ? Floats{} + 1 : high}, {isCut != 0 ? Floats{} : low, high}}};
    }
};

/// As `boundBricks`, for the parts of the boxes that lie in one of up to eight cells.
HWY_INLINE Interval<Floats> boundPart(const std::array<Stretch, 3>& box, u32 part, const u32* seeds) {
    std::array<LaneWords, 8> hashes;
    std::array<Interval<Floats>, 3> spans, fades;
    forEachLane([&](u32 lane) HWY_ATTR { hashes[0][lane] = hash::scramble(seeds[lane]); });
    for (u32 axis = 0; axis < 3; ++axis) {
        hashAlong(axis, box[axis].cells[part >> axis & 1], hashes);
        spans[axis] = box[axis].fractions[part >> axis & 1];
        fades[axis] = {faded(spans[axis].low), faded(spans[axis].high)};
    }
    std::array<Interval<Floats>, 8> corners{};
    for (u32 corner = 0; corner < 8; ++corner) {
        const std::array<Floats, 3> gradient = gradientsOf<3>(hashes[corner]);
        for (u32 axis = 0; axis < 3; ++axis) {
            const auto side = static_cast<float>(corner >> axis & 1);
            corners[corner] = corners[corner] + between((spans[axis].low - side) * gradient[axis],
                                                        (spans[axis].high - side) * gradient[axis]);
        }
    }
    for (u32 axis = 0, left = 4; axis < 3; ++axis, left /= 2)
        for (u32 i = 0; i < left; ++i)
            corners[i] = blend(corners[2 * i], corners[2 * i + 1], fades[axis]);
    return corners[0];
}

/// Lanes that are lost or not wanted get NaN.
void boundBoxes(const Lanes* lanes, u32 count) {
    for (u32 first = 0; first < count; first += kWidth) {
        const u32* scales = lanes->in[7] + first;
        Interval<Floats> all{Floats{} + INFINITY, Floats{} - INFINITY};
        u32 lostLanes = 0;
        if (std::any_of(scales, scales + kWidth, std::identity())) {
            const std::array box{Stretch(0, *lanes, first), Stretch(1, *lanes, first), Stretch(2, *lanes, first)};
            lostLanes = box[0].lostLanes | box[1].lostLanes | box[2].lostLanes;
            for (u32 part = 0; part < 8; ++part) {
                const auto having = [&](u32 axis) { return (part >> axis & 1) != 0 ? box[axis].cutLanes : ~0u; };
                if ((having(0) & having(1) & having(2)) == 0)
                    continue;
                const Interval<Floats> one = boundPart(box, part, lanes->in[6] + first);
                all = {between(all.low, one.low).low, between(all.high, one.high).high};
            }
        }
        for (u32 lane = 0; lane < kWidth; ++lane) {
            const bool isKnown = scales[lane] != 0 && (lostLanes >> lane & 1) == 0;
            lanes->out[0][first + lane] = asBits(isKnown ? all.low[lane] - kBoundsMargin : NAN);
            lanes->out[1][first + lane] = asBits(isKnown ? all.high[lane] + kBoundsMargin : NAN);
        }
    }
}

template <bool kGivesCell>
HWY_INLINE void latticeEach(const Lanes* lanes, u32 count) {
    for (u32 first = 0; first < count; first += kWidth) {
        const u32 *at = lanes->in[0] + first, *scales = lanes->in[1] + first;
        forEachLane([&, out = lanes->out[0] + first](u32 lane) HWY_ATTR {
            const LatticeAxis along(at[lane], scales[lane]);
            out[lane] = kGivesCell ? along.cell : asBits(along.at(static_cast<i32>(at[lane] & 15)));
        });
    }
}

void latticeCellEach(const Lanes* lanes, u32 count) { latticeEach<true>(lanes, count); }
void latticeFractionEach(const Lanes* lanes, u32 count) { latticeEach<false>(lanes, count); }
void perlin2DAnywhere(const Lanes* lanes, u32 count) { perlinAnywhere<2>(lanes, count); }
void perlin3DAnywhere(const Lanes* lanes, u32 count) { perlinAnywhere<3>(lanes, count); }

/// The heights that lie in one chunk share all but the last axis.
void fillCoarseTile3D(const u32* args, void* out) {
    const Bricks wanted = wantedBricks(args);
    const u32* step = args + 7;
    std::array<u32, kWidth> x, y, z, seeds, scales;
    seeds.fill(args[3]);
    scales.fill(args[4]);
    for (u32 cell = 0; cell < kColumnCells; cell += kWidth) {
        const u32 patch = cell / kPatchCells;
        forEachLane([&](u32 lane) HWY_ATTR {
            x[lane] = args[0] + (cornerOf(patch)[0] + (cell + lane) % 4) * step[0];
            y[lane] = args[1] + (cornerOf(patch)[1] + (cell + lane) / 4 % 4) * step[1];
        });
        std::optional<PerlinLanes<3>> lanes;
        for (Bricks bricks = wanted & bricksOn(patch); bricks != 0; bricks &= bricks - 1) {
            const u32 brick = std::countr_zero(bricks);
            for (u32 layer = 0; layer < 4; ++layer) {
                const u32 height = args[2] + (brick / kPatches * 4 + layer) * step[2];
                if (!lanes || (height ^ z[0]) >= kChunkSide) {
                    z.fill(height);
                    lanes = PerlinLanes<3>({x.data(), y.data(), z.data(), seeds.data(), scales.data()},
                                           {localOf(x.data()), localOf(y.data())});
                }
                store(static_cast<float*>(out) + brick * kBrickCells + layer * kPatchCells + cell % kPatchCells,
                      lanes->at(Floats{} + static_cast<float>(height % kChunkSide)));
            }
        }
    }
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {

Lanewise* find::latticeCell() { return WOGLAC_SIMD(latticeCellEach); }
Lanewise* find::latticeFraction() { return WOGLAC_SIMD(latticeFractionEach); }
Lanewise* find::perlin2D() { return WOGLAC_SIMD(perlin2DAnywhere); }
Lanewise* find::perlin3D() { return WOGLAC_SIMD(perlin3DAnywhere); }
Prepare* find::perlin3DCoarse() { return WOGLAC_SIMD(fillCoarseTile3D); }
Lanewise* find::perlin2DAt() { return WOGLAC_SIMD(perlin2DBetween); }
Lanewise* find::perlin3DAt() { return WOGLAC_SIMD(perlin3DBetween); }
Lanewise* find::perlin3DAtBounds() { return WOGLAC_SIMD(boundBoxes); }

} // namespace woglac::native
#endif
