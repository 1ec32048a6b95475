#include "compiler/support/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>

namespace woglac {

std::size_t countCodePoints(std::string_view text) { return std::ranges::count_if(text, startsCodePoint); }

std::string_view firstCodePoints(std::string_view text, std::size_t count) {
    const auto end = std::ranges::find_if(text, [&](char byte) { return startsCodePoint(byte) && count-- == 0; });
    return {text.begin(), end};
}

std::size_t validUtf8Bytes(std::string_view text) {
    const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
    std::mbstate_t state{};
    text = text.substr(0, decoder.length(state, bytes, bytes + text.size(), text.size()));
    // The library lets the halves of UTF-16's surrogate pairs through.
    const auto isSurrogate = [](unsigned char first, unsigned char second) { return first == 0xed && second >= 0xa0; };
    return std::ranges::adjacent_find(text, isSurrogate) - text.begin();
}

std::string_view withoutBom(std::string_view text) { return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0); }

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        lines.push_back(line.substr(0, line.size() - line.ends_with('\r')));
        start = end + 1;
    }
    return lines;
}

std::optional<float> parseFloat(std::string_view text) {
    const char* begin = text.data();
    const char* end = begin + text.size();
    float value = 0;
    std::from_chars_result result = std::from_chars(begin, end, value);
    if (result.ec == std::errc::result_out_of_range) {
        // The library says the same of numbers that round to zero. A wider type tells the two apart.
        long double wide = 0;
        result = std::from_chars(begin, end, wide);
        value = static_cast<float>(wide);
    }
    if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value))
        return std::nullopt;
    return value;
}

} // namespace woglac
