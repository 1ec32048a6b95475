#pragma once

#include "tools/cli/command_line.h"
#include "tools/world/world.h"

#include <charconv>

namespace woglac::cli {

/// The flags that every command on a program takes.
struct CommonFlags {
    WorldOptions world;
    unsigned threads = 1;

    /// Declares them. This object must stay where it is until the command has run.
    void addTo(Command& command);
    /// Refuses what cannot work, before any source is read.
    void check(bool runsKernels = true) const;

    /// For commands that need no real block IDs.
    WorldOptions withAutoMapping() const;
};

/// Decimal only: CLI11 would take a seed of `010` for octal.
template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// The value of a flag such as `--from X,Y,Z`.
Int3 parsePosition(std::string_view flag, std::string_view text);

} // namespace woglac::cli
