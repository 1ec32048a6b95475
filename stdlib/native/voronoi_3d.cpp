#include "stdlib/native/routines.h"
#include "stdlib/native/voronoi.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/voronoi_3d.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPatchCells> kFloats;
constexpr hn::CappedTag<u32, kPatchCells> kWords;
constexpr hn::CappedTag<i32, kPatchCells> kInts;
using Floats = decltype(hn::Zero(kFloats));
using Words = decltype(hn::Zero(kWords));

constexpr std::array<u32, 3> kStrides{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};
/// The cubes that can hold a site within a distance of 2, the likeliest first.
constexpr std::array<i32, 5> kSteps{0, -1, 1, -2, 2};

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Words word(u32 value) { return hn::Set(kWords, value); }
HWY_INLINE Floats toFloats(Words small) { return hn::ConvertTo(kFloats, hn::BitCast(kInts, small)); }

/// `hash::finish`
HWY_INLINE Words mixed(Words h) {
    h = hn::Mul(hn::Xor(h, hn::ShiftRight<16>(h)), word(0x85ebca6b));
    h = hn::Mul(hn::Xor(h, hn::ShiftRight<13>(h)), word(0xc2b2ae35));
    return hn::Xor(h, hn::ShiftRight<16>(h));
}

/// A position's place along one axis of the grid.
struct Along {
    Words key;
    Floats fraction;

    HWY_INLINE Along(const u32* coordinates, u32 stride) {
        const Floats q = hn::BitCast(kFloats, hn::LoadU(kWords, coordinates)), cube = hn::Floor(q);
        const Floats inRange = hn::IfThenElseZero(hn::Lt(hn::Abs(cube), all(0x1p31f)), cube);
        key = hn::Mul(hn::BitCast(kWords, hn::ConvertTo(kInts, inRange)), word(stride));
        fraction = q - cube;
    }

    /// To the site of a cube, which lies at ten of its hash's bits.
    HWY_INLINE Floats squareTo(i32 step, Words bits) const {
        const Floats within = (toFloats(hn::And(bits, word(1023))) + all(0.5f)) * all(1.0f / 1024);
        const Floats offset = all(static_cast<float>(step)) + within - fraction;
        return offset * offset;
    }

    /// Rounding is monotonic, so this is never more than `squareTo`.
    HWY_INLINE Floats leastSquareTo(i32 step) const {
        const Floats offset = all(static_cast<float>(step > 0 ? step : step + 1)) - fraction;
        return step == 0 ? all(0) : offset * offset;
    }
};

/// The squares of the two least distances, and the hash of the nearest cube.
struct Nearest {
    Floats first, second;
    Words hash;

    HWY_INLINE bool mayTake(Floats square) const { return !hn::AllFalse(kFloats, hn::Lt(square, second)); }

    HWY_INLINE void offer(Floats square, Words cube) {
        const auto leads = hn::Lt(square, first);
        second = hn::IfThenElse(leads, first, hn::IfThenElse(hn::Lt(square, second), square, second));
        first = hn::IfThenElse(leads, square, first);
        hash = hn::IfThenElse(hn::RebindMask(kWords, leads), cube, hash);
    }
};

HWY_INLINE Nearest search(const Along& x, const Along& y, const Along& z, Words seed) {
    Nearest nearest{all(4), all(4), word(0)};
    const Words own = hn::Add(hn::Add(x.key, y.key), hn::Add(z.key, seed));
    for (const i32 up : kSteps) {
        for (const i32 north : kSteps) {
            const Floats toRow = z.leastSquareTo(up) + y.leastSquareTo(north);
            if (!nearest.mayTake(toRow))
                continue;
            for (const i32 east : kSteps) {
                if (!nearest.mayTake(toRow + x.leastSquareTo(east)))
                    continue;
                const Words h = mixed(hn::Add(own, word(east * kStrides[0] + north * kStrides[1] + up * kStrides[2])));
                nearest.offer(z.squareTo(up, hn::ShiftRight<20>(h)) + y.squareTo(north, hn::ShiftRight<10>(h)) +
                                  x.squareTo(east, h),
                              h);
            }
        }
    }
    return nearest;
}

void voronoi3DEach(const Lanes* lanes, u32 count) {
    const auto& in = lanes->in;
    for (u32 lane = 0; lane < count; lane += hn::Lanes(kFloats)) {
        const Nearest nearest = search(Along(in[0] + lane, kStrides[0]), Along(in[1] + lane, kStrides[1]),
                                       Along(in[2] + lane, kStrides[2]), hn::LoadU(kWords, in[3] + lane));
        const Floats d1 = hn::Sqrt(nearest.first), d2 = hn::Sqrt(nearest.second);
        const auto onlyIn = [&](VoronoiMode mode, Floats value) HWY_ATTR {
            return hn::IfThenElseZero(hn::Eq(hn::LoadU(kWords, in[4] + lane), word(mode)), hn::BitCast(kWords, value));
        };
        const Floats own = toFloats(hn::And(mixed(nearest.hash), word(0xffff))) / all(65535);
        hn::StoreU(hn::Or(hn::Or(onlyIn(kEdge, d2 - d1), onlyIn(kNearest, d1)),
                          hn::Or(onlyIn(kRatio, d1 / d2), onlyIn(kNearestColour, own))),
                   kWords, lanes->out[0] + lane);
    }
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {

Lanewise* find::voronoi3D() { return WOGLAC_SIMD(voronoi3DEach); }

} // namespace woglac::native
#endif
