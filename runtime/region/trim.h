#pragma once

#include "runtime/region/maintenance.h"

namespace woglac::region {

struct TrimOptions {
    std::string dimension{kDefaultDimension};
    /// If set, the chunks that fail it are dropped.
    std::function<bool(ChunkPos)> isInside;
    /// If set, so are those that another program made.
    std::optional<WorldIdentity> current;
    /// Otherwise, edited and imported chunks stay wherever they are.
    bool dropsEdits = false;
    bool isDryRun = false;
};

struct TrimReport {
    u64 dropped = 0, kept = 0;
    /// Those among the dropped that no program can make again.
    u64 droppedEdits = 0;
    /// Those among the kept that lie outside.
    u64 sparedEdits = 0;
    /// Regions that cannot be read, and are left as they are.
    std::vector<Damage> damage;
};

/// Drops chunks from all layers of a dimension, and gives their room back to the disk. It goes region by region, so a
/// crash leaves each whole or trimmed.
TrimReport trimStore(Provider& store, const TrimOptions& options);

} // namespace woglac::region
