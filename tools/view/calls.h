#pragma once

#include "tools/view/query.h"
#include "tools/view/studio.h"

/// What the page can ask. `page/api.ts` has the other end of each call, with the shape of its reply.
/// A call that cannot be answered throws a `std::runtime_error` that says why.
namespace woglac::view {

struct Reply {
    std::string body;
    const char* type = "application/octet-stream";
};

// What a world is made of.

Reply statusCall(Studio& studio, const Query& query);
Reply worldCall(Snapshot& snapshot, const Query& query);
Reply valuesCall(Snapshot& snapshot, const Query& query);

// What it holds over a tile, as arrays.

Reply blocksCall(Snapshot& snapshot, const Query& query);
Reply surfaceCall(Snapshot& snapshot, const Query& query);
Reply fieldCall(Snapshot& snapshot, const Query& query);

// What is at a place, and where a thing is.

Reply blockCall(Snapshot& snapshot, const Query& query);
Reply probeCall(Snapshot& snapshot, const Query& query);
Reply pinsCall(Snapshot& snapshot, const Query& query);
Reply locateCall(Snapshot& snapshot, const Query& query);

} // namespace woglac::view
