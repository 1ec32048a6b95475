#pragma once

#include "compiler/support/geometry.h"
#include "stdlib/native/lattice.h"

namespace woglac::native {

enum VoronoiMode : i32 { kEdge = 0, kNearest = 1, kRatio = 2, kBlend = 10, kNearestColour = 11, kBorderBlend = 12 };

constexpr u32 kSiteCount = 25;

/// With these exponents no distance overflows or underflows, and its root never falls as the sum rises: two floats
/// have roots that are 2^-27 apart, and `pow` is good to 2^-40 before it rounds.
constexpr bool isTameExponent(float exponent) { return exponent >= 0.5f && exponent <= 8; }

/// The sites that can matter to one chunk column, in the language's order.
struct VoronoiSites {
    std::array<LatticeAxis, 2> axes;
    u32 count;
    std::array<std::array<float, kSiteCount>, 2> positions;
    std::array<std::array<u32, kSiteCount>, 2> colourPositions;
    /// If asked for: what each axis adds to a site's distance before the root, for each block along it.
    std::array<std::array<std::array<u32, kChunkSide>, kSiteCount>, 2> terms;
};

} // namespace woglac::native
