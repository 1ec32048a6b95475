#include "compiler/support/text.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace woglac {

std::size_t countCodePoints(std::string_view text) { return std::ranges::count_if(text, startsCodePoint); }

std::string_view firstCodePoints(std::string_view text, std::size_t count) {
    std::size_t started = 0;
    for (std::size_t size = 0; size < text.size(); ++size) {
        started += startsCodePoint(text[size]);
        if (started > count)
            return text.substr(0, size);
    }
    return text;
}

std::size_t validUtf8Bytes(std::string_view text) {
    return utf8::find_invalid(text.begin(), text.end()) - text.begin();
}

std::u32string codePointsOf(std::string_view text) { return utf8::utf8to32(text.substr(0, validUtf8Bytes(text))); }

std::string_view withoutBom(std::string_view text) { return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0); }

std::string shortened(std::string_view text, std::size_t bytes) {
    if (text.size() <= bytes)
        return std::string(text);
    while (bytes > 0 && !startsCodePoint(text[bytes]))
        --bytes;
    return std::string(text.substr(0, bytes)) + "...";
}

std::vector<std::string_view> splitAt(char separator, std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines = splitAt('\n', text);
    for (std::string_view& line : lines)
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    return lines;
}

std::vector<std::string_view> splitAtCommas(std::string_view text) {
    std::vector<std::string_view> items = splitAt(',', text);
    std::ranges::transform(items, items.begin(), trimmed);
    return items;
}

std::vector<std::string> wordsInName(std::string_view name) {
    std::vector<std::string> words(1);
    unsigned char previous = 0;
    for (const unsigned char c : name) {
        if (!words.back().empty() && (!std::isalpha(c) || (std::isupper(c) && std::islower(previous))))
            words.emplace_back();
        if (std::isalpha(c))
            words.back() += static_cast<char>(std::tolower(c));
        previous = c;
    }
    if (words.back().empty())
        words.pop_back();
    return words;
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
