// Splines and pictures.
#include "compiler/assets/picture.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <png.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// At x = 0 to 255.
std::vector<float> along(const std::string& call) {
    return TestWorld("Float x = dot(worldPos2D(), float2(1, 16)); export Float v = " + call + ";").values<float>("v");
}

TEST(Spline, JoinsItsKnotsAndHoldsItsEnds) {
    const std::vector<float> v = along("spline(x, 10, 4, 14, 8, 30, x, 40, -2)");
    EXPECT_THAT((std::array{v[0], v[10], v[11], v[14], v[22], v[30], v[40], v[255]}),
                ElementsAre(4, 4, 5, 8, 15, 30, -2, -2));
    EXPECT_TRUE(std::isnan(along("spline(x / x, 0, 1, 2, 3)")[0]));
}

TEST(Spline, TakesSixtyFourKnots) {
    std::string knots;
    for (int knot = 0; knot < 64; ++knot)
        knots += fmt::format(", {}, {}", 4 * knot, knot % 2 * 8);
    const std::vector<float> v = along("spline(x" + knots + ")");
    for (int x = 0; x <= 252; ++x)
        EXPECT_EQ(v[x], 8 - 2 * std::abs(x % 8 - 4));
}

TEST(SmoothSpline, IsTheStatedCubic) {
    const std::vector<float> v = along("smoothSpline(x, 0, 0, 64, 64, 128, 256, 160, 256, 224, 0)");
    EXPECT_THAT((std::array{v[0], v[64], v[128], v[144], v[160], v[224]}), ElementsAre(0, 64, 256, 256, 256, 0));
    // The slope at 64 is the harmonic mean of 1 and 3. Halfway, a cubic is an eighth of the slopes' difference off the
    // line.
    EXPECT_EQ(v[32], 32 - 64 * 1.5 / 8);
    EXPECT_EQ(v[96], 160 + 64 * 1.5 / 8);
    EXPECT_EQ(v[192], 128);
    EXPECT_TRUE(std::is_sorted(v.begin(), v.begin() + 161));
    EXPECT_TRUE(std::is_sorted(v.begin() + 128, v.end(), std::greater()));
}

struct Png {
    u32 width, height;
    int depth, type;
    std::vector<u8> rows; ///< From the top, with a byte or two for each sample.
    bool isInterlaced = false;

    std::string bytes() {
        std::string file;
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
        png_set_write_fn(
            png, &file,
            [](png_structp self, png_bytep data, std::size_t size) {
                static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + size);
            },
            [](png_structp) {});
        png_set_IHDR(png, info, width, height, depth, type, isInterlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0,
                     0);
        png_set_gAMA(png, info, 0.2);
        const std::array<png_color, 2> palette{{{0, 0, 0}, {10, 20, 30}}};
        if (type == PNG_COLOR_TYPE_PALETTE)
            png_set_PLTE(png, info, palette.data(), palette.size());
        png_write_info(png, info);
        png_set_packing(png);
        for (int pass = png_set_interlace_handling(png); pass > 0 && !rows.empty(); --pass)
            for (u32 y = 0; y < height; ++y)
                png_write_row(png, &rows[rows.size() / height * y]);
        png_write_chunk(png, reinterpret_cast<png_const_bytep>(rows.empty() ? "IDAT" : "IEND"), nullptr, 0);
        png_destroy_write_struct(&png, &info);
        return file;
    }
};

std::vector<float> read(Png png, const std::string& declaration) {
    WorldOptions options = compiledAtOnce();
    options.source.readFile = [bytes = png.bytes()](const std::string&) { return bytes; };
    return TestWorld("export " + declaration + ";", options).values<float>("v");
}

TEST(Image, BlendsFromTheBottomLeftAndClampsAtTheEdges) {
    const std::vector<float> v =
        read({2, 2, 8, PNG_COLOR_TYPE_GRAY, {255, 51, 0, 102}}, R"(Float v = image("a.png", worldPos2D() / 2 - 1))");
    const auto at = [&](int x, int y) { return v[x + 16 * y]; };
    EXPECT_THAT((std::array{at(0, 0), at(2, 2), at(3, 2), at(4, 2), at(15, 0)}), ElementsAre(0, 0, 0.2f, 0.4f, 0.4f));
    EXPECT_THAT((std::array{at(2, 4), at(2, 3), at(3, 3), at(15, 15)}), ElementsAre(1, 0.5f, 0.4f, 0.2f));
}

TEST(Image, ReadsEveryKindOfPngWithoutGamma) {
    const auto grey = [](Png png) {
        return read(std::move(png), R"(Float v = image("a.png", float2(0 / 0, 1e30)))").at(0);
    };
    EXPECT_EQ(grey({1, 1, 16, PNG_COLOR_TYPE_GRAY, {0x12, 0x34}}), 0x1234 / 65535.0f);
    EXPECT_EQ(grey({1, 1, 2, PNG_COLOR_TYPE_GRAY, {1}}), 1 / 3.0f);
    EXPECT_EQ(grey({1, 1, 8, PNG_COLOR_TYPE_GRAY_ALPHA, {77, 0}}), 77 / 255.0f);
    EXPECT_EQ(grey({1, 1, 8, PNG_COLOR_TYPE_RGB, {77, 77, 77}}), 77 / 255.0f);
    EXPECT_EQ(grey({1, 1, 8, PNG_COLOR_TYPE_RGB, {0, 255, 0}}), 46871 / 65535.0f);

    const std::string colour = R"(Float3 v = imageColor("a.png", float2(0.5, 0)))";
    EXPECT_THAT(read({2, 1, 1, PNG_COLOR_TYPE_PALETTE, {0, 1}}, colour), ElementsAre(10, 20, 30));
    EXPECT_THAT(read({1, 1, 16, PNG_COLOR_TYPE_RGBA, {0xff, 0xff, 0x01, 0x81, 0x01, 0x82, 0, 0}}, colour),
                ElementsAre(255, 1, 2));
}

TEST(Image, IsTheSameInterlaced) {
    for (const auto& [width, height] : {std::pair{13u, 11u}, {1u, 9u}, {3u, 1u}}) {
        Png png{width, height, 8, PNG_COLOR_TYPE_GRAY};
        for (u32 pixel = 0; pixel < width * height; ++pixel)
            png.rows.push_back(pixel);
        const std::string source = R"(Float v = image("a.png", worldPos2D()))";
        const std::vector<float> plain = read(png, source);
        png.isInterlaced = true;
        EXPECT_EQ(read(png, source), plain);
    }
}

TEST(Image, RefusesDamageAndTooManyPixels) {
    const auto failsWith = [](const char* text) { return ThrowsMessage<picture::FormatError>(HasSubstr(text)); };
    const auto reading = [](const std::string& bytes) { return [=] { picture::read(bytes, picture::Reading::Grey); }; };
    EXPECT_THAT(reading("GIF89a"), failsWith("not a PNG"));
    EXPECT_THAT(reading(Png{8193, 8192, 8, PNG_COLOR_TYPE_GRAY}.bytes()),
                failsWith("8193 x 8192 pixels, more than the limit"));
    const std::string whole = Png{2, 2, 8, PNG_COLOR_TYPE_GRAY, {1, 2, 3, 4}}.bytes();
    for (std::size_t size = 4; size < whole.size() - 16; ++size)
        EXPECT_THAT(reading(whole.substr(0, size)), failsWith("cut short")) << size;
}

} // namespace
} // namespace woglac::test
