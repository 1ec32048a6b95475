#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Reading what users type, and wording what they read, in the same way everywhere. All text is UTF-8.
namespace woglac {

constexpr bool startsCodePoint(char byte) { return (byte & 0xc0) != 0x80; }

std::size_t countCodePoints(std::string_view text);
std::string_view firstCodePoints(std::string_view text, std::size_t count);
/// The length of the longest prefix that is well-formed.
std::size_t validUtf8Bytes(std::string_view text);
/// Those of that prefix.
std::u32string codePointsOf(std::string_view text);
std::string_view withoutBom(std::string_view text);
/// The text, or as many whole code points as fit in `bytes` and then "...".
std::string shortened(std::string_view text, std::size_t bytes);

/// There is one more part than there are separators, and any may be empty.
std::vector<std::string_view> splitAt(char separator, std::string_view text);
/// Without their LF or CRLF. What follows the last line break is a line too, even if empty.
std::vector<std::string_view> splitLines(std::string_view text);
/// Without the blanks around each item. There is one more than there are commas, and any may be empty.
std::vector<std::string_view> splitAtCommas(std::string_view text);

/// In lower case. A word ends at a dot, an underscore or a digit, and before a capital that follows a small letter.
std::vector<std::string> wordsInName(std::string_view name);

/// The float nearest to a decimal number, or nothing if the text is none or the number is too large.
std::optional<float> parseFloat(std::string_view text);

/// Without the blanks around it.
constexpr std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// A decimal number with an optional sign, if that is the whole text and it fits. `010` is ten.
template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// As in "1 chunk" and "2 chunks".
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

} // namespace woglac
