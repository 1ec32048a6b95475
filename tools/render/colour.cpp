#include "tools/render/colour.h"

#include "compiler/support/text.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace woglac::render {
namespace {

/// The basic colours of CSS, and a few more of its names.
constexpr std::pair<std::string_view, u32> kNames[]{
    {"aqua", 0x00ffff},    {"black", 0x000000},   {"blue", 0x0000ff},   {"brown", 0xa52a2a}, {"cyan", 0x00ffff},
    {"fuchsia", 0xff00ff}, {"gold", 0xffd700},    {"gray", 0x808080},   {"green", 0x008000}, {"grey", 0x808080},
    {"lime", 0x00ff00},    {"magenta", 0xff00ff}, {"maroon", 0x800000}, {"navy", 0x000080},  {"olive", 0x808000},
    {"orange", 0xffa500},  {"pink", 0xffc0cb},    {"purple", 0x800080}, {"red", 0xff0000},   {"silver", 0xc0c0c0},
    {"tan", 0xd2b48c},     {"teal", 0x008080},    {"white", 0xffffff},  {"yellow", 0xffff00}};

bool skip(std::string_view& text, std::string_view prefix) {
    const bool isThere = text.starts_with(prefix);
    text.remove_prefix(isThere ? prefix.size() : 0);
    return isThere;
}

std::optional<Colour> parseHex(std::string_view digits) {
    // Without the '#', three digits would more likely be one decimal number.
    const bool isShort = skip(digits, "#") && digits.size() <= 4;
    skip(digits, "0x");
    const std::size_t width = isShort ? 1 : 2;
    if (digits.size() != 3 * width && digits.size() != 4 * width)
        return std::nullopt;
    std::array<u8, 4> channels{0, 0, 0, 255};
    for (std::size_t i = 0; i < digits.size() / width; ++i) {
        const std::string_view part = digits.substr(i * width, width);
        if (std::from_chars(part.begin(), part.end(), channels[i], 16).ptr != part.end())
            return std::nullopt;
        channels[i] *= isShort ? 17 : 1;
    }
    return Colour{channels[0], channels[1], channels[2], channels[3]};
}

/// As in CSS, a colour channel runs to 255, an alpha to 1, and either to 100%.
std::optional<u8> parseChannel(std::string_view text, bool isAlpha) {
    const bool isPercent = text.ends_with('%');
    const std::optional<float> number = parseFloat(text.substr(0, text.size() - isPercent));
    const float most = isPercent ? 100 : isAlpha ? 1 : 255;
    // A fraction, as in "1 0.5 0", is meant on another scale, and would silently come out black.
    if (!number || !(*number >= 0 && *number <= most) || (most == 255 && text.find('.') != std::string_view::npos))
        return std::nullopt;
    return static_cast<u8>(std::lround(*number / most * 255));
}

std::optional<Colour> parseChannels(std::string_view text) {
    if (skip(text, "rgba(") || skip(text, "rgb(") || skip(text, "(")) {
        if (!text.ends_with(')'))
            return std::nullopt;
        text.remove_suffix(1);
    }
    constexpr std::string_view kSeparators = " \t,;/";
    std::array<u8, 4> channels{0, 0, 0, 255};
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) != std::string_view::npos; ++count) {
        const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
        const std::optional<u8> channel = parseChannel(word, count == 3);
        if (!channel || count == channels.size())
            return std::nullopt;
        channels[count] = *channel;
        at += word.size();
    }
    return count < 3 ? std::nullopt : std::optional(Colour{channels[0], channels[1], channels[2], channels[3]});
}

} // namespace

std::string toString(Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}{}", colour.red, colour.green, colour.blue,
                       colour.isOpaque() ? "" : fmt::format("{:02x}", colour.alpha));
}

std::optional<Colour> parseColour(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    if (lower == "none" || lower == "transparent")
        return Colour{};
    for (const auto& [name, rgb] : kNames)
        if (lower == name)
            return Colour::of(rgb);
    const std::optional<Colour> hex = parseHex(lower);
    return hex ? hex : parseChannels(lower);
}

Colour heatColour(float share) {
    // Nine stops of the viridis map.
    constexpr std::array<u32, 9> kStops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                        0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const float at = share * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(at), kStops.size() - 2);
    return blend(Colour::of(kStops[stop]), Colour::of(kStops[stop + 1]), at - static_cast<float>(stop));
}

} // namespace woglac::render
