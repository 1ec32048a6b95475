#pragma once

#include "runtime/world/sampling.h"

namespace woglac::games {

/// A number for each block of a box, with x fastest and z slowest.
struct Volume {
    Volume(const Box& bounds, u16 filling)
        : box(bounds), width(sideOf(box, 0)), layer(width * sideOf(box, 1)), cells(layer * sideOf(box, 2), filling) {}

    std::size_t indexOf(Int3 position) const {
        const Int3 offset = position - box.low;
        return offset[0] + offset[1] * width + offset[2] * layer;
    }
    u16 at(Int3 position) const { return cells[indexOf(position)]; }
    u16* from(Int3 position) { return &cells[indexOf(position)]; }

    Box box;
    std::size_t width, layer; ///< The steps along y and z.
    std::vector<u16> cells;
};

} // namespace woglac::games
