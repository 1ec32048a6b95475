#include "runtime/engine/samples.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/survey.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<u32, kPatchCells> kWords;
constexpr hn::CappedTag<i32, kPatchCells> kInts;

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

    template <class Mask>
    HWY_INLINE void add(Mask among, const Extremes& other) {
        const auto lanes = hn::RebindMask(kTag, among);
        lowest = hn::IfThenElse(lanes, hn::Min(lowest, other.lowest), lowest);
        highest = hn::IfThenElse(lanes, hn::Max(highest, other.highest), highest);
    }

    template <class Mask>
    HWY_INLINE void add(Mask among, u32 low, u32 high) {
        add(among, Extremes(std::bit_cast<T>(low), std::bit_cast<T>(high)));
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
            all.low[axis] =
                hn::GetLane(hn::MinOfLanes(kInts, hn::IfThenElse(lanes, low[axis], hn::Set(kInts, INT32_MAX))));
            all.high[axis] =
                hn::GetLane(hn::MaxOfLanes(kInts, hn::IfThenElse(lanes, high[axis], hn::Set(kInts, INT32_MIN))));
        }
        return all;
    }

    HWY_INLINE auto meet(int axis, i32 brick) const {
        const Ints at = hn::Set(kInts, brick);
        return hn::Not(hn::Or(hn::Lt(at, low[axis]), hn::Lt(high[axis], at)));
    }
};

/// Gives each part of one tile to the lanes whose boxes it lies in. `all` holds those boxes.
template <class T, u32 kParts>
HWY_INLINE void addParts(Extremes<T>& extremes, const Boxes& boxes, const Box& all, Int3 corner,
                         const ir::Summary<kParts>& summary) {
    const auto first = [&](int axis) { return std::max(all.low[axis] - corner[axis], 0); };
    const auto last = [&](int axis) { return std::min(all.high[axis] - corner[axis], 3); };
    const std::array columns{boxes.meet(0, corner[0]), boxes.meet(0, corner[0] + 1), boxes.meet(0, corner[0] + 2),
                             boxes.meet(0, corner[0] + 3)};
    for (i32 z = first(2); z <= last(2); ++z) {
        for (i32 y = first(1); y <= last(1); ++y) {
            const auto inRow = hn::And(boxes.meet(2, corner[2] + z), boxes.meet(1, corner[1] + y));
            Extremes<T> row;
#pragma GCC unroll 4
            for (i32 x = 0, part = y * 4 + z * 16; x < 4; ++x, ++part)
                row.add(columns[x], summary.lowest[part], summary.highest[part]);
            extremes.add(inRow, row);
        }
    }
}

template <class T, u32 kParts>
HWY_INLINE Extremes<T> surveyVector(const Sampled& from, const native::Lanes& lanes, u32 first, u32 count) {
    const auto operand = [&](int index)
                             HWY_ATTR { return hn::BitCast(kInts, hn::LoadU(kWords, lanes.in[index] + first)); };
    Boxes boxes;
    for (int axis = 0; axis < 3; ++axis) {
        boxes.low[axis] = hn::ShiftRight<2>(operand(axis));
        boxes.high[axis] = hn::ShiftRight<2>(operand(3 + axis));
    }
    const auto present = hn::FirstN(kInts, count - first),
               isClose = hn::And(present, hn::Ne(operand(6), hn::Zero(kInts)));
    const bool refines = !hn::AllFalse(kInts, isClose);
    const Box bricks = boxes.around(present);
    const Box chunks{{bricks.low[0] >> 2, bricks.low[1] >> 2, bricks.low[2] >> 2},
                     {bricks.high[0] >> 2, bricks.high[1] >> 2, bricks.high[2] >> 2}};
    const bool isMask = from.field.channels[from.channel].kind == ir::Kind::Mask;
    const Extremes<T> unknown(std::bit_cast<T>(isMask                  ? 0
                                               : std::is_integral_v<T> ? 0x80000000
                                                                       : kCanonicalNan),
                              isMask ? 1 : Extremes<T>::kTop);
    if (chunks.volume() > kMostSurveyedTiles)
        return unknown;

    Extremes<T> extremes;
    bool hasNan = false;
    for (i32 z = chunks.low[2]; z <= chunks.high[2]; ++z) {
        for (i32 y = chunks.low[1]; y <= chunks.high[1]; ++y) {
            for (i32 x = chunks.low[0]; x <= chunks.high[0]; ++x) {
                const auto& summary = *reinterpret_cast<const ir::Summary<kParts>*>(
                    from.tiles.summary(from.id, Int3{x, y, z} * kChunkSide, from.channel, refines));
                hasNan |= std::isnan(std::bit_cast<T>(summary.least));
                if (refines)
                    addParts(extremes, boxes, bricks, Int3{x, y, z} * 4, summary);
                else
                    extremes.add(present, summary.least, summary.greatest);
            }
        }
    }
    return hasNan ? unknown : extremes;
}

template <class T, u32 kParts>
HWY_INLINE void surveyAs(const Sampled& from, const native::Lanes& lanes, u32 count) {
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

void survey(const Sampled& from, const native::Lanes& lanes, u32 count) {
    WOGLAC_SIMD(surveyLanes)(from, lanes, count);
}

} // namespace woglac::engine
#endif
