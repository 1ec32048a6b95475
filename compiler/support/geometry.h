#pragma once

#include "compiler/support/types.h"

#include <algorithm>

namespace woglac {

/// A turn or a mirroring, by rows.
using Matrix = std::array<Int3, 3>;

constexpr Matrix kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

constexpr Int3 operator+(Int3 a, Int3 b) {
    return {wrappingAdd(a[0], b[0]), wrappingAdd(a[1], b[1]), wrappingAdd(a[2], b[2])};
}
constexpr Int3 operator*(Int3 a, i32 factor) {
    const auto times = [&](i32 c) { return static_cast<i32>(static_cast<u32>(c) * static_cast<u32>(factor)); };
    return {times(a[0]), times(a[1]), times(a[2])};
}
constexpr Int3 operator-(Int3 a, Int3 b) { return a + b * -1; }

constexpr Int3 operator*(const Matrix& m, Int3 v) {
    const auto row = [&](int i) {
        return static_cast<i32>(static_cast<u32>(m[i][0]) * static_cast<u32>(v[0]) +
                                static_cast<u32>(m[i][1]) * static_cast<u32>(v[1]) +
                                static_cast<u32>(m[i][2]) * static_cast<u32>(v[2]));
    };
    return {row(0), row(1), row(2)};
}

/// The inverse too, since these matrices are orthogonal.
constexpr Matrix transposed(const Matrix& m) {
    return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

constexpr Matrix operator*(const Matrix& a, const Matrix& b) {
    const auto row = [&](int i) { return b[0] * a[i][0] + b[1] * a[i][1] + b[2] * a[i][2]; };
    return {row(0), row(1), row(2)};
}

/// In the language's order, so that `side / 2` is the axis and `side % 2` is 1 for the positive direction.
enum class Side : u8 { XMinus, XPlus, YMinus, YPlus, ZMinus, ZPlus };

inline constexpr std::array kSideNames{"x-", "x+", "y-", "y+", "z-", "z+"};

constexpr int axisOf(Side side) { return static_cast<int>(side) / 2; }

struct Orientation {
    Side facing;
    Side up;

    auto operator<=>(const Orientation&) const = default;
};

constexpr Side opposite(Side side) { return static_cast<Side>(static_cast<int>(side) ^ 1); }
constexpr Int3 directionOf(Side side) { return kIdentity[axisOf(side)] * (static_cast<int>(side) % 2 == 1 ? 1 : -1); }

/// Where a side faces after a turn or a mirroring.
constexpr Side operator*(const Matrix& m, Side side) {
    const Int3 direction = m * directionOf(side);
    const int axis = direction[0] != 0 ? 0 : direction[1] != 0 ? 1 : 2;
    return static_cast<Side>(2 * axis + (direction[axis] > 0 ? 1 : 0));
}

/// Moves the up side to the next one that is perpendicular to the facing.
constexpr Orientation turned(Orientation orientation) {
    do
        orientation.up = static_cast<Side>((static_cast<int>(orientation.up) + 1) % 6);
    while (axisOf(orientation.up) == axisOf(orientation.facing));
    return orientation;
}

/// The rotation whose rows are facing × up, up, and the opposite of the facing.
constexpr Matrix basisOf(Orientation orientation) {
    const Int3 f = directionOf(orientation.facing), u = directionOf(orientation.up);
    return {Int3{f[1] * u[2] - f[2] * u[1], f[2] * u[0] - f[0] * u[2], f[0] * u[1] - f[1] * u[0]}, u, f * -1};
}

/// How a piece is turned against its rule, when it is entered at a node of one orientation through a joint of another.
constexpr Matrix turnAt(Orientation joint, Orientation entrance, bool isMirrored) {
    Matrix fromEntrance = basisOf(entrance);
    fromEntrance[0] = fromEntrance[0] * (isMirrored ? -1 : 1);
    return transposed(basisOf({opposite(joint.facing), joint.up})) * fromEntrance;
}

constexpr bool mirrors(const Matrix& m) {
    return basisOf({opposite(m * Side::ZPlus), m * Side::YPlus})[0] != m * kIdentity[0];
}

/// The turns and mirrorings have the numbers below this. The identity has 0.
constexpr u32 kTurnCount = 48;

constexpr u32 numberOf(const Matrix& m) {
    const auto [x, y, z] = std::array{m * Side::XMinus, m * Side::YMinus, m * Side::ZMinus};
    const auto flips = [](Side side) { return static_cast<u32>(side) % 2; };
    return axisOf(x) * 16 + (axisOf(y) > axisOf(z) ? 8 : 0) + flips(x) * 4 + flips(y) * 2 + flips(z);
}

/// Both corners are inside.
struct Box {
    Int3 low, high;

    static constexpr Box spanning(Int3 a, Int3 b) { return Box{a, a}.joined({b, b}); }
    static constexpr Box empty() { return {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}}; }

    constexpr bool isEmpty() const { return low[0] > high[0]; }

    constexpr Box joined(const Box& other) const {
        return {{std::min(low[0], other.low[0]), std::min(low[1], other.low[1]), std::min(low[2], other.low[2])},
                {std::max(high[0], other.high[0]), std::max(high[1], other.high[1]), std::max(high[2], other.high[2])}};
    }

    /// Only for boxes that meet.
    constexpr Box clippedTo(const Box& other) const {
        return {{std::max(low[0], other.low[0]), std::max(low[1], other.low[1]), std::max(low[2], other.low[2])},
                {std::min(high[0], other.high[0]), std::min(high[1], other.high[1]), std::min(high[2], other.high[2])}};
    }

    constexpr bool meetsAlong(int axis, const Box& other) const {
        return low[axis] <= other.high[axis] && other.low[axis] <= high[axis];
    }
    constexpr bool meets(const Box& other) const {
        return meetsAlong(0, other) && meetsAlong(1, other) && meetsAlong(2, other);
    }

    /// As a double, since it can reach 2^96.
    constexpr double volume() const {
        double product = 1;
        for (int axis = 0; axis < 3; ++axis)
            product *= static_cast<double>(high[axis]) - low[axis] + 1;
        return product;
    }
};

/// Visits each point of a box that is not empty, x fastest.
template <class Visit>
void forEachPoint(const Box& box, Visit visit) {
    for (i64 z = box.low[2]; z <= box.high[2]; ++z)
        for (i64 y = box.low[1]; y <= box.high[1]; ++y)
            for (i64 x = box.low[0]; x <= box.high[0]; ++x)
                visit(Int3{static_cast<i32>(x), static_cast<i32>(y), static_cast<i32>(z)});
}

constexpr Box chunkBox(Int3 origin) { return {origin, origin + Int3{15, 15, 15}}; }

} // namespace woglac
