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

            Tiles::Entry& tile = from.tiles.at(from.id, origin, from.frame);
            Bricks bricks = 0;
            if (tile.filled != kAllBricks) {
                std::array<u32, kPatchCells> brickOfLane;
                hn::StoreU(hn::ShiftRight<6>(indices), kWords, brickOfLane.data());
                for (u32 i = 0; i < width; ++i)
                    bricks |= Bricks{served >> i & 1} << brickOfLane[i];
            }
            const auto* values = reinterpret_cast<const u32*>(from.tiles.cells(tile, bricks) + channel.offset);
            found = hn::IfThenElse(isInside,
                                   hn::GatherIndex(kWords, values, hn::BitCast(kInts, hn::ShiftRight<5>(bit))), found);
        }
        hn::StoreU(bitsOf(hn::Shr(found, bitsOf(bit, 31)), ~0u >> (32 - (1 << cellShift))), kWords,
                   lanes.out[0] + first);
    }
}

constexpr i64 kMostSurveyedTiles = 48, kMostSurveyedParts = 64;

/// `T` is `float` or `i32`.
template <class T>
struct Extremes {
    static constexpr T kTop =
        std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
    static constexpr T kBottom = std::is_integral_v<T> ? std::numeric_limits<T>::min() : -kTop;

    T lowest = kTop, highest = kBottom;
    bool hasNan = false;

    HWY_INLINE void add(u32 low, u32 high) {
        hasNan |= std::bit_cast<T>(low) != std::bit_cast<T>(low);
        lowest = std::min(lowest, std::bit_cast<T>(low));
        highest = std::max(highest, std::bit_cast<T>(high));
    }

    HWY_INLINE void give(const native::Lanes& lanes, u32 lane) const {
        lanes.out[0][lane] = hasNan ? kCanonicalNan : std::bit_cast<u32>(lowest);
        lanes.out[1][lane] = std::bit_cast<u32>(highest);
    }
};

template <class T, u32 kParts>
HWY_INLINE void surveyAs(const Sampled& from, const native::Lanes& lanes, u32 count) {
    const auto coordinate = [&](int operand, u32 lane) { return static_cast<i32>(lanes.in[operand][lane]); };
    Box chunks = Box::empty();
    u32 refines = 0;
    for (int axis = 0; axis < 3; ++axis) {
        for (u32 lane = 0; lane < count; ++lane) {
            chunks.low[axis] = std::min(chunks.low[axis], coordinate(axis, lane) >> 4);
            chunks.high[axis] = std::max(chunks.high[axis], coordinate(3 + axis, lane) >> 4);
        }
    }
    for (u32 lane = 0; lane < count; ++lane)
        refines |= lanes.in[6][lane];

    Extremes<T> whole;
    std::array<std::optional<LocalCache::Hold>, kMostSurveyedTiles> holds;
    std::array<const ir::Summary<kParts>*, kMostSurveyedTiles> summaries;
    std::size_t found = 0;
    if (chunks.volume() > kMostSurveyedTiles) {
        const bool isMask = from.field.channels[from.channel].kind == ir::Kind::Mask;
        whole = {isMask ? 0 : whole.kBottom, isMask ? 1 : whole.kTop, !std::is_integral_v<T>};
        refines = 0;
    } else {
        forEachPoint(chunks, [&](Int3 chunk) {
            Tiles::Entry& tile = from.tiles.at(from.id, chunk * kChunkSide, nullptr);
            holds[found].emplace(tile);
            const std::byte* summary = from.tiles.summary(tile, from.channel, refines != 0);
            summaries[found] = reinterpret_cast<const ir::Summary<kParts>*>(summary);
            whole.add(summaries[found]->least, summaries[found]->greatest);
            ++found;
        });
    }
    for (u32 lane = 0; lane < count; ++lane)
        whole.give(lanes, lane);

    const i32 width = chunks.high[0] - chunks.low[0] + 1, depth = chunks.high[1] - chunks.low[1] + 1;
    for (u32 lane = 0; lane < count && refines != 0; ++lane) {
        // In bricks, from the first tile's corner.
        const auto along = [&](int operand) { return (coordinate(operand, lane) >> 2) - chunks.low[operand % 3] * 4; };
        const Int3 low{along(0), along(1), along(2)}, high{along(3), along(4), along(5)};
        if (lanes.in[6][lane] == 0 ||
            (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1) > kMostSurveyedParts)
            continue;
        Extremes<T> own;
        for (i32 z = low[2]; z <= high[2]; ++z) {
            for (i32 y = low[1]; y <= high[1]; ++y) {
                for (i32 x = low[0]; x <= high[0]; ++x) {
                    const ir::Summary<kParts>& summary = *summaries[(x >> 2) + ((y >> 2) + (z >> 2) * depth) * width];
                    const u32 part = (x & 3) + (y & 3) * 4 + (z & 3) * 16;
                    own.add(summary.lowest[part], summary.highest[part]);
                }
            }
        }
        own.give(lanes, lane);
    }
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
