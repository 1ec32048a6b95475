#pragma once

#include "compiler/support/geometry.h"
#include "tools/games/catalogue.h"

namespace woglac::games {

/// The sides that a block can link to, and the compass's names for them. North is y+.
inline constexpr std::array kLevelSides{Side::XMinus, Side::XPlus, Side::YMinus, Side::YPlus};
inline constexpr std::array<std::string_view, 6> kCompassNames{"west", "east", "south", "north", "down", "up"};

/// How a block is placed, in terms that are no game's own. Sides and axes are Woglac's.
struct Placement {
    /// A stair's high side, a chest's front, and the side of a ladder or a torch that is away from its wall.
    std::optional<Side> facing;
    std::optional<int> axis;
    /// The upper half of a door, a slab at the top, or stairs upside down.
    std::optional<bool> isUpper;
    /// A bit for each of `kLevelSides`.
    u8 links = 0;
    /// All other states.
    Properties others;

    /// From the states of a UID, or from an ending such as `.east`.
    static Placement of(std::string_view uid);

    /// With what this leaves open taken from `fitting`.
    Placement completedBy(const Placement& fitting) const;

    /// The names of the parts that are set.
    std::vector<std::string> parts() const;
};

} // namespace woglac::games
