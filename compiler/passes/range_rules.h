#pragma once

#include "compiler/ir/builder.h"

/// Interval arithmetic, one rule for each operation. Bounds are kernel IR themselves, so they are compiled with the
/// rest and worked out for each brick at run time; on constants they fold.
///
/// The rules need no allowance for rounding: rounding to nearest is monotonic, so doing an operation on the bounds, in
/// floats, bounds the same operation on anything between them. Only native routines get a margin.
namespace woglac::passes {

using namespace ir;

/// A value lies from `lowest` to `highest`, unless it is NaN. Float bounds may be infinite, are never NaN, and do not
/// tell 0 from -0. For a mask, `lowest` is whether it must hold and `highest` whether it may. Integers are signed.
struct Bounds {
    Term lowest, highest;
    Mask mayBeNan = false;

    Mask must() const { return Mask(lowest); }
    Mask may() const { return Mask(highest); }
    Mask isDecided() const { return must() || !may(); }

    /// Those of any value of the kind.
    static Bounds widest(Kind kind);
};

/// Bounds for some part of the world, within constant ones for all of it. Those spare the rules their tests for
/// infinities, zeros and signs that never come.
struct Range : Bounds {
    Bounds everywhere;
};

/// Bounds of an arithmetic operation or a routine. Nothing if all that can be said is `Bounds::widest`.
/// `isSquare` tells that both operands are one value.
std::optional<Bounds> applyRangeRule(const Operation& operation, std::span<const Range> operands, bool isSquare);

/// What both say of a float. `second` may hold NaN as a bound, which then says nothing.
Bounds intersection(const Bounds& first, const Bounds& second);

/// The rules for `assumeRange` and `assumeMean`.
Bounds assumedRange(const Bounds& value, const Range& lowest, const Range& highest);
Bounds assumedMean(const Bounds& value, std::span<const std::pair<Mask, Range>> parts);

} // namespace woglac::passes
