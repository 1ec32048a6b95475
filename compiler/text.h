#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// What the front end needs to know of UTF-8 text.
namespace woglac {

constexpr bool startsCodePoint(char byte) { return (byte & 0xc0) != 0x80; }

std::size_t countCodePoints(std::string_view text);
std::string_view firstCodePoints(std::string_view text, std::size_t count);
/// The length of the longest prefix that is well-formed.
std::size_t validUtf8Bytes(std::string_view text);
std::string_view withoutBom(std::string_view text);

/// Without their LF or CRLF. What follows the last line break is a line too, even if empty.
std::vector<std::string_view> splitLines(std::string_view text);

/// The float nearest to a decimal number, or nothing if the text is none or the number is too large.
std::optional<float> parseFloat(std::string_view text);

} // namespace woglac
