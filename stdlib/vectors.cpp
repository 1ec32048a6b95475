#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

template <class Part>
F32 sum(int size, Part part) {
    F32 total = part(0);
    for (int i = 1; i < size; ++i)
        total = total + part(i);
    return total;
}

F32 dot(const Value& a, const Value& b) {
    return sum(a.size, [&](int i) { return a[i] * b[i]; });
}

Value cross(const Value& a, const Value& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

F32 manhattanLength(const Value& v) {
    return sum(v.size, [&](int i) { return abs(v[i]); });
}

Value normalize(const Value& v) {
    const F32 size = length(v), factor = 1.0f / size;
    return Value::build(v.size, [&](int i) { return ir::select(size == 0.0f, F32(0.0f), v[i] * factor); });
}

/// Adds a function with one overload for Float2 and one for Float3.
void measure(Library& library, std::string name, const std::vector<const char*>& names, std::string description,
             const Meaning& meaning) {
    library.function(std::move(name), std::move(description));
    for (Type type : kVectorTypes) {
        std::vector<Parameter> parameters;
        parameters.reserve(names.size());
        for (const char* parameter : names)
            parameters.push_back({type, parameter});
        library.overload(pointwise(Type::Float, std::move(parameters)), meaning);
    }
}

void defineParts(Library& library) {
    const Parameter x{Type::Float, "x"}, y{Type::Float, "y"}, z{Type::Float, "z"}, all{Type::Float, "all"};
    library.function("float2", "Makes a vector of two components, or of one value twice.")
        .overload(pointwise(Type::Float2, {x, y}), [](Call& call) { return Value(call[0][0], call[1][0]); })
        .overload(pointwise(Type::Float2, {all}), [](Call& call) { return Value(call[0][0], call[0][0]); });
    library.function("float3", "Makes a vector of three components, of a Float2 and `z`, or of one value three times.")
        .overload(pointwise(Type::Float3, {x, y, z}),
                  [](Call& call) { return Value(call[0][0], call[1][0], call[2][0]); })
        .overload(pointwise(Type::Float3, {{Type::Float2, "xy"}, z}),
                  [](Call& call) { return Value(call[0][0], call[0][1], call[1][0]); })
        .overload(pointwise(Type::Float3, {all}), [](Call& call) { return Value(call[0][0], call[0][0], call[0][0]); });

    measure(library, "x", {"v"}, "The first component.", [](Call& call) { return call[0][0]; });
    measure(library, "y", {"v"}, "The second component.", [](Call& call) { return call[0][1]; });
    library.function("z", "The third component, which points up in a position.")
        .overload(pointwise(Type::Float, {{Type::Float3, "v"}}), [](Call& call) { return call[0][2]; });
    library.function("xy", "The first two components.")
        .overload(pointwise(Type::Float2, {{Type::Float3, "v"}}),
                  [](Call& call) { return Value(call[0][0], call[0][1]); });
}

} // namespace

Value operator-(const Value& a, const Value& b) {
    return Value::build(a.size, [&](int i) { return a[i] - b[i]; });
}

F32 length(const Value& v) { return sqrt(dot(v, v)); }

F32 lengthExp(const Value& v, F32 exponent) {
    // A sum of squares is never negative, so the special cases of pow cannot arise.
    if (exponent.known() == 2.0f)
        return length(v);
    return pow(sum(v.size, [&](int i) { return pow(abs(v[i]), exponent); }), 1.0f / exponent);
}

void defineVectors(Library& library) {
    library.section("Vectors");
    defineParts(library);

    measure(library, "length", {"v"}, "The straight-line length.", [](Call& call) { return length(call[0]); });
    measure(library, "distance", {"a", "b"}, "The straight-line distance between two points.",
            [](Call& call) { return length(call[0] - call[1]); });
    measure(library, "manhattanLength", {"v"}, "The sum of the components' absolute values.",
            [](Call& call) { return manhattanLength(call[0]); });
    measure(library, "manhattanDistance", {"a", "b"}, "The distance between two points, going along the axes.",
            [](Call& call) { return manhattanLength(call[0] - call[1]); });
    measure(library, "dot", {"a", "b"}, "The dot product: the sum of the components' products.",
            [](Call& call) { return dot(call[0], call[1]); });

    library.function("cross", "The cross product, which is perpendicular to both vectors.")
        .overload(pointwise(Type::Float3, {{Type::Float3, "a"}, {Type::Float3, "b"}}),
                  [](Call& call) { return cross(call[0], call[1]); });

    library.function("lengthExp", "The length in the metric of that `exponent`: 1 is Manhattan, 2 is straight-line, "
                                  "and higher ones approach the largest component.");
    for (Type type : kVectorTypes)
        library.overload(pointwise(Type::Float, {{type, "v"}, {Type::Float, "exponent"}}),
                         [](Call& call) { return lengthExp(call[0], call[1].number()); });

    library.function("normalize", "The vector scaled to length 1, or zero if it has no length.");
    for (Type type : kVectorTypes)
        library.overload(pointwise(type, {{type, "v"}}), [](Call& call) { return normalize(call[0]); });

    library.function("distanceToLine", "The distance from `point` to the endless line through `a` and `b`.")
        .overload(pointwise(Type::Float, {{Type::Float3, "point"}, {Type::Float3, "a"}, {Type::Float3, "b"}}),
                  [](Call& call) {
                      const Value along = call[2] - call[1];
                      return length(cross(along, call[1] - call[0])) / length(along);
                  });
}

} // namespace woglac::stdlib
