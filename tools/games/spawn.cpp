#include "tools/games/spawn.h"

namespace woglac::games {
namespace {

/// From the best to the worst.
enum class Footing : u8 { Ground, Roof, Sheltered, Cut, Afloat, None };

struct Spot {
    Footing footing = Footing::None;
    Int3 feet;
};

/// How many chunk columns are looked at along each side of the area, and how far apart the places in each are.
constexpr i64 kSamples = 33;
constexpr i32 kSpacing = 4;

/// Follows one column of blocks down from the top of the area.
class Descent {
public:
    explicit Descent(Int3 top) : at_(top), top_(top[2]) {}

    Int3 at() const { return at_; }

    Spot step(Body body) {
        const Spot spot{footingOn(body), at_ + Int3{0, 0, 1}};
        headroom_ = body == Body::Open ? headroom_ + 1 : 0;
        seesSky_ &= body == Body::Open;
        at_ = at_ - Int3{0, 0, 1};
        return spot;
    }

private:
    Footing footingOn(Body body) const {
        if (body == Body::Open || headroom_ < 2)
            return Footing::None;
        if (body != Body::Ground && body != Body::Cube)
            return Footing::Afloat;
        if (at_[2] == top_)
            return Footing::Cut;
        return !seesSky_ ? Footing::Sheltered : body == Body::Ground ? Footing::Ground : Footing::Roof;
    }

    Int3 at_;
    i32 top_;
    int headroom_ = 2;
    bool seesSky_ = true;
};

Spot bestSpotIn(const Translation& translation, BlockReader& reader, const Box& column) {
    std::vector<Descent> descents;
    for (i64 y = column.low[1]; y <= column.high[1]; y += kSpacing)
        for (i64 x = column.low[0]; x <= column.high[0]; x += kSpacing)
            descents.emplace_back(Int3{static_cast<i32>(x), static_cast<i32>(y), column.high[2]});
    Spot best;
    for (i64 left = sideOf(column, 2); left > 0 && best.footing != Footing::Ground; --left)
        for (Descent& descent : descents)
            if (const Spot spot = descent.step(translation.bodyOf(reader.at(descent.at())));
                spot.footing < best.footing)
                best = spot;
    return best;
}

/// Origins of chunk columns that are spread over the area, the nearest to its middle first.
std::vector<Int3> columnsAround(Int3 middle, const Box& area) {
    const i64 stride = kChunkSide * (std::max(sideOf(area, 0), sideOf(area, 1)) / (kSamples * kChunkSide) + 1);
    std::vector<std::pair<i64, Int3>> byDistance;
    for (i64 j = -kSamples / 2; j <= kSamples / 2; ++j) {
        for (i64 i = -kSamples / 2; i <= kSamples / 2; ++i) {
            const i64 x = middle[0] + i * stride, y = middle[1] + j * stride;
            if (x >= area.low[0] && x <= area.high[0] && y >= area.low[1] && y <= area.high[1])
                byDistance.emplace_back(i * i + j * j, chunkOrigin({static_cast<i32>(x), static_cast<i32>(y), 0}));
        }
    }
    std::ranges::sort(byDistance);
    std::vector<Int3> columns(byDistance.size());
    std::ranges::transform(byDistance, columns.begin(), [](const auto& pair) { return pair.second; });
    return columns;
}

} // namespace

Int3 findSpawn(const Translation& translation, BlockReader& reader, const Box& area) {
    const auto middleOf = [&](int axis) { return static_cast<i32>(area.low[axis] + sideOf(area, axis) / 2); };
    Spot best{Footing::None, {middleOf(0), middleOf(1), middleOf(2)}};
    for (const auto& [x, y, z] : columnsAround(best.feet, area)) {
        const Box column = area.clippedTo({{x, y, INT32_MIN}, {x + 15, y + 15, INT32_MAX}});
        if (const Spot spot = bestSpotIn(translation, reader, column); spot.footing < best.footing)
            best = spot;
        if (best.footing == Footing::Ground)
            break;
    }
    return best.feet;
}

} // namespace woglac::games
