#pragma once

#include "compiler/support/types.h"

#include <algorithm>
#include <string>

namespace woglac::render {

struct Colour {
    u8 red = 0, green = 0, blue = 0, alpha = 0;

    static constexpr Colour of(u32 rgb, u8 alpha = 255) {
        return {static_cast<u8>(rgb >> 16), static_cast<u8>(rgb >> 8), static_cast<u8>(rgb), alpha};
    }
    constexpr bool isVisible() const { return alpha > 0; }
    constexpr bool isOpaque() const { return alpha == 255; }
};

/// A colour while it is being lit and blended, on the same scale of 0 to 255.
struct Light {
    float red = 0, green = 0, blue = 0;

    static constexpr Light of(Colour c) {
        return {static_cast<float>(c.red), static_cast<float>(c.green), static_cast<float>(c.blue)};
    }
    constexpr Light operator+(Light other) const { return {red + other.red, green + other.green, blue + other.blue}; }
    constexpr Light operator*(float factor) const { return {red * factor, green * factor, blue * factor}; }

    constexpr Colour rounded() const {
        const auto channel = [](float value) { return static_cast<u8>(std::clamp(value + 0.5f, 0.0f, 255.0f)); };
        return {channel(red), channel(green), channel(blue), 255};
    }
};

constexpr Colour blend(Colour from, Colour to, float share) {
    return (Light::of(from) * (1 - share) + Light::of(to) * share).rounded();
}

constexpr Colour kBackground = Colour::of(0x181b23);

/// `#rrggbb`, or `#rrggbbaa` if it is not opaque.
std::string toString(Colour colour);

/// Reads any of the notations that `docs/tools.md` lists.
std::optional<Colour> parseColour(std::string_view text);

/// From dark violet at 0 to yellow at 1. It brightens all the way, so it reads without colour vision too.
Colour heatColour(float share);

} // namespace woglac::render
