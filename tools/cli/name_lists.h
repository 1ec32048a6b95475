#pragma once

#include "tools/cli/command_line.h"
#include "tools/world/servable.h"

namespace woglac::cli {

/// The flags that list a world's names instead of serving it.
struct NameLists {
    bool exports = false, blocks = false;

    void addTo(Command& command);
    /// The one that was asked for, of a world that was mapped automatically.
    std::string listOf(const Servable& world) const;
};

} // namespace woglac::cli
