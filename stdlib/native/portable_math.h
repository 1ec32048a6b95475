#pragma once

/// Elementary functions made of IEEE operations alone, so that no C library or CPU shapes a world. Each works in
/// double and rounds once, and follows C's special cases.
namespace woglac::native {

float portableSin(float x);
float portableCos(float x);
float portableAtan2(float y, float x);
/// Exponents 1, 2 and 0.5 give exactly `x`, `x * x` and `sqrt(x)`.
float portablePow(float x, float y);

} // namespace woglac::native
