#pragma once

#include "runtime/world/disc.h"
#include "tools/cli/common_flags.h"

namespace woglac::cli {

/// A position whose height may be left out.
struct Corner {
    Int3 position;
    bool hasHeight;
};

Corner parseCorner(std::string_view flag, const std::string& text);

/// The chunks that touch a box and, if there is one, a disc.
struct Extent {
    Box box;
    std::optional<Disc> disc;
};

/// The flags that choose a store's chunks.
class ExtentFlags {
public:
    /// This object must stay where it is until the command has run.
    void addTo(Command& command, const std::string& defaultHeights);
    /// The heights count unless the flags give some. Nothing if there is neither a box nor a disc.
    std::optional<Extent> get(i32 lowest, i32 highest) const;

private:
    std::optional<Corner> from_, to_;
    std::optional<Int3> centre_, heights_;
    std::optional<i32> radius_;
};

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
