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
    u64 ticket = 0;                ///< Set by `take` if there are requests, and given back to `retire`.
};

/// The requests that wait for a worker, by chunk column. Columns leave in the order in which they were first asked for,
/// each with all that has been asked of it since, so that a client's order hardly matters to the caches.
/// Adding never waits: a client may send everything before it reads anything.
class RequestQueue {
public:
    explicit RequestQueue(unsigned workers) : workers_(workers) {}

    void add(const Batch& batch);
    /// Queues a `save` behind all that has been added.
    void addSave(u64 lineNumber);
    /// No more will be added. With `discards`, what is waiting is dropped.
    void close(bool discards = false);

    /// Replaces `batch` with the next. Gives false if there is none now or, with `waits`, ever.
    bool take(Batch& batch, bool waits);
    /// Tells that the replies to these batches have been sent.
    void retire(std::span<const u64> tickets);

    /// Waits for saves whose earlier requests are all retired, and gives their line numbers; none if none will come.
    std::vector<u64> takeSaves();

private:
    using Column = std::vector<Request>;

    struct Save {
        u64 lineNumber;
        u64 columnsBefore;
    };

    bool isSaveDue() const;

    static u64 keyOf(const Request& request) {
        return u64{static_cast<u32>(request.origin[0])} << 32 | static_cast<u32>(request.origin[1]);
    }

    unsigned workers_;
    std::mutex mutex_;
    std::condition_variable changed_, savesChanged_;
    std::deque<Column> columns_;
    std::unordered_map<u64, Column*> open_; ///< The columns that can still take requests.
    std::string messages_;
    u64 columnsTaken_ = 0;
    std::vector<u64> unretired_; ///< Ascending, since a ticket is the number of its batch's first column.
    std::deque<Save> saves_;
    bool isClosed_ = false;
};

} // namespace woglac::protocol
