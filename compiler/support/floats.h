#pragma once

#include "compiler/support/types.h"

#include <bit>

namespace woglac {

/// The one NaN that replies hold.
constexpr u32 kCanonicalNan = 0x7fc00000;

constexpr float asFloat(u32 bits) { return std::bit_cast<float>(bits); }
constexpr u32 asBits(float value) { return std::bit_cast<u32>(value); }

/// The language's `int`.
constexpr i32 toInt32(float value) {
    return value >= -2147483648.0f && value < 2147483648.0f ? static_cast<i32>(value) : INT32_MIN;
}

template <class T>
constexpr u32 kWordsIn = sizeof(T) / sizeof(u32);

} // namespace woglac
