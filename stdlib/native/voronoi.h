#pragma once

#include "stdlib/native/lattice.h"

namespace woglac::native {

constexpr u32 kSiteCount = 25;

/// The sites that can matter to one chunk column, in the language's order.
struct VoronoiSites {
    std::array<LatticeAxis, 2> axes;
    u32 count;
    std::array<std::array<float, kSiteCount>, 2> positions;
    std::array<std::array<u32, kSiteCount>, 2> colourPositions;
};

} // namespace woglac::native
