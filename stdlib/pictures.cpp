#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

/// A NaN goes to the first pixel.
F32 within(F32 at, i32 side) { return min(max(0.0f, at), static_cast<float>(side - 1)); }

F32 sampleOf(Call& call, u32 channel, I32 x, I32 y, float brightest) {
    return assumeRange(toFloat(call.environment().pixel(0, channel, x, y)), 0.0f, brightest);
}

Value grey(Call& call) {
    constexpr float kWhite = 65535;
    const Raster& picture = call.environment().picture(0);
    const F32 x = within(call[1][0], picture.width()), y = within(call[1][1], picture.height());
    const auto blend = [](F32 a, F32 b, F32 at) {
        // It is exact on a pixel, and between equal ones.
        return max(min(a + (b - a) * (at - floor(at)), max(a, b)), min(a, b));
    };
    const auto row = [&](I32 index) {
        return blend(sampleOf(call, 0, toInt(x), index, kWhite), sampleOf(call, 0, toInt(x) + 1, index, kWhite), x);
    };
    return blend(row(toInt(y)), row(toInt(y) + 1), y) / kWhite;
}

Value colour(Call& call) {
    const Raster& picture = call.environment().picture(0);
    const I32 x = toInt(within(call[1][0] + 0.5f, picture.width()));
    const I32 y = toInt(within(call[1][1] + 0.5f, picture.height()));
    return Value::build(3, [&](u32 channel) { return sampleOf(call, channel, x, y, 255); });
}

} // namespace

void definePictures(Library& library) {
    const std::vector<Parameter> parameters{{Type::Float, "file", Role::Picture}, {Type::Float2, "at"}};
    library
        .function("image", "The grey of a PNG, whose `file` is a name in quotes, from 0 to 1. It is blended between "
                           "the four pixels around `at`. That counts pixels from the middle of the bottom left one, "
                           "with y going up, and the edges go on for ever. A colour gives its luma by Rec. 709; gamma "
                           "and alpha play no part. It has the dimensionality of `at`.")
        .overload(positional(Type::Float, DimRule::OfLast, parameters), grey);
    library
        .function("imageColor",
                  "The red, green and blue of the pixel nearest to `at`, as whole numbers to 255, so that "
                  "`==` works on them. Otherwise as `image`.")
        .overload(positional(Type::Float3, DimRule::OfLast, parameters), colour);
}

} // namespace woglac::stdlib
