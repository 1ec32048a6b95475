#pragma once

#include "runtime/protocol/request.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace woglac::protocol {

/// What a worker takes on at once.
struct Batch {
    std::vector<Request> requests;         ///< Column by column, each from the bottom up.
    std::string messages;                  ///< Lines for the client other than data.
    u64 ticket = 0;                        ///< Set by `take` if there are requests, and given back to `retire`.
    u64 takenBefore = 0, waitingAfter = 0; ///< Requests, also set by `take`.
};

/// The requests that wait for a worker, by aligned squares of chunk columns. Neighbouring columns share tiles, so a
/// worker goes through one square row by row, whatever the client's order was. It then begins the square that has
/// waited longest or, if there is none, takes over half of what another worker has left.
///
/// A square that has been begun takes no more requests. They start it anew at the back, so none can hold up others.
/// Adding never waits: a client may send everything before it reads anything.
class RequestQueue {
public:
    /// Without `groupsSquares`, each column is a square by itself.
    RequestQueue(unsigned workers, bool groupsSquares);

    void add(const Batch& batch);
    /// Queues a `save` behind all that has been added.
    void addSave(u64 lineNumber);
    /// No more will be added. With `discards`, what is waiting is dropped.
    void close(bool discards = false);

    /// Replaces `batch` with the next for the worker of that number. Gives false if there is none now or, with `waits`,
    /// ever.
    bool take(unsigned worker, Batch& batch, bool waits);
    /// Tells that the replies to these batches have been sent.
    void retire(std::span<const u64> tickets);

    /// Waits for saves whose earlier requests are all retired, and gives their line numbers; none if none will come.
    std::vector<u64> takeSaves();

private:
    /// Squares are numbered in the order of their first requests. A batch's ticket is the number of its square.
    struct Square {
        std::vector<Request> requests; ///< In the order of asking until the square is begun, and then of answering.
        std::size_t waiting = 0;
        std::size_t unretiredBatches = 0;
    };

    /// The part of a square that is one worker's to answer.
    struct Stretch {
        u64 square = 0;
        std::span<const Request> requests;
    };

    struct Save {
        u64 lineNumber;
        u64 squaresBefore;
    };

    u64 keyOf(const Request& request) const;
    Square& squareAt(u64 number) { return squares_[number - squaresRetired_]; }
    u64 squaresMade() const { return squaresRetired_ + squares_.size(); }

    Square& openSquare(u64 key);
    Stretch beginOldestSquare();
    Stretch splitLongestStretch();
    bool isSaveDue() const;

    u32 squareMask_; ///< Rounds a coordinate down to its square's corner.
    std::mutex mutex_;
    std::condition_variable changed_, savesChanged_;
    std::deque<Square> squares_;          ///< From the oldest that is not wholly retired.
    std::unordered_map<u64, u64> newest_; ///< By key, the number of a square that has not been begun.
    std::vector<Stretch> stretches_;      ///< For each worker.
    u64 squaresRetired_ = 0, squaresBegun_ = 0;
    std::size_t waiting_ = 0;
    u64 taken_ = 0;
    std::string messages_;
    std::deque<Save> saves_;
    bool isClosed_ = false, isDiscarded_ = false;
};

} // namespace woglac::protocol
