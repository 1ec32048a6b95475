#include "stdlib/native/voronoi.h"

#include "compiler/support/floats.h"
#include "compiler/support/hash.h"
#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"

#include <algorithm>

namespace woglac::native {
namespace {

/// Drops each site that, all over the column, is further away than two others are at their furthest. Distances are
/// compared before the root, with a margin far above rounding; the exponents allowed neither overflow nor underflow.
void keepContenders(VoronoiSites& sites, float exponent) {
    if (!(exponent >= 0.5f && exponent <= 8) || !(sites.axes[0].step <= 1))
        return;
    std::array<float, kSiteCount> least{}, most{};
    for (u32 site = 0; site < kSiteCount; ++site) {
        for (int axis = 0; axis < 2; ++axis) {
            const float first = sites.axes[axis].at(0) - sites.positions[axis][site];
            const float last = sites.axes[axis].at(kChunkSide - 1) - sites.positions[axis][site];
            least[site] += portablePow(std::max({first, -last, 0.0f}), exponent);
            most[site] += portablePow(std::max(-first, last), exponent);
        }
    }
    std::ranges::partial_sort(most, most.begin() + 2);
    const float reach = most[1] * 1.001f + 1e-6f;
    sites.count = 0;
    for (u32 site = 0; site < kSiteCount; ++site) {
        if (least[site] > reach)
            continue;
        for (int axis = 0; axis < 2; ++axis) {
            sites.positions[axis][sites.count] = sites.positions[axis][site];
            sites.colourPositions[axis][sites.count] = sites.colourPositions[axis][site];
        }
        ++sites.count;
    }
    // The table of colours has a fixed size. Its spare entries repeat a position that is read anyway.
    for (auto& positions : sites.colourPositions)
        std::fill(positions.begin() + sites.count, positions.end(), positions[0]);
}

/// Takes the hashed seed, the scale, the origin, and the exponent, or NaN to keep all sites.
VoronoiSites findSites(const u32* args) {
    const u32 scale = args[1];
    VoronoiSites sites{{LatticeAxis(args[2], scale), LatticeAxis(args[3], scale)}, kSiteCount};
    for (u32 site = 0; site < kSiteCount; ++site) {
        const std::array steps{static_cast<i32>(site % 5) - 2, static_cast<i32>(site / 5) - 2};
        const std::array cell{sites.axes[0].cell + steps[0], sites.axes[1].cell + steps[1]};
        const u32 random = hash::of(args[0], cell[0], cell[1]);
        for (int axis = 0; axis < 2; ++axis) {
            sites.positions[axis][site] = static_cast<float>(steps[axis]) + hash::unit(random >> (16 * axis));
            sites.colourPositions[axis][site] = 16 * (cell[axis] * scale + kLatticeBias);
        }
    }
    keepContenders(sites, asFloat(args[4]));
    return sites;
}

} // namespace

Prepare* find::voronoiSites() {
    return [](const u32* args, void* out) { new (out) VoronoiSites(findSites(args)); };
}

} // namespace woglac::native
