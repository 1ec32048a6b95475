#include "stdlib/native/portable_math.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace woglac::test {
namespace {

using native::RoutineId;

constexpr std::array kSpecials{0.0f,  -0.0f, INFINITY, -INFINITY, NAN,  1.0f,   -1.0f, 0.5f,
                               -0.5f, 2.0f,  3.0f,     -3.0f,     4.0f, 1e-40f, 3e38f, -16777218.0f};

/// How far a float is from the true value, in units of its last place. Zeros must have the right sign.
double ulpsOff(float actual, double exact) {
    const auto rounded = static_cast<float>(exact);
    if (!std::isfinite(rounded) || exact == 0)
        return (std::isnan(rounded) && std::isnan(actual)) || asBits(actual) == asBits(rounded) ? 0 : HUGE_VAL;
    const double off = std::abs(actual - exact) / (std::abs(rounded) - std::nextafter(std::abs(rounded), -1.0f));
    return std::isnan(off) ? HUGE_VAL : off;
}

TEST(PortableMath, RoundsAlmostPerfectlyForEveryKindOfFloat) {
    const native::Routines routines;
    std::mt19937 random(1);
    std::vector<std::pair<float, float>> pairs;
    for (float x : kSpecials)
        for (float y : kSpecials)
            pairs.emplace_back(x, y);
    for (int i = 0; i < 50'000; ++i) {
        pairs.emplace_back(asFloat(random()), asFloat(random()));
        pairs.emplace_back(static_cast<float>(random() % 100'000) / 1000,
                           static_cast<float>(random() % 4000) / 100 - 20);
    }
    for (const auto& [x, y] : pairs) {
        const auto each = [&](RoutineId id) { return asFloat(routines.apply(id, {asBits(x), asBits(y)})); };
        const double a = x, b = y;
        const double worst = std::max(
            {ulpsOff(native::portableSin(x), std::sin(a)), ulpsOff(native::portableCos(x), std::cos(a)),
             ulpsOff(native::portableAtan2(x, y), std::atan2(a, b)), ulpsOff(each(RoutineId::pow), std::pow(a, b)),
             ulpsOff(each(RoutineId::exp), std::exp(a)), ulpsOff(each(RoutineId::log), std::log(a))});
        ASSERT_LE(worst, 1.0) << x << ", " << y;
        const auto isRoughly = [](float rough, float exact) {
            const auto finite = [](float value) { return std::clamp(value, -3e38f, 3e38f); };
            return std::isnan(exact) || std::abs(finite(rough) - finite(exact)) <=
                                            std::abs(finite(exact)) * native::kRoughError / 2 + 1e-31f;
        };
        ASSERT_TRUE(isRoughly(each(RoutineId::roughExp), each(RoutineId::exp))) << x;
        ASSERT_TRUE(isRoughly(each(RoutineId::roughLog), each(RoutineId::log))) << x;
        ASSERT_TRUE(std::isnan(x + y) || isRoughly(each(RoutineId::roughPow), std::abs(each(RoutineId::pow))))
            << x << ", " << y;
        ASSERT_EQ(ulpsOff(each(RoutineId::remainder), std::fmod(a, b)), 0) << x << ", " << y;
    }
}

/// Voronoi noise takes the root of the two least sums only.
TEST(PortableMath, HasRootsThatNeverFall) {
    const native::Routines routines;
    std::mt19937 random(2);
    for (const float exponent : {0.5f, 0.7f, 1.5f, 2.5f, 3.0f, 8.0f}) {
        // The series change their terms at powers of two, and half-way between them.
        for (const float near :
             {1e-9f, 0.5f, 0.70710678f, 1.0f, 1.41421356f, 2.0f, static_cast<float>(random() % 9000) / 7}) {
            float last = 0;
            for (u32 bits = asBits(near) - 300; bits < asBits(near) + 300; ++bits) {
                const float root = asFloat(routines.apply(RoutineId::pow, {bits, asBits(1 / exponent)}));
                ASSERT_GE(root, last) << asFloat(bits) << " with " << exponent;
                last = root;
            }
        }
    }
}

TEST(Sine, IsWithinThreeUlpsInKernelsAndNeverAboveOne) {
    const TestWorld world(
        R"(export Float x = (rand3D(#1) - 0.5) * pow(2, worldPos()::z()) + floor(rand3D(#2) * 2) * worldPos()::x() * 1.5707963;
        export Float s = sin(x); export Float c = cos(x);)");
    for (i32 x = 0; x < 8000; x += 496) {
        for (i32 z : {-16, 0, 16}) {
            const auto angles = world.values<float>("x", {x, 0, z}), sines = world.values<float>("s", {x, 0, z}),
                       cosines = world.values<float>("c", {x, 0, z});
            for (std::size_t i = 0; i < angles.size(); ++i) {
                ASSERT_LE(std::max(ulpsOff(sines[i], std::sin(double{angles[i]})),
                                   ulpsOff(cosines[i], std::cos(double{angles[i]}))),
                          3)
                    << angles[i];
                ASSERT_LE(std::max(std::abs(sines[i]), std::abs(cosines[i])), 1);
            }
        }
    }
}

/// `hidden` has the constant's value everywhere, but the compiler cannot know that.
void expectSameWhenHidden(std::string_view call, std::string_view constant) {
    const TestWorld world(fmt::format(R"(Float hidden = rand2D(#9) < 2 ? {0} : 0;
        Float x = rand3D(#3) < 0.01 ? -1 / floor(rand3D(#4) * 2) * floor(rand3D(#5) * 2) :
            round((rand3D(#1) - 0.5) * 4000) * (rand3D(#2) < 0.5 ? {0} : 0.37) * pow(2, worldPos()::z() * 2 - 8);
        export Float known = {1}; export Float unknown = {2};)",
                                      constant, fmt::format(fmt::runtime(call), constant),
                                      fmt::format(fmt::runtime(call), "hidden")));
    for (i32 x = -64; x < 64; x += 16)
        EXPECT_TRUE(world.payload("known", {x, 2 * x, 0}) == world.payload("unknown", {x, 2 * x, 0}))
            << call << " with " << constant;
}

TEST(Specialising, OnADivisorChangesNoRemainder) {
    for (const char* divisor : {"1", "16", "-5", "2.5", "96", "0.7", "1e-3", "12345"})
        expectSameWhenHidden("mod(x, {})", divisor);
}

TEST(Specialising, OnAnExponentChangesNoPower) {
    for (const char* exponent : {"0.5", "1", "2", "3", "4"})
        expectSameWhenHidden("pow(x, {})", exponent);
}

TEST(Specialising, OnAMetricDropsOnlyVoronoiSitesThatCannotWin) {
    for (const char* exponent : {"0.5", "0.7", "1", "1.5", "2", "3", "4", "8"})
        for (const char* call :
             {"voronoi2D(1, #1, 0, {})", "voronoi2D(7, #2, 2, {})", "voronoi2DColored(3, #3, 11, {}, randPC(#1))",
              "voronoi2DColored(2, #4, 12, {}, randPC(#1))"})
            expectSameWhenHidden(call, exponent);
}

} // namespace
} // namespace woglac::test
