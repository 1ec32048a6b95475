#pragma once

#include "compiler/support/types.h"

/// Elementary functions made of IEEE operations alone, so that no C library or CPU shapes a world. Each works in
/// double and rounds once, and follows C's special cases. The array forms take and give the bits of floats.
namespace woglac::stdlib::portable {

float sin(float x);
float cos(float x);
float atan2(float y, float x);
/// Exponents 1, 2 and 0.5 give exactly `x`, `x * x` and `sqrt(x)`.
float pow(float x, float y);

void powEach(const u32* x, const u32* y, u32* out, u32 count);
/// `powEach` for exponents that are 3 or 4.
void cubeOrFourthEach(const u32* x, const u32* y, u32* out, u32 count);
/// C's `fmod`, which is exact.
void remainderEach(const u32* x, const u32* y, u32* out, u32 count);
void expEach(const u32* x, const u32* unused, u32* out, u32 count);
void logEach(const u32* x, const u32* unused, u32* out, u32 count);

} // namespace woglac::stdlib::portable
