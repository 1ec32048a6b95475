#pragma once

namespace woglac::native {

/// No simplex noise of a finite position is further from 0 than these.
///
/// In 3D the offsets to the four corners follow from the position's three fractions alone, however far out it lies.
/// Each corner adds at most its falloff times the sum of its offset's two largest components, and that total peaks at
/// 1.0, which the tests confirm on a grid fine enough for its slope. In 2D rounding can put a far position outside its
/// triangle, so the bound is three times the most that any one corner can add.
constexpr float kSimplex2DBound = 2.8f;
constexpr float kSimplex3DBound = 1.05f;
/// Up to here, even the squares of the offsets that rounding leaves stay finite.
constexpr float kFarthestSimplexCell = 2.2e15f;

/// How far 3D simplex noise can stray from its tangent plane.
///
/// The sum over *all* lattice points is smooth, and its second derivative in any direction is at most
/// `kSimplexCurvature`, whatever the gradients. So within a distance r it stays within `kSimplexCurvature` r² / 2 of
/// its tangent. The noise sums four corners only, and so has small jumps: what it leaves out is at most
/// `kSimplexOmittedValue`, both in the middle and at the other point, with a slope of at most `kSimplexOmittedSlope`.
/// The tests confirm all three on a grid.
///
/// Rounding moves each of the two points by under 2^-21 of the sum of its coordinates' sizes, and the slope is
/// under 10. So `kSimplexRoundingError` times that sum plus 1 covers it twice over, and the roundings of the sums too.
constexpr float kSimplexCurvature = 47;
constexpr float kSimplexOmittedValue = 0.007f, kSimplexOmittedSlope = 0.4f;
constexpr float kSimplexRoundingError = 2e-5f;

} // namespace woglac::native
