#include "runtime/engine/samples.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/gather.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<u32, kPatchCells> kWords;
using Words = decltype(hn::Zero(kWords));
using LaneArray = std::array<u32, kPatchCells>;

HWY_INLINE Words word(u32 value) { return hn::Set(kWords, value); }
HWY_INLINE Words bitsOf(Words value, u32 mask) { return hn::And(value, word(mask)); }

/// `ir::indexIn`
HWY_INLINE Words indicesIn(ir::Shape shape, Words x, Words y, Words z) {
    const Words lane = hn::Or(bitsOf(x, 3), hn::ShiftLeft<2>(bitsOf(y, 3)));
    const Words patch = hn::Or(hn::ShiftRight<2>(bitsOf(x, 12)), bitsOf(y, 12));
    if (shape != ir::Shape::Solid)
        return shape == ir::Shape::Flat ? hn::Or(lane, hn::ShiftLeft<4>(patch)) : word(0);
    return hn::Or(hn::Or(lane, hn::ShiftLeft<6>(patch)),
                  hn::Or(hn::ShiftLeft<4>(bitsOf(z, 3)), hn::ShiftLeft<8>(bitsOf(z, 12))));
}

/// Where each lane's value lies.
struct Places {
    alignas(64) LaneArray slots, bricks, words, bits;
};

/// Gives false if some lane that is wanted lies outside the vicinity.
template <u32 kLanes>
HWY_INLINE bool locate(const Sampled& from, const Vicinity& vicinity, const native::Lanes& lanes, u32 count,
                       Places& places) {
    const ir::Storage storage = from.field.channels[from.channel].storage;
    const int cellShift = storage == ir::Storage::Bit ? 0 : storage == ir::Storage::Half ? 4 : 5;
    bool areAllInside = true;
    for (u32 first = 0; first < kLanes; first += hn::Lanes(kWords)) {
        const Words x = hn::LoadU(kWords, lanes.in[0] + first), y = hn::LoadU(kWords, lanes.in[1] + first),
                    z = hn::LoadU(kWords, lanes.in[2] + first);
        const auto isWanted = hn::And(hn::Ne(hn::LoadU(kWords, lanes.in[3] + first), word(0)),
                                      hn::FirstN(kWords, count - std::min(first, count)));
        const Words east = hn::Sub(x, word(vicinity.corner[0])), north = hn::Sub(y, word(vicinity.corner[1])),
                    up = hn::Sub(z, word(vicinity.corner[2]));
        areAllInside &=
            hn::AllFalse(kWords, hn::And(isWanted, hn::Ne(bitsOf(hn::Or(hn::Or(east, north), up), ~63u), word(0))));

        const Words slots =
            hn::Or(hn::Or(hn::ShiftRight<4>(east), hn::ShiftRight<2>(bitsOf(north, 48))), bitsOf(up, 48));
        const Words indices = indicesIn(from.field.shape, x, y, z), bits = hn::ShiftLeftSame(indices, cellShift);
        hn::Store(hn::IfThenElse(isWanted, slots, word(Vicinity::kNowhere)), kWords, &places.slots[first]);
        hn::Store(hn::ShiftRight<6>(indices), kWords, &places.bricks[first]);
        hn::Store(hn::IfThenElseZero(isWanted, hn::ShiftRight<5>(bits)), kWords, &places.words[first]);
        hn::Store(bitsOf(bits, 31), kWords, &places.bits[first]);
    }
    return areAllInside;
}

Int3 positionOf(const native::Lanes& lanes, u32 lane) {
    return {static_cast<i32>(lanes.in[0][lane]), static_cast<i32>(lanes.in[1][lane]),
            static_cast<i32>(lanes.in[2][lane])};
}

/// Has each lane's brick computed, and notes its tile.
HWY_NOINLINE void fetchMissing(const Sampled& from, Vicinity& vicinity, const native::Lanes& lanes,
                               const Places& places, u32 count) {
    for (u32 lane = 0; lane < count; ++lane) {
        const u32 slot = places.slots[lane];
        if ((vicinity.filled[slot] >> places.bricks[lane] & 1) != 0)
            continue;
        Bricks bricks = 0;
        for (u32 other = 0; other < count; ++other)
            bricks |= Bricks{places.slots[other] == slot} << places.bricks[other];
        // Each run of a kernel has its price, and the next lanes are likely to want the bricks beside these.
        for (u32 slab = 0; slab < kBricks && !from.field.isPartial(); slab += kPatches)
            bricks |= (bricks >> slab & 0xffff) != 0 ? Bricks{0xffff} << slab : 0;
        const auto [tile, filled] =
            from.tiles.cellsSoFar(from.id, chunkOrigin(positionOf(lanes, lane)), from.frame, bricks);
        vicinity.values[slot] = reinterpret_cast<const u32*>(tile + from.field.channels[from.channel].offset);
        vicinity.filled[slot] = filled;
    }
}

HWY_NOINLINE void gatherFarApart(const Sampled& from, const native::Lanes& lanes, u32 count) {
    const ir::Channel& channel = from.field.channels[from.channel];
    for (u32 lane = 0; lane < count; ++lane) {
        lanes.out[0][lane] = 0;
        if (lanes.in[3][lane] == 0)
            continue;
        const Int3 position = positionOf(lanes, lane);
        const Columns::Scope scope(from.tiles.columns());
        const std::byte* tile =
            from.tiles.cells(from.id, chunkOrigin(position), from.frame, Bricks{1} << brickOf(position));
        lanes.out[0][lane] =
            ir::loadElement(tile + channel.offset, channel.storage, indexIn(from.field.shape, position));
    }
}

template <u32 kLanes>
HWY_INLINE void gatherUpTo(const Sampled& from, Vicinity& vicinity, const native::Lanes& lanes, u32 count) {
    Places places;
    if (!locate<kLanes>(from, vicinity, lanes, count, places)) {
        const u32* isWanted = lanes.in[3];
        vicinity.moveTo(positionOf(lanes, std::find_if(isWanted, isWanted + count, std::identity()) - isWanted));
        if (!locate<kLanes>(from, vicinity, lanes, count, places))
            return gatherFarApart(from, lanes, count);
    }
    Bricks areAllThere = 1;
#pragma GCC unroll 16
    for (u32 lane = 0; lane < kLanes; ++lane)
        areAllThere &= vicinity.filled[places.slots[lane]] >> places.bricks[lane];
    if (areAllThere == 0)
        fetchMissing(from, vicinity, lanes, places, count);

    u32* out = lanes.out[0];
#pragma GCC unroll 16
    for (u32 lane = 0; lane < kLanes; ++lane)
        out[lane] = vicinity.values[places.slots[lane]][places.words[lane]];
    const ir::Storage storage = from.field.channels[from.channel].storage;
    for (u32 first = 0; first < kLanes && storage != ir::Storage::Word; first += hn::Lanes(kWords)) {
        const Words lowered = hn::Shr(hn::LoadU(kWords, out + first), hn::Load(kWords, &places.bits[first]));
        hn::StoreU(bitsOf(lowered, storage == ir::Storage::Bit ? 1 : 0xffff), kWords, out + first);
    }
}

void gatherLanes(const Sampled& from, Vicinity& vicinity, const native::Lanes& lanes, u32 count) {
    if (hn::Lanes(kWords) < kPatchCells && count <= kPatchCells / 2)
        return gatherUpTo<kPatchCells / 2>(from, vicinity, lanes, count);
    gatherUpTo<kPatchCells>(from, vicinity, lanes, count);
}

} // namespace
} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {

void Vicinity::moveTo(Int3 position) {
    // The position comes to lie in the middle half.
    corner = chunkOrigin(position + Int3{-24, -24, -24});
    filled.fill(0);
    static constexpr u32 kZero = 0;
    filled[kNowhere] = kAllBricks;
    values[kNowhere] = &kZero;
}

void gather(const Sampled& from, Vicinity& vicinity, const native::Lanes& lanes, u32 count) {
    WOGLAC_SIMD(gatherLanes)(from, vicinity, lanes, count);
}

} // namespace woglac::engine
#endif
