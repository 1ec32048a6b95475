#include "tools/games/fitting.h"

namespace woglac::games {
namespace {

constexpr u8 kSideCount = 6, kLinkingCount = 16;

class Neighbours {
public:
    Neighbours(BlockReader& reader, const std::vector<Shape>& shapes, Int3 position)
        : reader_(reader), shapes_(shapes), position_(position) {}

    Shape on(Side side) const { return shapes_[reader_.at(position_ + directionOf(side))]; }
    Neighbours of(Side side) const { return {reader_, shapes_, position_ + directionOf(side)}; }

    /// A side that is open, with a wall opposite.
    std::optional<Side> awayFromWall() const {
        for (const Side side : {Side::YMinus, Side::YPlus, Side::XMinus, Side::XPlus})
            if (on(opposite(side)).isCube() && on(side).body >= Body::Liquid)
                return side;
        return std::nullopt;
    }

    std::size_t links() const {
        std::size_t bits = 0;
        for (const Side side : kLevelSides)
            bits |= on(side).isCube() || on(side).fit == Fit::Links ? 1U << static_cast<int>(side) : 0;
        return bits;
    }

    /// In a stack of doors, every second one is an upper half.
    bool isUpperHalf(int depthLeft = 7) const {
        return depthLeft > 0 && on(Side::ZMinus).fit == Fit::Pair && !of(Side::ZMinus).isUpperHalf(depthLeft - 1);
    }

    Side throughWall() const {
        const auto closed = [&](Side side) {
            return (on(side).body != Body::Open) + (on(opposite(side)).body != Body::Open);
        };
        return closed(Side::YPlus) > closed(Side::XPlus) ? Side::XPlus : Side::YPlus;
    }

private:
    BlockReader& reader_;
    const std::vector<Shape>& shapes_;
    Int3 position_;
};

Side facingOf(Fit fit, const Neighbours& around) {
    const bool stands = around.on(Side::ZMinus).body < Body::Liquid;
    switch (fit) {
    case Fit::Front: return around.awayFromWall().value_or(Side::YMinus);
    case Fit::Back: return opposite(around.awayFromWall().value_or(Side::YMinus));
    case Fit::Torch: return stands ? Side::ZPlus : around.awayFromWall().value_or(Side::ZPlus);
    default: return !stands && around.on(Side::ZPlus).body < Body::Liquid ? Side::ZMinus : Side::ZPlus;
    }
}

} // namespace

std::vector<Placement> fittingsOf(Fit fit) {
    std::vector<Placement> fittings;
    if (fit == Fit::None) {
        fittings.emplace_back();
    } else if (fit == Fit::Links) {
        for (u8 links = 0; links < kLinkingCount; ++links)
            fittings.push_back({.links = links});
    } else if (fit == Fit::Pair) {
        for (const bool isUpper : {false, true})
            for (const Side side : {Side::XPlus, Side::YPlus})
                fittings.push_back({.facing = side, .isUpper = isUpper});
    } else {
        for (std::size_t side = 0; side < kSideCount; ++side)
            fittings.push_back({.facing = static_cast<Side>(side)});
    }
    return fittings;
}

std::size_t chooseFitting(BlockReader& reader, const std::vector<Shape>& shapes, Int3 position) {
    const Neighbours around(reader, shapes, position);
    const Fit fit = shapes[reader.at(position)].fit;
    if (fit == Fit::Links)
        return around.links();
    if (fit != Fit::Pair)
        return static_cast<std::size_t>(facingOf(fit, around));
    return around.isUpperHalf() ? 2 + axisOf(around.of(Side::ZMinus).throughWall()) : axisOf(around.throughWall());
}

} // namespace woglac::games
