#pragma once

#include "compiler/support/identity.h"

#include <functional>

namespace woglac::region {

/// Which stored chunks are to be made again. Edited ones never are.
enum class Regenerate : u8 {
    None,
    Stale,
    /// Every one, until the program in use has stored it.
    All,
};

/// Where a stored chunk came from, as the program in use sees it.
enum class Provenance : u8 {
    Current,
    Stale, ///< Another program made it.
    Imported,
    Edited,
};

using WarningSink = std::function<void(const std::string&)>;

/// What generates a dimension's missing chunks.
struct Program {
    WorldIdentity identity;
    /// Blocks that loads and edits may have too. They are no part of the program's version.
    BlockMapping moreBlocks;
    Regenerate regenerate = Regenerate::None;
    /// Told once of possible seams, and once of each block that is no longer mapped. It can run on any thread, and
    /// must not call the store.
    WarningSink onWarning;
};

} // namespace woglac::region
