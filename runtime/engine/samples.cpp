#include "runtime/engine/samples.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/samples.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<u32, kPatchCells> kWords;
constexpr hn::CappedTag<i32, kPatchCells> kInts;
using Words = decltype(hn::Zero(kWords));

HWY_INLINE Words word(u32 value) { return hn::Set(kWords, value); }
HWY_INLINE Words bitsOf(Words value, u32 mask) { return hn::And(value, word(mask)); }

template <class Mask>
HWY_INLINE u32 laneBits(Mask mask) {
    std::array<u8, 8> bytes{};
    hn::StoreMaskBits(kWords, mask, bytes.data());
    return bytes[0] | bytes[1] << 8;
}

/// `ir::indexIn`
HWY_INLINE Words indicesIn(ir::Shape shape, Words x, Words y, Words z) {
    const Words lane = hn::Or(bitsOf(x, 3), hn::ShiftLeft<2>(bitsOf(y, 3)));
    const Words patch = hn::Or(hn::ShiftRight<2>(bitsOf(x, 12)), bitsOf(y, 12));
    if (shape != ir::Shape::Solid)
        return shape == ir::Shape::Flat ? hn::Or(lane, hn::ShiftLeft<4>(patch)) : word(0);
    return hn::Or(hn::Or(lane, hn::ShiftLeft<6>(patch)),
                  hn::Or(hn::ShiftLeft<4>(bitsOf(z, 3)), hn::ShiftLeft<8>(bitsOf(z, 12))));
}

void gatherLanes(const Sampled& from, const native::Lanes& lanes, u32 count) {
    const auto& [xs, ys, zs, wanted] = std::tie(lanes.in[0], lanes.in[1], lanes.in[2], lanes.in[3]);
    const ir::Channel& channel = from.field.channels[from.channel];
    const int cellShift = channel.storage == ir::Storage::Bit ? 0 : channel.storage == ir::Storage::Half ? 4 : 5;
    const u32 width = hn::Lanes(kWords);
    const bool isPartial = from.field.isPartial();
    const Columns::Scope scope(from.tiles.columns());
    for (u32 first = 0; first < count; first += width) {
        const Words x = hn::LoadU(kWords, xs + first), y = hn::LoadU(kWords, ys + first),
                    z = hn::LoadU(kWords, zs + first);
        const Words indices = indicesIn(from.field.shape, x, y, z), bit = hn::ShiftLeftSame(indices, cellShift);
        Words found = word(0);
        u32 pending = laneBits(hn::Ne(hn::LoadU(kWords, wanted + first), word(0))) & ((1u << (count - first)) - 1);
        while (pending != 0) {
            const u32 lane = first + std::countr_zero(pending);
            const Int3 origin =
                chunkOrigin({static_cast<i32>(xs[lane]), static_cast<i32>(ys[lane]), static_cast<i32>(zs[lane])});
            const Words apart =
                hn::Or(hn::Or(hn::Xor(x, word(origin[0])), hn::Xor(y, word(origin[1]))), hn::Xor(z, word(origin[2])));
            const auto isInside = hn::Eq(hn::ShiftRight<4>(apart), word(0));
            const u32 served = pending & laneBits(isInside);
            pending &= ~served;

            Bricks bricks = 0;
            if (isPartial) {
                std::array<u32, kPatchCells> brickOfLane;
                hn::StoreU(hn::ShiftRight<6>(indices), kWords, brickOfLane.data());
                for (u32 i = 0; i < width; ++i)
                    bricks |= Bricks{served >> i & 1} << brickOfLane[i];
            }
            const auto* values = reinterpret_cast<const u32*>(from.tiles.cells(from.id, origin, from.frame, bricks) + channel.offset);
            found = hn::IfThenElse(isInside,
                                   hn::GatherIndex(kWords, values, hn::BitCast(kInts, hn::ShiftRight<5>(bit))), found);
        }
        hn::StoreU(bitsOf(hn::Shr(found, bitsOf(bit, 31)), ~0u >> (32 - (1 << cellShift))), kWords,
                   lanes.out[0] + first);
    }
}

constexpr i64 kMostSurveyedTiles = 48;

/// A lower and an upper bound for each lane. `T` is `float` or `i32`.
template <class T>
struct Extremes {
    static constexpr hn::CappedTag<T, kPatchCells> kTag{};
    static constexpr T kTop =
        std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
    static constexpr T kBottom = std::is_integral_v<T> ? std::numeric_limits<T>::min() : -kTop;

    decltype(hn::Zero(kTag)) lowest, highest;

    HWY_INLINE Extremes(T low = kTop, T high = kBottom) : lowest(hn::Set(kTag, low)), highest(hn::Set(kTag, high)) {}

    /// A lower bound that is NaN prevails.
    template <class Mask>
    HWY_INLINE void add(Mask among, u32 lowBits, u32 highBits) {
        const T low = std::bit_cast<T>(lowBits);
        const auto lanes = hn::RebindMask(kTag, among);
        const auto lows = hn::Set(kTag, low), highs = hn::Set(kTag, std::bit_cast<T>(highBits));
        lowest = hn::IfThenElse(low != low ? lanes : hn::And(lanes, hn::Lt(lows, lowest)), lows, lowest);
        highest = hn::IfThenElse(lanes, hn::Max(highs, highest), highest);
    }

    HWY_INLINE void give(const native::Lanes& lanes, u32 first) const {
        hn::StoreU(hn::BitCast(kWords, lowest), kWords, lanes.out[0] + first);
        hn::StoreU(hn::BitCast(kWords, highest), kWords, lanes.out[1] + first);
    }
};

/// One vector's boxes, in bricks.
struct Boxes {
    using Ints = decltype(hn::Zero(kInts));
    std::array<Ints, 3> low, high;

    template <class Mask>
    HWY_INLINE Box around(Mask lanes) const {
        Box all;
        for (int axis = 0; axis < 3; ++axis) {
            all.low[axis] = hn::GetLane(hn::MinOfLanes(kInts, hn::IfThenElse(lanes, low[axis], hn::Set(kInts, INT32_MAX))));
            all.high[axis] = hn::GetLane(hn::MaxOfLanes(kInts, hn::IfThenElse(lanes, high[axis], hn::Set(kInts, INT32_MIN))));
        }
        return all;
    }

    HWY_INLINE auto meet(int axis, i32 brick) const {
        const Ints at = hn::Set(kInts, brick);
        return hn::Not(hn::Or(hn::Lt(at, low[axis]), hn::Lt(high[axis], at)));
    }
};

template <class T, u32 kParts>
HWY_INLINE Extremes<T> surveyVector(const Sampled& from, const native::Lanes& lanes, u32 first, u32 count) {
    const auto operand = [&](int index) HWY_ATTR { return hn::BitCast(kInts, hn::LoadU(kWords, lanes.in[index] + first)); };
    Boxes boxes;
    for (int axis = 0; axis < 3; ++axis) {
        boxes.low[axis] = hn::ShiftRight<2>(operand(axis));
        boxes.high[axis] = hn::ShiftRight<2>(operand(3 + axis));
    }
    const auto present = hn::FirstN(kInts, count - first), isClose = hn::And(present, hn::Ne(operand(6), hn::Zero(kInts)));
    const bool refines = !hn::AllFalse(kInts, isClose);
    const Box bricks = boxes.around(present);
    const Box chunks{{bricks.low[0] >> 2, bricks.low[1] >> 2, bricks.low[2] >> 2},
                     {bricks.high[0] >> 2, bricks.high[1] >> 2, bricks.high[2] >> 2}};
    if (chunks.volume() > kMostSurveyedTiles) {
        const bool isMask = from.field.channels[from.channel].kind == ir::Kind::Mask;
        return isMask ? Extremes<T>(0, 1) : Extremes<T>(std::numeric_limits<T>::has_quiet_NaN ? std::numeric_limits<T>::quiet_NaN() : Extremes<T>::kBottom, Extremes<T>::kTop);
    }

    Extremes<T> extremes;
    forEachPoint(chunks, [&](Int3 chunk) HWY_ATTR {
        const auto& summary = *reinterpret_cast<const ir::Summary<kParts>*>(
            from.tiles.summary(from.id, chunk * kChunkSide, from.channel, refines));
        if (!refines)
            return extremes.add(present, summary.least, summary.greatest);
        const Int3 corner = chunk * 4;
        const auto start = [&](int axis) { return std::max(bricks.low[axis] - corner[axis], 0); };
        const auto end = [&](int axis) { return std::min(bricks.high[axis] - corner[axis], 3); };
        for (i32 z = start(2); z <= end(2); ++z) {
            for (i32 y = start(1); y <= end(1); ++y) {
                const auto inRow = hn::And(boxes.meet(2, corner[2] + z), boxes.meet(1, corner[1] + y));
                for (i32 x = start(0), part = x + y * 4 + z * 16; x <= end(0); ++x, ++part)
                    extremes.add(hn::And(inRow, boxes.meet(0, corner[0] + x)), summary.lowest[part], summary.highest[part]);
            }
        }
    });
    return extremes;
}

template <class T, u32 kParts>
HWY_INLINE void surveyAs(const Sampled& from, const native::Lanes& lanes, u32 count) {
    const Columns::Scope scope(from.tiles.columns());
    for (u32 first = 0; first < count; first += hn::Lanes(kInts))
        surveyVector<T, kParts>(from, lanes, first, count).give(lanes, first);
}

void surveyLanes(const Sampled& from, const native::Lanes& lanes, u32 count) {
    const bool isFloat = from.field.channels[from.channel].kind == ir::Kind::F32;
    if (from.field.shape == ir::Shape::Solid)
        return isFloat ? surveyAs<float, kBricks>(from, lanes, count) : surveyAs<i32, kBricks>(from, lanes, count);
    return isFloat ? surveyAs<float, kPatches>(from, lanes, count) : surveyAs<i32, kPatches>(from, lanes, count);
}

} // namespace
} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {

void gather(const Sampled& from, const native::Lanes& lanes, u32 count) {
    WOGLAC_SIMD(gatherLanes)(from, lanes, count);
}
void survey(const Sampled& from, const native::Lanes& lanes, u32 count) {
    WOGLAC_SIMD(surveyLanes)(from, lanes, count);
}

} // namespace woglac::engine
#endif
