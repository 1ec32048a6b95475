#include "stdlib/families.h"

#include <numbers>

namespace woglac::stdlib {
namespace {

/// The sine of `x` plus some quarter turns, in floats while the angle is small enough to reduce in them.
F32 sine(F32 x, u32 extraQuarters, RoutineId far) {
    constexpr float kRounder = 0x1.8p23f, kNear = 8192;
    // π/2 in pieces of at most 11 bits, whose products with a 13-bit quotient are exact, and what those leave.
    constexpr std::array kQuarterTurn{0x1.92p0f, 0x1.fb4p-12f, 0x1.444p-24f, 0x1.68c234p-39f};

    const F32 shifted = x * static_cast<float>(2 / std::numbers::pi) + kRounder;
    F32 rest = x;
    for (float piece : kQuarterTurn)
        rest = rest - (shifted - kRounder) * piece;

    // Taylor series, good to a tenth of an ulp within an eighth of a turn. Adding 0 keeps the sine of -0 negative.
    const F32 s = rest * rest;
    const F32 odd =
        rest + rest * (s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880)))) + 0.0f);
    const F32 even =
        1.0f + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320 + s * (-1.0f / 3628800)))));

    const I32 quadrant = bitsOf(shifted) + extraQuarters;
    const F32 near = fromBits(bitsOf(ir::select((quadrant & 1) == 0, odd, even)) ^ ((quadrant & 2) << 30));
    // `even` is 1 plus something that is not positive, `odd` stays below 0.8, and the far form rounds a true sine.
    return assumeRange(ir::select(abs(x) < kNear, near, ir::lanewise(far, {x})), -1.0f, 1.0f, x);
}

void unary(Library& library, std::string name, std::string description, F32 (*function)(F32)) {
    library.function(std::move(name), std::move(description))
        .overload(pointwise(Type::Float, {{Type::Float, "x"}}), [=](Call& call) { return function(call[0].number()); });
}

} // namespace

F32 pow(F32 base, F32 exponent) {
    const std::optional<float> known = exponent.known();
    if (known == 1.0f)
        return base;
    if (known == 2.0f)
        return base * base;
    if (known == 0.5f)
        return ir::select(base == -INFINITY, F32(INFINITY), abs(sqrt(base)));
    return ir::lanewise(known == 3.0f || known == 4.0f ? RoutineId::cubeOrFourth : RoutineId::pow, {base, exponent});
}

void defineElementary(Library& library) {
    library.section("Powers and angles");
    library
        .function("pow", "`base` to the power of `exponent`. Exponents 1, 2 and 0.5 give exactly `base`, "
                         "`base * base` and `sqrt(base)`, and are far cheaper than others when they are constant.")
        .overload(pointwise(Type::Float, {{Type::Float, "base"}, {Type::Float, "exponent"}}),
                  [](Call& call) { return pow(call[0].number(), call[1].number()); });
    unary(library, "exp", "Euler's number to the power of `x`.",
          [](F32 x) { return ir::lanewise(RoutineId::exp, {x}); });
    unary(library, "log", "The natural logarithm; NaN below 0.",
          [](F32 x) { return ir::lanewise(RoutineId::log, {x}); });
    unary(library, "sin", "The sine of an angle in radians.", [](F32 x) { return sine(x, 0, RoutineId::farSin); });
    unary(library, "cos", "The cosine of an angle in radians.", [](F32 x) { return sine(x, 1, RoutineId::farCos); });
    library.function("atan2", "The angle from the x axis to the point (`x`, `y`), in radians from -π to π.")
        .overload(pointwise(Type::Float, {{Type::Float, "y"}, {Type::Float, "x"}}),
                  [](Call& call) { return ir::lanewise(RoutineId::atan2, {call[0].number(), call[1].number()}); });
}

} // namespace woglac::stdlib
