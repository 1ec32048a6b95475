#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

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
    unary(library, "sin", "The sine of an angle in radians.", [](F32 x) { return ir::lanewise(RoutineId::sin, {x}); });
    unary(library, "cos", "The cosine of an angle in radians.",
          [](F32 x) { return ir::lanewise(RoutineId::cos, {x}); });
    library.function("atan2", "The angle from the x axis to the point (`x`, `y`), in radians from -π to π.")
        .overload(pointwise(Type::Float, {{Type::Float, "y"}, {Type::Float, "x"}}),
                  [](Call& call) { return ir::lanewise(RoutineId::atan2, {call[0].number(), call[1].number()}); });
}

} // namespace woglac::stdlib
