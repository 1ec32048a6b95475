#pragma once

#include "runtime/world/disc.h"
#include "runtime/world/stored_world.h"

#include <variant>

namespace woglac {

/// Each chunk counts once for each output.
struct PregenProgress {
    u64 total = 0, generated = 0, skipped = 0, failed = 0;
    u64 done() const { return generated + skipped + failed; }
};

using PregenArea = std::variant<ChunkSet, ChunkDisc>;

struct PregenOptions {
    unsigned threads = 1;
    /// Runs on the calling thread ten times a second. Giving false stops the job.
    std::function<bool(const PregenProgress&)> onProgress;
};

/// Stores those of the chunks that are missing, for every output, and stops early if the disk fails. The caller saves.
PregenProgress pregenerate(engine::Engine& engine, StoredWorld& store, const PregenArea& area,
                           const PregenOptions& options);

} // namespace woglac
