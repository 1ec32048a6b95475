#pragma once

#include "tools/games/block_reader.h"
#include "tools/games/placement.h"

/// Games store what a door, a ladder or a fence takes from its neighbours, where a program seldom says it.
namespace woglac::games {

/// What fitting needs to know of the block with some ID.
struct Shape {
    Body body = Body::Open;
    Fit fit = Fit::None;

    bool isCube() const { return body == Body::Cube || body == Body::Ground; }
};

/// The ways in which a block may be placed.
std::vector<Placement> fittingsOf(Fit fit);

/// Which of those suits the block at a position. `shapes` are by ID.
std::size_t chooseFitting(BlockReader& reader, const std::vector<Shape>& shapes, Int3 position);

} // namespace woglac::games
