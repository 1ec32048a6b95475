#pragma once

#include "tools/cli/command_line.h"
#include "tools/world/options.h"

namespace woglac::cli {

/// The flags that every command on a program takes.
struct CommonFlags {
    WorldOptions world;
    unsigned threads = 1;

    /// Declares them. This object must stay where it is until the command has run.
    void addTo(Command& command);
    /// Only those that decide what the world is.
    void addSourceFlagsTo(Command& command);
    /// Of those, the ones that a built world has fixed.
    void addProgramFlagsTo(Command& command);
    /// Refuses what cannot work, before any source is read.
    void check(bool runsKernels = true) const;
    /// Has the runtime follow `--cpu`, if it can.
    void chooseCpu() const;

    /// For commands that need no real block IDs.
    WorldOptions withAutoMapping() const;

private:
    bool hasSeedNumber_ = false;
};

i64 parseSeed(std::string_view flag, std::string_view text);
i64 parseCount(std::string_view flag, std::string_view text, i64 least, i64 most);
/// The value of a flag such as `--from X,Y,Z`.
Int3 parsePosition(std::string_view flag, std::string_view text);

} // namespace woglac::cli
