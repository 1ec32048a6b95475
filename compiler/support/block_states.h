#pragma once

#include "compiler/support/geometry.h"

#include <map>
#include <stdexcept>
#include <string>

/// The states in a block's UID, as in `block.oak_stairs[facing=y+,half=top]`.
namespace woglac {

struct BadStates : std::runtime_error {
    BadStates(const std::string& message, std::string advice) : std::runtime_error(message), hint(std::move(advice)) {}

    std::string hint;
};

using States = std::map<std::string_view, std::string_view>;

/// Those of a text that has some. Throws `BadStates`.
States statesOf(std::string_view text);
std::string withStates(std::string_view base, const States& states);

/// The UID that a text stands for: its keys sorted, and no blanks. Throws `BadStates`.
std::string canonicalUid(std::string_view text);

/// The same in a table that may name any block. What is no UID stays as it is.
std::string spellingOf(std::string_view text);

/// The start of a line up to `nameEnd`, and on to the end of the states that follow there.
constexpr std::string_view leadingUid(std::string_view line, std::size_t nameEnd) {
    const std::size_t close =
        nameEnd < line.size() && line[nameEnd] == '[' ? line.find(']', nameEnd) : std::string_view::npos;
    return line.substr(0, close == std::string_view::npos ? nameEnd : close + 1);
}

constexpr bool isUid(std::string_view text) { return text.starts_with("block.") && text != "block."; }
constexpr std::string_view withoutStates(std::string_view uid) { return uid.substr(0, uid.find('[')); }
constexpr bool hasStates(std::string_view uid) { return uid.find('[') != std::string_view::npos; }

/// Also without an ending that only says how the block is turned, as in `block.stairs.east` and `block.log.x`.
std::string_view stemOf(std::string_view uid);
constexpr std::string_view shortName(std::string_view name) { return name.substr(name.starts_with("block.") ? 6 : 0); }

/// Takes the sides and axes of a canonical UID through a turn, and swaps `left` and `right` if that mirrors.
std::string turnedUid(std::string_view uid, const Matrix& turn);

} // namespace woglac
