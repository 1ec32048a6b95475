#include "runtime/engine/shift.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/shift.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

using Arrays = std::array<const std::byte*, 8>;

/// A shifted patch takes its cells from up to four. Since a patch's cells lie in a row, each of those gives its part by
/// one load at an offset, whose other lanes are masked away.
struct Quarter {
    Int3 step;  ///< To its patch.
    i32 offset; ///< In lanes.
    u32 lanes;  ///< Those that it gives, as bits.
};

template <class Element>
HWY_INLINE void blend(Element* __restrict to, const Element* __restrict from, u32 lanes) {
#pragma GCC unroll 1
    for (u32 lane = 0; lane < kPatchCells; ++lane) {
        const auto mask = static_cast<Element>(0 - (lanes >> lane & 1));
        to[lane] = (from[lane] & mask) | (to[lane] & ~mask);
    }
}

template <ir::Storage kStorage>
HWY_INLINE void copyPatch(const std::byte* from, std::byte* to, const Quarter& quarter) {
    if constexpr (kStorage == ir::Storage::Bit) {
        const u64 bits = u64{ir::loadElement(from, ir::Storage::Half, 0)} << 32 >> (32 + quarter.offset);
        const u32 kept = ir::loadElement(to, ir::Storage::Half, 0) & ~quarter.lanes;
        ir::storeElement(to, ir::Storage::Half, 0, kept | (bits & quarter.lanes));
    } else {
        using Element = std::conditional_t<kStorage == ir::Storage::Half, u16, u32>;
        blend(reinterpret_cast<Element*>(to), reinterpret_cast<const Element*>(from) + quarter.offset, quarter.lanes);
    }
}

template <ir::Storage kStorage>
HWY_INLINE void copyPatches(Int3 by, ir::Shape shape, const Arrays& sources, Bricks bricks, std::byte* window) {
    const i32 restX = by[0] % 4, restY = by[1] % 4, layers = shape == ir::Shape::Solid ? 4 : 1;
    const u32 nearX = (0xfu >> restX) * 0x1111, nearY = 0xffffu >> 4 * restY;
    for (i32 side = 0; side < 4; ++side) {
        const i32 x = side & 1, y = side >> 1;
        const Quarter quarter{{by[0] - restX + 4 * x, by[1] - restY + 4 * y, by[2]},
                              restX - 4 * x + 4 * (restY - 4 * y),
                              (x == 0 ? nearX : ~nearX) & (y == 0 ? nearY : ~nearY) & 0xffff};
        for (Bricks left = quarter.lanes != 0 ? bricks : 0; left != 0; left &= left - 1) {
            const Int3 corner = cornerOf(std::countr_zero(left));
            for (i32 layer = 0; layer < layers; ++layer) {
                const Int3 to{corner[0], corner[1], corner[2] + layer}, from = to + quarter.step;
                const std::byte* source = sources[(from[0] >> 4) + (from[1] >> 4) * 2 + (from[2] >> 4) * 4];
                copyPatch<kStorage>(source + ir::bytesFor(kStorage, indexIn(shape, from)),
                                    window + ir::bytesFor(kStorage, indexIn(shape, to)), quarter);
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
