#include "stdlib/native/perlin.h"

#include "compiler/support/floats.h"
#include "compiler/support/hash.h"
#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/perlin.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

/// A vector of this CPU. It holds a whole patch, or a part of one.
using Floats = float __attribute__((vector_size(std::min(HWY_MAX_BYTES, 64))));
using Words = u32 __attribute__((vector_size(sizeof(Floats))));
constexpr u32 kWidth = sizeof(Floats) / sizeof(float);

constexpr std::array<float, kPatchCells> kLaneX{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
constexpr std::array<float, kPatchCells> kLaneY{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
constexpr std::array<float, kChunkSide> kCounting{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE Floats load(const float* from) {
    Floats values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

HWY_INLINE void store(float* to, Floats values) { std::memcpy(to, &values, sizeof values); }

/// One component of the gradient along one of a cube's twelve edges. `Word` is a `u32`, or a vector of them.
template <class Word>
HWY_INLINE auto edgeGradient(Word edge, u32 axis) {
    using Float = std::conditional_t<std::is_integral_v<Word>, float, Floats>;
    const Word first = edge >> 2;
    const Word sign = first == axis ? edge & 1 : edge & 2;
    return first == (axis + 1) % 3 ? Float{} : sign != 0 ? Float{} + 1 : Float{} - 1;
}

/// Noises with different seeds shift their lattices apart, so that their cell borders do not line up.
HWY_INLINE u32 shiftAlong(u32 axis, u32 seed) {
    return axis == 0 ? (seed & 0xffff) * 16 : axis == 1 ? (seed >> 16) * 16 : 0;
}

template <class T>
HWY_INLINE T faded(T t) {
    const T t2 = t * t, t4 = t2 * t2;
    return 6 * t4 * t - 15 * t4 + 10 * t2 * t;
}

/// Blends the corners' values along x, then y, then z.
template <class T, std::size_t kAxes>
HWY_INLINE T blendCorners(std::array<T, 1 << kAxes> corners, const std::array<T, kAxes>& fades) {
    for (u32 axis = 0, count = corners.size() / 2; axis < kAxes; ++axis, count /= 2)
        for (u32 i = 0; i < count; ++i)
            corners[i] = corners[2 * i] * (1 - fades[axis]) + corners[2 * i + 1] * fades[axis];
    return corners[0];
}

/// The noise within one chunk. `T` is a float or a vector of them, and `local` counts blocks from the chunk's corner.
template <u32 kAxes>
class PerlinChunk {
public:
    static constexpr u32 kCorners = 1 << kAxes;

    /// Takes a position in the chunk, the hashed seed and the scale.
    HWY_INLINE explicit PerlinChunk(const u32* args) {
        const u32 seed = args[kAxes];
        for (u32 axis = 0; axis < kAxes; ++axis)
            axes_[axis] = LatticeAxis(args[axis] + shiftAlong(axis, seed), args[kAxes + 1]);

        // Kept rolled, these loops become vector code.
        std::array<std::array<float, kCorners>, kAxes> gradients;
#pragma GCC unroll 1
        for (u32 corner = 0; corner < kCorners; ++corner) {
            const u32 x = axes_[0].cell + (corner & 1), y = axes_[1].cell + (corner >> 1 & 1);
            if constexpr (kAxes == 2) {
                const std::array<float, 2> gradient = perlinGradient(static_cast<u16>(hash::of(seed, x, y)));
                gradients[0][corner] = gradient[0];
                gradients[1][corner] = gradient[1];
            } else {
                const u32 edge = hash::of(seed, x, y, axes_[2].cell + (corner >> 2)) % 12;
                for (u32 axis = 0; axis < kAxes; ++axis)
                    gradients[axis][corner] = edgeGradient(edge, axis);
            }
        }
        for (u32 axis = 0; axis < kAxes; ++axis) {
#pragma GCC unroll 1
            for (u32 corner = 0; corner < kCorners; ++corner) {
                const float side = (corner & 1 << axis) != 0 ? 1.0f : 0.0f;
                firsts_[axis][corner] = (axes_[axis].start - side) * gradients[axis][corner];
                steps_[axis][corner] = axes_[axis].step * gradients[axis][corner];
            }
        }
    }

    /// What one axis adds to a corner's value.
    template <class T>
    HWY_INLINE T term(u32 axis, u32 corner, T local) const {
        return firsts_[axis][corner] + local * steps_[axis][corner];
    }

    template <class T>
    HWY_INLINE T fade(u32 axis, T local) const {
        return faded(axes_[axis].start + local * axes_[axis].step);
    }

    template <class T>
    HWY_INLINE T at(const std::array<T, kAxes>& local) const {
        std::array<T, kCorners> corners;
        for (u32 corner = 0; corner < kCorners; ++corner) {
            corners[corner] = term(0, corner, local[0]);
            for (u32 axis = 1; axis < kAxes; ++axis)
                corners[corner] += term(axis, corner, local[axis]);
        }
        std::array<T, kAxes> fades;
        for (u32 axis = 0; axis < kAxes; ++axis)
            fades[axis] = fade(axis, local[axis]);
        return blendCorners(corners, fades);
    }

private:
    std::array<LatticeAxis, kAxes> axes_;
    std::array<std::array<float, kCorners>, kAxes> firsts_, steps_;
};

/// Kept rolled, this loop becomes one vector.
template <class Visit>
HWY_INLINE void forEachLane(Visit visit) {
    WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
    for (u32 lane = 0; lane < kWidth; ++lane)
        visit(lane);
}

/// `PerlinChunk` for one vector, each of whose lanes has a chunk of its own. It stays at one x and y.
template <u32 kAxes>
class PerlinLanes {
public:
    static constexpr u32 kCorners = 1 << kAxes, kLast = kAxes - 1;

    /// Takes the arrays of each axis, of the seeds and of the scales.
    HWY_INLINE explicit PerlinLanes(const std::array<const u32*, kAxes + 2>& in) {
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
            // `hash::of`, in which the corners share the steps for the earlier axes.
            for (u32 corner = 0; corner < 1u << axis; ++corner)
                forEachLane([&](u32 lane) HWY_ATTR {
                    hashes[corner + (1 << axis)][lane] = hash::step(cells[lane] + 1, hashes[corner][lane]);
                    hashes[corner][lane] = hash::step(cells[lane], hashes[corner][lane]);
                });
        }

        for (u32 corner = 0; corner < kCorners; ++corner) {
            const std::array<Floats, kAxes> gradient = gradientsOf(hashes[corner]);
            const auto first = [&](u32 axis) HWY_ATTR {
                return (starts[axis] - static_cast<float>(corner >> axis & 1)) * gradient[axis];
            };
            const auto term = [&](u32 axis)
                                  HWY_ATTR { return first(axis) + localOf(in[axis]) * (steps[axis] * gradient[axis]); };
            earlier_[corner] = kAxes == 2 ? term(0) : term(0) + term(1);
            firsts_[corner] = first(kLast);
            steps_[corner] = steps[kLast] * gradient[kLast];
        }
        for (u32 axis = 0; axis < kLast; ++axis)
            fades_[axis] = faded(starts[axis] + localOf(in[axis]) * steps[axis]);
        start_ = starts[kLast];
        step_ = steps[kLast];
    }

    HWY_INLINE static Floats localOf(const u32* coordinates) {
        using Ints = i32 __attribute__((vector_size(sizeof(Floats))));
        Ints words;
        std::memcpy(&words, coordinates, sizeof words);
        return __builtin_convertvector(words & 15, Floats);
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
    HWY_INLINE static std::array<Floats, kAxes> gradientsOf(std::array<u32, kWidth>& words) {
        forEachLane([&](u32 lane) HWY_ATTR { words[lane] = hash::finish(words[lane]); });
        Words hashes;
        std::memcpy(&hashes, words.data(), sizeof hashes);
        std::array<Floats, kAxes> gradients;
        for (u32 axis = 0; axis < kAxes && kAxes == 3; ++axis)
            gradients[axis] = edgeGradient(hashes % 12, axis);
        for (u32 lane = 0; lane < kWidth && kAxes == 2; ++lane) {
            const auto [x, y] = perlinGradient(static_cast<u16>(hashes[lane]));
            gradients[0][lane] = x;
            gradients[1][lane] = y;
        }
        return gradients;
    }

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
            store(reinterpret_cast<float*>(lanes->out[0] + first),
                  PerlinLanes<kAxes>(in).at(PerlinLanes<kAxes>::localOf(in[kAxes - 1])));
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

HWY_INLINE std::array<Floats, 2> cellsOf(u32 patch, u32 firstLane) {
    const Int3 corner = cornerOf(patch);
    return {load(&kLaneX[firstLane]) + static_cast<float>(corner[0]),
            load(&kLaneY[firstLane]) + static_cast<float>(corner[1])};
}

void fillTile2D(const u32* args, void* out) {
    const PerlinChunk<2> chunk(args);
    for (u32 cell = 0; cell < kColumnCells; cell += kWidth)
        store(static_cast<float*>(out) + cell, chunk.at(cellsOf(cell / kPatchCells, cell % kPatchCells)));
}

HWY_INLINE Bricks wantedBricks(const u32* args) { return args[5] | Bricks{args[6]} << 32; }

/// `PerlinChunk::at`, with all that varies along z alone in tables, and all that does not outside the loop over z.
void fillTile3D(const u32* args, void* out) {
    const Bricks wanted = wantedBricks(args);
    if (wanted == 0)
        return;
    const PerlinChunk<3> chunk(args);
    std::array<std::array<float, kChunkSide>, 8> terms;
    std::array<float, kChunkSide> fades, rests;
    for (u32 z = 0; z < kChunkSide; z += kWidth) {
        for (u32 corner = 0; corner < 8; ++corner)
            store(&terms[corner][z], chunk.term(2, corner, load(&kCounting[z])));
        store(&fades[z], chunk.fade(2, load(&kCounting[z])));
        store(&rests[z], 1 - load(&fades[z]));
    }

    for (u32 cell = 0; cell < kColumnCells; cell += kWidth) {
        Bricks bricks = wanted & bricksOn(cell / kPatchCells);
        if (bricks == 0)
            continue;
        const auto [x, y] = cellsOf(cell / kPatchCells, cell % kPatchCells);
        const Floats fadeX = chunk.fade(0, x), restX = 1 - fadeX, fadeY = chunk.fade(1, y), restY = 1 - fadeY;
        std::array<Floats, 8> flat;
        for (u32 corner = 0; corner < 8; ++corner)
            flat[corner] = chunk.term(0, corner, x) + chunk.term(1, corner, y);
        for (; bricks != 0; bricks &= bricks - 1) {
            const u32 brick = std::countr_zero(bricks);
            for (u32 layer = 0; layer < 4; ++layer) {
                const u32 z = brick / kPatches * 4 + layer;
                std::array<Floats, 4> edges;
                for (u32 i = 0; i < 4; ++i)
                    edges[i] =
                        (flat[2 * i] + terms[2 * i][z]) * restX + (flat[2 * i + 1] + terms[2 * i + 1][z]) * fadeX;
                const Floats below = edges[0] * restY + edges[1] * fadeY, above = edges[2] * restY + edges[3] * fadeY;
                store(static_cast<float*>(out) + brick * kBrickCells + layer * kPatchCells + cell % kPatchCells,
                      below * rests[z] + above * fades[z]);
            }
        }
    }
}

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
                    lanes = PerlinLanes<3>({x.data(), y.data(), z.data(), seeds.data(), scales.data()});
                }
                store(static_cast<float*>(out) + brick * kBrickCells + layer * kPatchCells + cell % kPatchCells,
                      lanes->at(Floats{} + static_cast<float>(height % kChunkSide)));
            }
        }
    }
}

template <class T>
struct Interval {
    T low, high;

    HWY_INLINE Interval operator+(const Interval& other) const { return {low + other.low, high + other.high}; }
};

template <class T>
HWY_INLINE Interval<T> between(T a, T b) {
    return {b < a ? b : a, a < b ? b : a};
}

HWY_INLINE Interval<Floats> blend(Interval<Floats> a, Interval<Floats> b, Interval<Floats> share) {
    const Floats low = b.low - a.low, high = b.high - a.high;
    return {a.low + between(low * share.low, low * share.high).low,
            a.high + between(high * share.low, high * share.high).high};
}

/// Bounds each brick from the bounds of each corner's value. A corner's term is linear along its axis and each fade
/// rises, so both have their extremes at the brick's ends; and a blend rises with both values and is linear in the
/// fade. The margin is a hundred times what rounding can add.
void boundBricks(const u32* args, void* out) {
    constexpr float kMargin = 1e-3f;
    const Bricks wanted = wantedBricks(args);
    if (wanted == 0)
        return;
    const PerlinChunk<3> chunk(args);
    auto& bounds = *static_cast<PerlinBounds*>(out);
    // All that varies along z alone, with a lane for each slab.
    using Slabs = float __attribute__((vector_size(4 * sizeof(float))));
    constexpr Slabs kBottoms{0, 4, 8, 12};
    std::array<Interval<Slabs>, 8> terms;
    for (u32 corner = 0; corner < 8; ++corner)
        terms[corner] = between(chunk.term(2, corner, kBottoms), chunk.term(2, corner, kBottoms + 3));
    const Interval<Slabs> fades{chunk.fade(2, kBottoms), chunk.fade(2, kBottoms + 3)};

    for (u32 patch = 0; patch < kPatches; patch += kWidth) {
        const Bricks inVector = bricksOn(patch) * ((1u << kWidth) - 1);
        if ((wanted & inVector) == 0)
            continue;
        const Floats x = load(&kLaneX[patch]) * 4, y = load(&kLaneY[patch]) * 4;
        const Interval<Floats> fadeX{chunk.fade(0, x), chunk.fade(0, x + 3)};
        const Interval<Floats> fadeY{chunk.fade(1, y), chunk.fade(1, y + 3)};
        std::array<Interval<Floats>, 8> flat;
        for (u32 corner = 0; corner < 8; ++corner)
            flat[corner] = between(chunk.term(0, corner, x), chunk.term(0, corner, x + 3)) +
                           between(chunk.term(1, corner, y), chunk.term(1, corner, y + 3));
        for (u32 slab = 0; slab < 4; ++slab) {
            if ((wanted & inVector & Bricks{0xffff} << slab * kPatches) == 0)
                continue;
            const auto here = [&](const Interval<Slabs>& slabs) HWY_ATTR {
                return Interval<Floats>{slabs.low[slab] - Floats{}, slabs.high[slab] - Floats{}};
            };
            const auto edge = [&](u32 i) HWY_ATTR {
                return blend(flat[2 * i] + here(terms[2 * i]), flat[2 * i + 1] + here(terms[2 * i + 1]), fadeX);
            };
            const auto [low, high] = blend(blend(edge(0), edge(1), fadeY), blend(edge(2), edge(3), fadeY), here(fades));
            store(&bounds.lowest[slab * kPatches + patch], low - kMargin);
            store(&bounds.highest[slab * kPatches + patch], high + kMargin);
        }
    }
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {

std::array<float, 2> perlinGradient(u16 hash) {
    // Filled on demand, since most worlds touch few entries before their first reply. No gradient is (0, 0).
    static std::array<std::atomic<u64>, 65536> known;
    u64 bits = known[hash].load(std::memory_order_relaxed);
    if (bits == 0) {
        const auto angle = static_cast<float>(static_cast<double>(hash::unit(hash)) * std::numbers::pi * 2);
        bits = std::bit_cast<u64>(std::array{portableSin(angle), portableCos(angle)});
        known[hash].store(bits, std::memory_order_relaxed);
    }
    return std::bit_cast<std::array<float, 2>>(bits);
}

Lanewise* find::latticeCell() { return WOGLAC_SIMD(latticeCellEach); }
Lanewise* find::latticeFraction() { return WOGLAC_SIMD(latticeFractionEach); }
Lanewise* find::perlin2D() { return WOGLAC_SIMD(perlin2DAnywhere); }
Lanewise* find::perlin3D() { return WOGLAC_SIMD(perlin3DAnywhere); }
Prepare* find::perlin2DTile() { return WOGLAC_SIMD(fillTile2D); }
Prepare* find::perlin3DTile() { return WOGLAC_SIMD(fillTile3D); }
Prepare* find::perlin3DCoarse() { return WOGLAC_SIMD(fillCoarseTile3D); }
Prepare* find::perlin3DBounds() { return WOGLAC_SIMD(boundBricks); }

/// Takes the shifted origin and the scale.
Prepare* find::valueCell() {
    return [](const u32* args, void* out) {
        new (out) ValueCell{LatticeAxis(args[0], args[2]), LatticeAxis(args[1], args[2])};
    };
}

} // namespace woglac::native
#endif
