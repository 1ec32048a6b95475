#pragma once

#include "tools/games/block_reader.h"
#include "tools/games/fitting.h"
#include "tools/games/game.h"
#include "tools/games/volume.h"

namespace woglac::games {

/// Turns a world's blocks into a game's states, which it numbers. Any number of threads may use it at once.
class Translation {
public:
    /// The number of the game's air.
    static constexpr u16 kEmpty = 0;

    /// There is a UID and a choice for each ID. Throws a `std::runtime_error` if they have over 65,536 states.
    Translation(const Game& game, const std::vector<std::string>& uids, const std::vector<Choice>& choices);

    /// No two are the same.
    const std::vector<State>& states() const { return states_; }
    Body bodyOf(u16 id) const { return shapes_[id].body; }

    /// The states of a box, with air outside the area. Blocks are fitted to the whole world, and not just the area.
    Volume read(BlockReader& reader, const Box& box, const Box& area) const;

private:
    std::vector<State> states_;
    // By ID.
    std::vector<Shape> shapes_;
    std::vector<u16> unfitted_;
    std::vector<std::vector<u16>> fitted_; ///< For each of its fittings. Empty if they are all the same.
};

} // namespace woglac::games
