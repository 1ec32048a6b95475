#pragma once

#include "stdlib/call.h"

/// What the files of the library share. Each family of built-ins has a file and a section of the function list.
namespace woglac::stdlib {

using ir::DimRule;
using ir::Parameter;
using ir::Role;
using ir::Signature;

void defineArithmetic(Library& library);
void defineElementary(Library& library);
void defineVectors(Library& library);
void defineLogic(Library& library);
void defineSampling(Library& library);
void defineSearches(Library& library);
void defineRandom(Library& library);
void defineLatticeNoise(Library& library);
void defineSimplex(Library& library);
void defineVoronoi(Library& library);
void defineCurves(Library& library);
void definePictures(Library& library);
void defineBiomes(Library& library);
void defineStructures(Library& library);

inline constexpr std::array kNumberTypes{Type::Float, Type::Float2, Type::Float3};
inline constexpr std::array kVectorTypes{Type::Float2, Type::Float3};

inline Signature pointwise(Type result, std::vector<Parameter> parameters) {
    return {.result = result, .parameters = std::move(parameters), .isPointwise = true};
}

inline Signature positional(Type result, DimRule dim, std::vector<Parameter> parameters) {
    return {.result = result, .parameters = std::move(parameters), .dim = dim};
}

inline Signature inEdition(u32 edition, Signature signature) {
    signature.onlyInEdition = edition;
    return signature;
}

/// Without `at`, it is the noise at the call's own place.
using NoiseMeaning = std::function<Value(Call&, const std::optional<Value>& at)>;
/// Adds a noise's short form, and the one that takes a position.
void overloadNoise(Library& library, int axes, std::vector<Parameter> parameters, const NoiseMeaning& meaning);
/// How its description ends.
std::string noteOnAt(int axes);

template <i32 kLowest, i32 kHighest>
ir::Demand wholeBetween() {
    return {"whole number from " + std::to_string(kLowest) + " to " + std::to_string(kHighest), [](float value) {
                return static_cast<double>(value) >= kLowest && static_cast<double>(value) <= kHighest &&
                       value == std::floor(value);
            }};
}

inline Parameter constantParameter(std::string name, ir::Demand demand) {
    return {Type::Float, std::move(name), Role::Constant, std::nullopt, std::move(demand)};
}

inline ir::StatedValues wholeNumbers(float lowest, float highest, std::string_view otherwise) {
    return {.lowest = lowest, .highest = highest, .isWhole = true, .otherwise = otherwise};
}

inline Parameter scaleParameter() {
    return {Type::Float, "scale", Role::Scale,
            wholeNumbers(1, 0x1p28f - 16,
                         "this noise drops the fraction, and needs its cells under 2^32 blocks wide; "
                         "simplex noise takes any scale")};
}
inline Parameter seedParameter() {
    return {Type::Float, "seed", Role::Once,
            wholeNumbers(-0x1.fffffep62f, 0x1.fffffep62f, "a seed loses its fraction, and acts as 0 past 64 bits")};
}
inline Parameter blocksParameter(Type type, std::string name) {
    return {
        type, std::move(name), Role::Plain,
        wholeNumbers(-0x1p31f, 0x1.fffffep30f, "samples are taken a whole number of blocks away, rounded towards 0")};
}

/// Not a + (b - a) * t: that rounds differently and would move blocks in existing worlds.
inline F32 lerp(F32 a, F32 b, F32 t) { return a * (1.0f - t) + b * t; }

F32 pow(F32 base, F32 exponent);
Value operator-(const Value& a, const Value& b);
F32 length(const Value& v);

/// The 32 bits that a seed argument stands for.
I32 seedBits(const Value& seed);
/// The low half of a hash as a number from 0 to 1.
F32 unit(I32 hash);

Value toFloats(const ir::Position& position, int axes = 3);
/// Truncates each component. A Float2 gets z = 0.
ir::Position toPosition(const Value& v);
/// The same, rounding down.
ir::Position blockAt(const Value& v);
/// A position in blocks, counted in cells of `scale` chunks.
Value inCells(const Value& position, F32 scale);

} // namespace woglac::stdlib
