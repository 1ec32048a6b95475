#pragma once

#include "runtime/engine/tiles.h"

/// Reading a field at positions that differ from lane to lane. See `ir::Op::Gather` and `ir::Op::Survey`.
namespace woglac::engine {

/// A channel of a field, in the frame of the kernel that reads it.
struct Sampled {
    Tiles& tiles;
    ir::FieldId id;
    const ir::Field& field;
    u32 channel;
    const Frame* frame;
};

/// The tiles of one channel within a cube of 4 × 4 × 4 chunks, as far as gathers have needed them. It spares the next
/// gathers all look-ups, and must not outlive the `Columns::Scope` in which they ran.
struct Vicinity {
    static constexpr u32 kNowhere = 64; ///< The slot for lanes that are not wanted.

    explicit Vicinity(Int3 middle) { moveTo(middle); }
    void moveTo(Int3 position);

    Int3 corner;
    std::array<Bricks, kNowhere + 1> filled;
    std::array<const u32*, kNowhere + 1> values;
};

void gather(const Sampled& from, Vicinity& vicinity, const native::Lanes& lanes, u32 count);

/// Every lane gets the bounds of the whole tiles that its vector's boxes meet or, if one of those lanes asks for closer
/// bounds, those of the bricks in its own box. Boxes that meet more than a few tiles get none.
void survey(const Sampled& from, const native::Lanes& lanes, u32 count);

} // namespace woglac::engine
