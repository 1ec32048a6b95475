#pragma once

#include "tools/cli/common_flags.h"

namespace woglac::cli {

/// A position whose height may be left out.
struct Corner {
    Int3 position;
    bool hasHeight;
};

Corner parseCorner(std::string_view flag, const std::string& text);

/// Declares `--from` and `--to`, with heights, as required.
void addCornerFlags(Command& command, Int3& from, Int3& to);

/// The flags that say where to look, and how closely.
struct AreaFlags {
    std::optional<Corner> from, to;
    std::optional<i32> step;
    bool isBare = false;

    /// This object must stay where it is until the command has run.
    void addTo(Command& command, const std::string& withoutHeights, const std::string& defaultStep);

    /// Nothing if neither corner was given.
    std::optional<Box> area() const;
    bool hasHeights() const { return from && from->hasHeight; }
};

} // namespace woglac::cli
