#include "runtime/engine/shift.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/shift.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Arrays = std::array<const std::byte*, 8>;
using Summaries = std::array<const ir::BrickSummary*, 8>;

/// A shifted square of 4 × 4 takes its parts from up to four. Since a square's elements lie in a row, each of those
/// gives its part by one load at an offset, whose other lanes are masked away.
struct Quarter {
    i32 x, y;   ///< In squares.
    i32 offset; ///< In lanes.
    u32 lanes;  ///< Those that it gives, as bits.

    HWY_INLINE Quarter(i32 byX, i32 byY, i32 side)
        : x(byX / 4 + (side & 1)), y(byY / 4 + (side >> 1)), offset(byX - 4 * x + 4 * (byY - 4 * y)) {
        const u32 nearX = (0xfu >> byX % 4) * 0x1111, nearY = 0xffffu >> 4 * (byY % 4);
        lanes = ((side & 1) == 0 ? nearX : ~nearX) & (side < 2 ? nearY : ~nearY) & 0xffff;
    }
};

/// Copies some lanes of a patch.
template <class Element>
HWY_INLINE void blend(Element* to, const Element* from, u32 lanes) {
    constexpr hn::CappedTag<Element, kPatchCells> kElements;
    for (u32 first = 0; first < kPatchCells; first += hn::Lanes(kElements)) {
        const u64 bits = lanes >> first;
        const auto taken = hn::LoadMaskBits(kElements, reinterpret_cast<const u8*>(&bits));
        // A masked store is slow on AMD's CPUs without AVX-512.
        hn::StoreU(hn::IfThenElse(taken, hn::LoadU(kElements, from + first), hn::LoadU(kElements, to + first)),
                   kElements, to + first);
    }
}

template <ir::Storage kStorage>
HWY_INLINE void copyPatches(Int3 by, ir::Shape shape, const Arrays& sources, Bricks bricks, std::byte* window) {
    using Element = std::conditional_t<kStorage == ir::Storage::Word, u32, u16>;
    constexpr u32 kPatchBytes = ir::bytesFor(kStorage, kPatchCells);
    const u32 layers = shape == ir::Shape::Solid ? 4 : 1;
    for (i32 side = 0; side < 4; ++side) {
        const Quarter quarter(by[0], by[1], side);
        if (quarter.lanes == 0)
            continue;
        for (Bricks left = bricks; left != 0; left &= left - 1) {
            const u32 brick = std::countr_zero(left), x = (brick & 3) + quarter.x, y = (brick >> 2 & 3) + quarter.y;
            const u32 bottom = (brick >> 4) * 4 + by[2], across = (x >> 2) + (y >> 2) * 2;
            const u32 patch = ((x & 3) + (y & 3) * 4) * layers;
#pragma GCC unroll 4
            for (u32 layer = 0; layer < layers; ++layer) {
                const u32 z = bottom + layer;
                const std::byte* from =
                    sources[across + (z >> 4) * 4] + (patch + (z & 3) + (z & 12) * 16) * kPatchBytes;
                auto* to = reinterpret_cast<Element*>(window + (brick * layers + layer) * kPatchBytes);
                if constexpr (kStorage == ir::Storage::Bit) {
                    const u64 bits = u64{ir::loadElement(from, ir::Storage::Half, 0)} << 32 >> (32 + quarter.offset);
                    *to = static_cast<u16>((*to & ~quarter.lanes) | (bits & quarter.lanes));
                } else {
                    blend(to, reinterpret_cast<const Element*>(from) + quarter.offset, quarter.lanes);
                }
            }
        }
    }
}

/// Widens the bounds of some lanes of one slab of bricks. A lower bound that is NaN prevails.
HWY_INLINE void widen(u32 lanes, u32* lowest, u32* highest, const u32* lows, const u32* highs) {
    constexpr hn::CappedTag<float, kPatches> kFloats;
    for (u32 first = 0; first < kPatches; first += hn::Lanes(kFloats)) {
        const auto floats = [first](const u32* words) {
            return const_cast<float*>(reinterpret_cast<const float*>(words + first));
        };
        const u64 bits = lanes >> first;
        const auto counts = hn::LoadMaskBits(kFloats, reinterpret_cast<const u8*>(&bits));
        const auto low = hn::LoadU(kFloats, floats(lowest)), newLow = hn::LoadU(kFloats, floats(lows));
        const auto high = hn::LoadU(kFloats, floats(highest)), newHigh = hn::LoadU(kFloats, floats(highs));
        const auto isLower = hn::AndNot(hn::Lt(low, newLow), hn::Eq(low, low));
        hn::StoreU(hn::IfThenElse(hn::And(counts, isLower), newLow, low), kFloats, floats(lowest));
        hn::StoreU(hn::IfThenElse(counts, hn::Max(high, newHigh), high), kFloats, floats(highest));
    }
}

HWY_INLINE void widenSlabs(const Quarter& quarter, i32 stepZ, const Summaries& sources, ir::BrickSummary& window) {
    for (i32 slab = 0; slab < 4; ++slab) {
        const i32 z = slab + stepZ, first = (z & 3) * 16 + quarter.offset;
        const ir::BrickSummary& source = *sources[quarter.x + quarter.y * 2 + (z >> 2) * 4];
        widen(quarter.lanes, &window.lowest[slab * kPatches], &window.highest[slab * kPatches],
              source.lowest.data() + first, source.highest.data() + first);
    }
}

/// A slab of a summary is such a square too, and a window's brick overlaps one or two bricks along each axis.
void boundWindow(Int3 by, const Summaries& sources, bool isClose, ir::BrickSummary& window) {
    float lowest = INFINITY, highest = -INFINITY;
    for (const ir::BrickSummary* source : sources) {
        if (source != nullptr && !isClose) {
            lowest = std::isnan(asFloat(source->least)) ? NAN : std::min(lowest, asFloat(source->least));
            highest = std::max(highest, asFloat(source->greatest));
        }
    }
    window.lowest.fill(asBits(lowest));
    window.highest.fill(asBits(highest));
    for (i32 stepY = by[1] / 4; stepY <= (by[1] + 3) / 4 && isClose; ++stepY) {
        for (i32 stepX = by[0] / 4; stepX <= (by[0] + 3) / 4; ++stepX) {
            for (i32 side = 0; side < 4; ++side) {
                const Quarter quarter(stepX, stepY, side);
                for (i32 stepZ = by[2] / 4; stepZ <= (by[2] + 3) / 4 && quarter.lanes != 0; ++stepZ)
                    widenSlabs(quarter, stepZ, sources, window);
            }
        }
    }
}

/// A brick of masks is one word, with its layers in order.
void raiseMasks(i32 by, const std::byte* below, const std::byte* above, std::byte* window) {
    std::array<u64, 2 * kBricks> words;
    std::memcpy(words.data(), below, sizeof words / 2);
    std::memcpy(words.data() + kBricks, above, sizeof words / 2);
    const u64* first = words.data() + by / 4 * kPatches;
    const u32 bits = by % 4 * kPatchCells;
    for (u32 brick = 0; brick < kBricks; ++brick)
        reinterpret_cast<u64*>(window)[brick] = first[brick] >> bits | first[brick + kPatches] << 1 << (63 - bits);
}

void copyChannel(Int3 by, ir::Shape shape, ir::Storage storage, const Arrays& sources, Bricks bricks,
                 std::byte* window) {
    if (storage == ir::Storage::Word)
        copyPatches<ir::Storage::Word>(by, shape, sources, bricks, window);
    else if (storage == ir::Storage::Half)
        copyPatches<ir::Storage::Half>(by, shape, sources, bricks, window);
    else if (by[0] == 0 && by[1] == 0)
        raiseMasks(by[2], sources[0], sources[4], window);
    else
        copyPatches<ir::Storage::Bit>(by, shape, sources, bricks, window);
}

} // namespace
} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {
namespace {

/// Moves bricks along an axis. Gives those that stay in the chunk, and those that pass into the next.
std::array<Bricks, 2> moved(Bricks bricks, int axis, i32 steps) {
    constexpr std::array<Bricks, 3> kFirstLayer{0x1111111111111111, 0x000f000f000f000f, 0xffff};
    const int stride = 1 << 2 * axis;
    Bricks staying = 0;
    for (i32 layer = 0; layer < 4 - steps; ++layer)
        staying |= kFirstLayer[axis] << layer * stride;
    return {steps == 4 ? 0 : (bricks & staying) << steps * stride,
            steps == 0 ? 0 : (bricks & ~staying) >> (4 - steps) * stride};
}

} // namespace

std::array<Bricks, 8> Shift::sourcesOf(Bricks bricks) const {
    std::array<Bricks, 8> sources{bricks};
    for (int axis = 0; axis < 3; ++axis) {
        for (int source = 0; source < 1 << axis && by_[axis] != 0; ++source) {
            const auto first = moved(sources[source], axis, by_[axis] / 4),
                       last = moved(sources[source], axis, (by_[axis] + 3) / 4);
            sources[source] = first[0] | last[0];
            sources[source + (1 << axis)] = first[1] | last[1];
        }
    }
    return sources;
}

void Shift::bound(const std::array<const ir::BrickSummary*, 8>& sources, bool isClose, ir::BrickSummary& window) const {
    WOGLAC_SIMD(boundWindow)(by_, sources, isClose, window);
}

void Shift::copy(const ir::Field& field, const std::array<const std::byte*, 8>& sources, Bricks bricks,
                 std::byte* window) const {
    for (const ir::Channel& channel : field.channels) {
        std::array<const std::byte*, 8> arrays{};
        for (std::size_t i = 0; i < arrays.size(); ++i)
            arrays[i] = sources[i] != nullptr ? sources[i] + channel.offset : nullptr;
        WOGLAC_SIMD(copyChannel)(by_, field.shape, channel.storage, arrays,
                                 field.shape == ir::Shape::Solid ? bricks : 0xffff, window + channel.offset);
    }
}

} // namespace woglac::engine
#endif
