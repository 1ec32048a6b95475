#pragma once

#include "tools/cli/store_flags.h"
#include "tools/world/servable.h"

/// What the executable's server shares with a standalone one.
namespace woglac::cli {

struct ServeFlags {
    CommonFlags common;
    StoreOptions store;
    bool errorReplies = false, compactReplies = false;

    /// Declares them. This object must stay where it is until the command has run.
    void addTo(Command& command);
};

/// Reports the world's diagnostics, answers requests until they end, and gives the exit status.
int serve(Servable& world, const ServeFlags& flags);

} // namespace woglac::cli
