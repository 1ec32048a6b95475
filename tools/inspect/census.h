#pragma once

#include "runtime/world/sampling.h"

namespace woglac::inspect {

/// What became of the tries of one rule, expansion or component.
struct Tally {
    struct Rejection {
        structures::Observer::Reason reason;
        Span cause;
        u64 count = 0;
    };

    u64 tried = 0, placed = 0, merged = 0;
    std::vector<Rejection> rejections;

    u64 rejected() const;
    /// The tries that passed, but are not part of a finished structure.
    u64 undone() const { return tried - placed - merged - rejected(); }
};

/// What became of the structures of one spawn.
struct SpawnTally {
    struct Failed {
        structures::Failure failure;
        Int3 firstOrigin;
        u64 count = 0;
    };
    struct CutOff {
        u32 rule;
        Int3 origin;
        i32 radiusNeeded;
    };

    const ir::Field* field = nullptr;
    i32 radius = 0;
    u64 started = 0, grown = 0;
    u64 unopened = 0;                            ///< Their entry rule did not open.
    std::map<const ir::FrameCode*, u64> lacking; ///< Those left out for each component's `minCount`.
    std::vector<Failed> failures;
    std::vector<CutOff> cutOff;
};

struct Census {
    std::vector<SpawnTally> spawns;
    std::map<const ir::FrameCode*, Tally> tallies;
};

/// Grows each structure that starts in one of the area's columns, at any height, exactly once. Generating the chunks
/// would not do: it also grows those nearby, and grows again those that the cache has dropped.
Census takeCensus(engine::Engine& engine, const Box& area);

} // namespace woglac::inspect
