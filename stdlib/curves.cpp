#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

constexpr std::size_t kMostKnots = 64;

struct Knot {
    float x;
    F32 y;
};

/// The curve from one knot to the next, given the share of that way.
using Segment = std::function<F32(std::size_t first, F32 t)>;

std::vector<Knot> knotsOf(const Call& call) {
    std::vector<Knot> knots;
    for (int arg = 1; arg < call.size(); arg += 2)
        knots.push_back({call[arg].number().known().value(), call[arg + 1].number()});
    return knots;
}

/// Choosing by halves lets a patch skip all but the segments that it lies on, with the splines that those nest.
F32 between(F32 v, std::span<const Knot> knots, std::size_t first, std::size_t last, const Segment& segment) {
    // The clamp changes nothing where the segment is chosen, and keeps its bounds close where it only might be.
    if (last == first + 1)
        return segment(first, max(min((v - knots[first].x) / (knots[last].x - knots[first].x), 1.0f), 0.0f));
    const std::size_t middle = (first + last) / 2;
    return ir::select(v < knots[middle].x, between(v, knots, first, middle, segment),
                      between(v, knots, middle, last, segment));
}

F32 curve(F32 v, std::span<const Knot> knots, const Segment& segment) {
    return ir::select(v <= knots.front().x, knots.front().y,
                      ir::select(v >= knots.back().x, knots.back().y, between(v, knots, 0, knots.size() - 1, segment)));
}

Value spline(Call& call) {
    const std::vector<Knot> knots = knotsOf(call);
    return curve(call[0].number(), knots, [&](std::size_t first, F32 t) {
        // Bounds take the two uses of t in a mix to be unrelated. The same line with one use differs by five roundings
        // at most, none of a number above |a| + |b|.
        const F32 a = knots[first].y, b = knots[first + 1].y;
        const F32 line = a + (b - a) * t, margin = (abs(a) + abs(b)) * 1e-6f + 1e-30f;
        return assumeRange(lerp(a, b, t), line - margin, line + margin);
    });
}

/// The harmonic mean of the slopes on either side is at most twice the lesser one, which keeps a cubic monotone.
F32 slopeAt(std::span<const Knot> knots, std::size_t index) {
    if (index == 0 || index + 1 == knots.size())
        return 0.0f;
    const auto from = [&](std::size_t i) { return (knots[i + 1].y - knots[i].y) / (knots[i + 1].x - knots[i].x); };
    const F32 before = from(index - 1), after = from(index);
    const F32 rising = max(before, 0.0f), stillRising = max(after, 0.0f);
    const F32 falling = max(-before, 0.0f), stillFalling = max(-after, 0.0f);
    const auto mean = [](F32 a, F32 b) { return 2.0f * min(a, b) * min(max(a, b) / max(a + b, 1e-30f), 1.0f); };
    return mean(rising, stillRising) - mean(falling, stillFalling);
}

Value smoothSpline(Call& call) {
    const std::vector<Knot> knots = knotsOf(call);
    return curve(call[0].number(), knots, [&](std::size_t first, F32 t) {
        const F32 a = knots[first].y, b = knots[first + 1].y, rise = b - a;
        const float width = knots[first + 1].x - knots[first].x;
        const F32 start = slopeAt(knots, first) * width, end = slopeAt(knots, first + 1) * width;
        const F32 cubic = a + t * (start + t * (3.0f * rise - 2.0f * start - end + t * (start + end - 2.0f * rise)));
        return max(min(cubic, max(a, b)), min(a, b));
    });
}

std::string objectToKnots(std::span<const std::optional<float>> args) {
    if (args.size() / 2 > kMostKnots)
        return fmt::format("has {} knots, more than the limit of {}; make one of its y a spline", args.size() / 2,
                           kMostKnots);
    for (std::size_t arg = 3; arg < args.size(); arg += 2)
        if (const float x = args[arg].value_or(NAN), before = args[arg - 2].value_or(NAN); x <= before)
            return fmt::format("has a knot at x = {} after one at x = {}; write them from the lowest x up", x, before);
    return {};
}

void defineSpline(Library& library, std::string name, std::string description, Meaning meaning) {
    const ir::Demand finite{"finite number", [](float x) { return std::isfinite(x); }};
    Signature signature = pointwise(Type::Float, {{Type::Float, "v"},
                                                  constantParameter("x0", finite),
                                                  {Type::Float, "y0"},
                                                  constantParameter("x", finite),
                                                  {Type::Float, "y"}});
    signature.repeated = 2;
    signature.objection = objectToKnots;
    library.function(std::move(name), std::move(description)).overload(signature, std::move(meaning));
}

} // namespace

void defineCurves(Library& library) {
    library.section("Curves and pictures");
    defineSpline(library, "spline",
                 "A line through 2 to 64 knots, read at `v`: `x` and `y` repeat. Each knot is an x, which is constant "
                 "and above the one before, and a y, which may be any field or another spline. Between two knots it is "
                 "`mix(ya, yb, (v - xa) / (xb - xa))`, and beyond the ends it is the end's y.",
                 spline);
    defineSpline(library, "smoothSpline",
                 "`spline` without corners: cubics that never overshoot a knot. The slope at a knot is the harmonic "
                 "mean of those of the lines on either side, and 0 at a peak, at a dip and at both ends.",
                 smoothSpline);
}

} // namespace woglac::stdlib
