#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

/// Lifts a function of Floats to vectors. A Float among vectors stands for each component.
template <class... Args>
Meaning byComponent(Type result, F32 (*function)(Args...)) {
    return [=](Call& call) {
        return Value::build(componentCount(result), [&](int component) {
            return [&]<int... kArg>(std::integer_sequence<int, kArg...>) {
                return function(call[kArg][component]...);
            }(std::make_integer_sequence<int, sizeof...(Args)>());
        });
    };
}

Signature componentwiseSignature(Type result, std::vector<Parameter> parameters) {
    Signature signature = pointwise(result, std::move(parameters));
    signature.isComponentwise = true;
    return signature;
}

template <class... Args>
void componentwise(Library& library, std::string name, std::array<const char*, sizeof...(Args)> names,
                   std::string description, F32 (*function)(Args...)) {
    library.function(std::move(name), std::move(description));
    for (Type type : kNumberTypes) {
        std::vector<Parameter> parameters;
        parameters.reserve(names.size());
        for (const char* parameter : names)
            parameters.push_back({type, parameter});
        library.overload(componentwiseSignature(type, std::move(parameters)), byComponent(type, function));
    }
}

/// A componentwise function that also takes a Float on either side of a vector.
void binary(Library& library, std::string name, std::string description, F32 (*function)(F32, F32)) {
    componentwise(library, std::move(name), {"a", "b"}, std::move(description), function);
    for (Type type : kVectorTypes) {
        library.overload(componentwiseSignature(type, {{type, "a"}, {Type::Float, "b"}}), byComponent(type, function));
        library.overload(componentwiseSignature(type, {{Type::Float, "a"}, {type, "b"}}), byComponent(type, function));
    }
}

F32 mod(F32 a, F32 b) {
    const F32 general = ir::lanewise(RoutineId::remainder, {a, b});
    const float divisor = std::abs(b.known().value_or(0));
    const int spareBits = std::countr_zero(asBits(divisor) | 0x800000);
    if (a.isConstant() || spareBits < 8 || !(divisor >= 1e-20f && divisor <= 1e20f))
        return general;
    // While the quotient fits in the divisor's unused low bits, its product with the divisor is exact, and so is the
    // difference. A quotient that rounded up to a whole number leaves a negative rest, which one divisor mends exactly.
    const F32 rest = abs(a) - trunc(abs(a) / divisor) * divisor;
    const F32 magnitude = ir::select(rest < 0.0f, rest + divisor, rest);
    const F32 quick = fromBits(bitsOf(magnitude) | (bitsOf(a) & 0x80000000));
    return assumeEqual(ir::select(abs(a) < std::ldexp(divisor, spareBits), quick, general), general);
}

F32 floorMod(F32 a, F32 b) {
    const F32 rest = mod(a, b);
    const Mask hasWrongSign = (rest < 0.0f && b > 0.0f) || (rest > 0.0f && b < 0.0f);
    return rest + ir::select(hasWrongSign, b, F32(0.0f));
}

F32 round(F32 v) {
    const F32 whole = trunc(v), rest = v - whole;
    return ir::select(rest >= 0.5f, whole + 1.0f, ir::select(rest <= -0.5f, whole - 1.0f, whole));
}

F32 clamp(F32 v, F32 lo, F32 hi) { return max(min(v, hi), lo); }

void defineSmooth(Library& library, std::string name, std::string description, F32 (*function)(F32, F32, F32)) {
    library.function(std::move(name), std::move(description))
        .overload(pointwise(Type::Float, {{Type::Float, "a"}, {Type::Float, "b"}, {Type::Float, "radius"}}),
                  byComponent(Type::Float, function));
}

F32 blendShare(F32 lead, F32 radius) { return max(0.0f, min(0.5f + 0.5f * lead / radius, 1.0f)); }

/// States that a smooth minimum or maximum lies from `below` under the sharp one to `above` over it. For any share h
/// it is a mean of `a` and `b`, moved by radius · h · (1 - h); and the right h gives the extreme, so that an error in h
/// is squared. The margin is several times what rounding can add.
F32 assumeNear(F32 smooth, F32 sharp, F32 below, F32 above, F32 a, F32 b, F32 radius) {
    const F32 margin = ir::select(radius > 0.0f, (abs(a) + abs(b) + radius) * 2e-6f + 1e-30f, F32(INFINITY));
    return assumeRange(smooth, sharp - below - margin, sharp + above + margin);
}

} // namespace

void defineArithmetic(Library& library) {
    library.section("Arithmetic");
    binary(library, "add", "The sum, also written `a + b`.", [](F32 a, F32 b) { return a + b; });
    binary(library, "sub", "The difference, also written `a - b`.", [](F32 a, F32 b) { return a - b; });
    binary(library, "mult", "The product, component by component, also written `a * b`.",
           [](F32 a, F32 b) { return a * b; });
    binary(library, "div", "The quotient, also written `a / b`.", [](F32 a, F32 b) { return a / b; });
    binary(library, "mod", "The exact remainder of `a / b`, with the sign of `a`: `mod(-1, 16)` is -1.", mod);
    binary(library, "floorMod",
           "The remainder with the sign of `b`, so that a pattern repeats across zero: `floorMod(-1, 16)` is 15.",
           floorMod);

    componentwise(library, "inverse", {"v"}, "The negative, also written `-v`.", +[](F32 v) { return -v; });
    componentwise(library, "abs", {"v"}, "The value without its sign.", ir::abs);
    componentwise(library, "floor", {"v"}, "Rounds down to a whole number.", ir::floor);
    componentwise(library, "ceil", {"v"}, "Rounds up to a whole number.", ir::ceil);
    componentwise(library, "round", {"v"}, "Rounds to the nearest whole number, and halves away from zero.", round);
    componentwise(
        library, "fract", {"v"}, "What follows the point, with the sign of `v`: `fract(-1.25)` is -0.25.",
        +[](F32 v) { return v - trunc(v); });
    componentwise(
        library, "ffract", {"v"}, "How far `v` lies above `floor(v)`: `ffract(-1.25)` is 0.75.",
        +[](F32 v) { return v - floor(v); });
    componentwise(library, "sqrt", {"v"}, "The square root; NaN below 0.", ir::sqrt);

    componentwise(
        library, "min", {"a", "b"}, "The smaller value; `a` if either is NaN.",
        +[](F32 a, F32 b) { return min(a, b); });
    componentwise(
        library, "max", {"a", "b"}, "The larger value; `a` if either is NaN.", +[](F32 a, F32 b) { return max(a, b); });
    componentwise(library, "clamp", {"v", "lo", "hi"}, "Keeps `v` from `lo` to `hi`. If those cross, `lo` wins.",
                  clamp);
    componentwise(library, "clamp01", {"v"}, "Keeps `v` from 0 to 1.", +[](F32 v) { return clamp(v, 0.0f, 1.0f); });
    componentwise(library, "mix", {"a", "b", "t"},
                  "Blends from `a` to `b` as `t` goes from 0 to 1, and carries on beyond: `a * (1 - t) + b * t`.",
                  lerp);
    for (Type type : kVectorTypes)
        library.overload(componentwiseSignature(type, {{type, "a"}, {type, "b"}, {Type::Float, "t"}}),
                         byComponent(type, lerp));

    defineSmooth(library, "smoothMin", "Like `min`, but rounds the crease where `a` and `b` lie within `radius`.",
                 [](F32 a, F32 b, F32 radius) {
                     const F32 h = blendShare(a - b, radius);
                     return assumeNear(lerp(a - radius * h, b, h), min(a, b), radius / 4.0f, 0.0f, a, b, radius);
                 });
    defineSmooth(library, "smoothMax", "Like `max`, but rounds the crease where `a` and `b` lie within `radius`.",
                 [](F32 a, F32 b, F32 radius) {
                     const F32 h = blendShare(b - a, radius);
                     return assumeNear(lerp(a + radius * h, b, h), max(a, b), 0.0f, radius / 4.0f, a, b, radius);
                 });
}

} // namespace woglac::stdlib
