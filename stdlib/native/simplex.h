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

} // namespace woglac::native
