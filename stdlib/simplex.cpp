#include "stdlib/native/simplex.h"

#include "compiler/support/hash.h"
#include "stdlib/families.h"

#include <fmt/format.h>
#include <numbers>

// The constants are FastNoise2's. The operations up to each first offset choose the corners, and must stay as written.
namespace woglac::stdlib {
namespace {

constexpr std::array<u32, 3> kPrimes{501125321, 1136930381, 1720413743};

I32 mixHash(I32 combined) {
    const I32 product = combined * 0x27d4eb2d;
    return product ^ (product >> 15);
}

F32 flipByBit(F32 value, I32 hash, int bit) {
    return fromBits(bitsOf(value) ^ (bit == 0 ? hash << 31 : (hash << (31 - bit)) & 0x80000000));
}

F32 falloff(float radius, const Value& offset) {
    F32 t = radius;
    for (int axis = 0; axis < offset.size; ++axis)
        t = t - offset[axis] * offset[axis];
    t = max(0.0f, t);
    t = t * t;
    return t * t;
}

/// Sums the corners of a simplex. `steps[n][axis]` says whether the n-th corner lies one further along that axis.
template <std::size_t kCorners, std::size_t kAxes, class Gradient>
F32 sumCorners(I32 seed, const Value& cell, const Value& firstOffset, float unskew, float radius,
               const std::array<std::array<Mask, kAxes>, kCorners>& steps, Gradient gradient) {
    // The hash's two values along each axis. The seed joins just one axis.
    std::array<std::array<I32, 2>, kAxes> sides;
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
        const I32 near = toInt(cell[axis]) * kPrimes[axis], key = axis == 0 ? seed : 0;
        sides[axis] = {near ^ key, (near + kPrimes[axis]) ^ key};
    }
    F32 sum;
    for (std::size_t n = 0; n < kCorners; ++n) {
        I32 combined = 0;
        const Value offset = Value::build(kAxes, [&](int axis) {
            combined = combined ^ ir::select(steps[n][axis], sides[axis][1], sides[axis][0]);
            const auto moved = [&](float by) { return by == 0 ? firstOffset[axis] : firstOffset[axis] + by; };
            const float shift = static_cast<float>(n) * unskew;
            return ir::select(steps[n][axis], moved(shift - 1), moved(shift));
        });
        const F32 term = falloff(radius, offset) * gradient(mixHash(combined), offset);
        sum = n == 0 ? term : sum + term;
    }
    return sum;
}

F32 simplex2D(I32 seed, const Value& q) {
    constexpr float kRoot3 = std::numbers::sqrt3_v<float>, kSkew = (kRoot3 - 1) / 2, kUnskew = (3 - kRoot3) / 6;
    const F32 skew = kSkew * (q[0] + q[1]);
    const Value cell(floor(q[0] + skew), floor(q[1] + skew));
    const F32 unskew = kUnskew * (cell[0] + cell[1]);
    const Value offset(q[0] - (cell[0] - unskew), q[1] - (cell[1] - unskew));
    const Mask xFirst = offset[0] > offset[1];
    const std::array<std::array<Mask, 2>, 3> steps{{{false, false}, {xFirst, !xFirst}, {true, true}}};
    return 38.283687591552734375f * sumCorners(seed, cell, offset, kUnskew, 0.5f, steps, [](I32 hash, const Value& d) {
               const F32 x = flipByBit(d[0], hash, 0), y = flipByBit(d[1], hash, 1);
               const Mask alongX = (hash & 4) == 0;
               return (1 + std::numbers::sqrt2_v<float>)*ir::select(alongX, x, y) + ir::select(alongX, y, x);
           });
}

F32 simplex3D(I32 seed, const Value& q) {
    const F32 skew = (1.0f / 3) * (q[0] + q[1] + q[2]);
    const Value cell = Value::build(3, [&](int axis) { return floor(q[axis] + skew); });
    const Value f = Value::build(3, [&](int axis) { return q[axis] + skew - cell[axis]; });
    const Value offset = f - 0.5f * (f[0] + f[1] + f[2]);
    // The first step goes along the largest fraction, and only the last along the smallest. Ties go to x, then y.
    const Mask yOverX = f[0] < f[1], zOverY = f[1] < f[2], zOverX = f[0] < f[2];
    const std::array<std::array<Mask, 3>, 4> steps{{{false, false, false},
                                                    {!(yOverX || zOverX), yOverX && !zOverY, zOverX && zOverY},
                                                    {!(yOverX && zOverX), !(zOverY && !yOverX), zOverX || zOverY},
                                                    {true, true, true}}};
    return 32.69428253173828125f * sumCorners(seed, cell, offset, 0.5f, 0.6f, steps, [](I32 hash, const Value& d) {
               const I32 group = hash & 12;
               const F32 u = ir::select(group < 8, d[0], d[1]);
               const F32 v = ir::select(group == 0, d[1], ir::select((hash & 13) == 12, d[0], d[2]));
               return flipByBit(u, hash, 0) + flipByBit(v, hash, 1);
           });
}

F32 octave(Call& call, int axes, F32 scale, I32 seed) {
    const F32 frequency = 1.0f / (scale * 16.0f);
    const Value p = toFloats(call.environment().place().position, axes);
    const Value q = Value::build(axes, [&](int axis) { return p[axis] * frequency; });
    const float bound = axes == 2 ? native::kSimplex2DBound : native::kSimplex3DBound;
    // At such a frequency even the squares of the farthest positions' offsets stay finite.
    const F32 witness = finiteIf(abs(frequency) < 1e6f);
    return assumeRange(axes == 2 ? simplex2D(seed, q) : simplex3D(seed, q), -bound, bound, witness);
}

I32 firstSeed(Call& call) { return seedBits(call[1]) ^ call.environment().worldSeed(); }

F32 fractal(Call& call, int axes) {
    const auto octaves = static_cast<u32>(call[2].number().known().value());
    F32 sum = octave(call, axes, call[0].number(), firstSeed(call));
    float weight = 1, total = 1;
    for (u32 i = 1; i < octaves; ++i) {
        weight /= 2;
        total += weight;
        sum = sum + octave(call, axes, call[0].number() * weight, hash::step(i, firstSeed(call))) * weight;
    }
    return sum / total;
}

} // namespace

void defineSimplex(Library& library) {
    const Parameter anyScale{Type::Float, "scale", Role::Once};
    for (int axes : {2, 3}) {
        const DimRule dim = axes == 2 ? DimRule::Flat : DimRule::Solid;
        library
            .function(fmt::format("osimplex{}D", axes),
                      fmt::format("Simplex noise from -1 to 1, with features about `scale` chunks wide. Any scale is "
                                  "allowed. It shows its grid less than Perlin noise does, and costs more. {}D.",
                                  axes))
            .overload(field(Type::Float, dim, {anyScale, seedParameter()}),
                      [axes](Call& call) { return octave(call, axes, call[0].number(), firstSeed(call)); });
        library
            .function(
                fmt::format("fbm{}D", axes),
                fmt::format("Fractal noise from -1 to 1: a weighted mean of `octaves` layers of `osimplex{0}D`, each "
                            "with half the scale and half the weight of the one before. Any scale is allowed; "
                            "`octaves` is a constant whole number from 1 to 16. {0}D.",
                            axes))
            .overload(field(Type::Float, dim, {anyScale, seedParameter(), {Type::Float, "octaves", Role::Octaves}}),
                      [axes](Call& call) { return fractal(call, axes); });
    }
}

} // namespace woglac::stdlib
