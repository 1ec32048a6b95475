#pragma once

#include "compiler/support/bricks.h"
#include "stdlib/native/lattice.h"

namespace woglac::native {

/// The unit vector (sin, cos) that `perlin2D` puts at a corner whose hash has these low 16 bits.
std::array<float, 2> perlinGradient(u16 hash);

/// No Perlin noise is further from 0 than these, as long as a cell is under 2^28 chunks wide.
///
/// The noise is a mean of the corners' values g·d, with weights that sum to 1. In 2D, |g·d| <= |d|, and the mean of
/// |d|² is at most 1/4 along each axis, so the noise is at most √½. In 3D, |g·d| is at most the sum of the two largest
/// components of |d|, and the mean of those peaks at 1.0364, which the tests confirm on a grid fine enough for the
/// noise's slope. Rounding adds under 1e-5.
constexpr float kPerlin2DBound = 0.71f;
constexpr float kPerlin3DBound = 1.06f;
constexpr i32 kWidestBoundedPerlinScale = (1 << 28) - 1;

/// Bounds of 3D Perlin noise in each of a chunk's bricks that was wanted.
struct PerlinBounds {
    std::array<float, kBricks> lowest, highest;
};

} // namespace woglac::native
