#pragma once

#include "runtime/protocol/request.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace woglac::protocol {

/// What a worker takes on at once.
struct Batch {
    std::vector<Request> requests; ///< Column by column, each from the bottom up.
    std::string messages;          ///< Lines for the client other than data.
};

/// The requests that wait for a worker, by chunk column. Columns leave in the order in which they were first asked for,
/// each with all that has been asked of it since, so that a client's order hardly matters to the caches.
/// Adding never waits: a client may send everything before it reads anything.
class RequestQueue {
public:
    explicit RequestQueue(unsigned workers) : workers_(workers) {}

    void add(const Batch& batch);
    /// No more will be added. With `discards`, what is waiting is dropped.
    void close(bool discards = false);

    /// Replaces `batch` with the next. Gives false if there is none now or, with `waits`, ever.
    bool take(Batch& batch, bool waits);

private:
    using Column = std::vector<Request>;

    static u64 keyOf(const Request& request) {
        return u64{static_cast<u32>(request.origin[0])} << 32 | static_cast<u32>(request.origin[1]);
    }

    unsigned workers_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Column> columns_;
    std::unordered_map<u64, Column*> open_; ///< The columns that can still take requests.
    std::string messages_;
    bool isClosed_ = false;
};

} // namespace woglac::protocol
