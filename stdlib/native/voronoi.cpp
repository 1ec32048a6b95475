#include "stdlib/native/voronoi.h"

#include "compiler/support/floats.h"
#include "compiler/support/hash.h"
#include "stdlib/native/routines.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace woglac::native {
namespace {

/// Raises values to a power in place. Their number is a multiple of 16.
void raise(std::span<u32> values, float exponent) {
    if (exponent == 1)
        return;
    if (exponent == 2) {
        for (u32& value : values)
            value = asBits(asFloat(value) * asFloat(value));
        return;
    }
    std::array<u32, kPatchCells> bases, exponents;
    exponents.fill(asBits(exponent));
    for (std::size_t first = 0; first < values.size(); first += kPatchCells) {
        std::copy_n(&values[first], kPatchCells, bases.begin());
        const Lanes lanes{{bases.data(), exponents.data()}, {&values[first]}};
        find::pow()(&lanes, kPatchCells);
    }
}

/// Drops each site that, all over the column, is further away than two others are at their furthest. Distances are
/// compared before the root, with a margin far above rounding.
void keepContenders(VoronoiSites& sites, float exponent) {
    if (!isTameExponent(exponent) || !(sites.axes[0].step <= 1))
        return;
    // For each site, the nearest and the furthest offset along x, and then along y.
    std::array<u32, (4 * kSiteCount + 15) / 16 * 16> terms{};
    for (u32 site = 0; site < kSiteCount; ++site) {
        for (u32 axis = 0; axis < 2; ++axis) {
            const float first = sites.axes[axis].at(0) - sites.positions[axis][site];
            const float last = sites.axes[axis].at(kChunkSide - 1) - sites.positions[axis][site];
            terms[4 * site + 2 * axis] = asBits(std::max(0.0f, std::max(first, -last)));
            terms[4 * site + 2 * axis + 1] = asBits(std::max(-first, last));
        }
    }
    raise(terms, exponent);
    std::array<float, kSiteCount> least, most;
    for (u32 site = 0; site < kSiteCount; ++site) {
        least[site] = asFloat(terms[4 * site]) + asFloat(terms[4 * site + 2]);
        most[site] = asFloat(terms[4 * site + 1]) + asFloat(terms[4 * site + 3]);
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

void tabulateTerms(VoronoiSites& sites, float exponent) {
    for (u32 axis = 0; axis < 2; ++axis) {
        for (u32 site = 0; site < sites.count; ++site) {
            for (i32 local = 0; local < kChunkSide; ++local)
                sites.terms[axis][site][local] =
                    asBits(std::abs(sites.axes[axis].at(local) - sites.positions[axis][site]));
            raise(sites.terms[axis][site], exponent);
        }
    }
}

/// Takes the hashed seed, the scale and the origin; the exponent, or NaN to keep all sites; and the exponent again, or
/// NaN if no terms are wanted.
void findSites(const u32* args, void* out) {
    const u32 scale = args[1];
    VoronoiSites& sites = *new (out) VoronoiSites;
    sites.axes = {LatticeAxis(args[2], scale), LatticeAxis(args[3], scale)};
    sites.count = kSiteCount;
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
    if (!std::isnan(asFloat(args[5])))
        tabulateTerms(sites, asFloat(args[5]));
}

} // namespace

Prepare* find::voronoiSites() { return findSites; }

} // namespace woglac::native
