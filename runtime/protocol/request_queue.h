#pragma once

#include "runtime/protocol/square.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <queue>
#include <set>

namespace woglac::protocol {

/// What a worker takes on at once.
struct Batch {
    std::vector<Request> requests; ///< Column by column, each from the bottom up.
    std::string messages;          ///< Lines for the client other than data.
    u64 infos = 0;                 ///< How often `getInfo` is to be answered.

    // Set by `take`.
    u64 ticket = 0; ///< If there are requests. It is given back to `retire`.
    bool isCancelled = false;
    bool isFocused = false;
    bool isUrgent = false;                 ///< It is the first since `RequestQueue::onUrgency` was called.
    u64 takenBefore = 0, waitingAfter = 0; ///< Requests.
};

/// The requests that wait for a worker, by squares. A worker goes through one square row by row, whatever the client's
/// order was. It then begins the square that has waited longest or, if there is none, takes over half of what another
/// worker has left. With a focus, it takes the nearest columns instead.
///
/// A square that has been begun takes no more requests. They start it anew at the back, so none can hold up others.
/// Adding never waits: a client may send everything before it reads anything.
class RequestQueue {
public:
    /// `onUrgency` is called, under the queue's lock, when the next batch should overtake all that have been taken.
    RequestQueue(unsigned workers, bool groupsSquares, std::function<void()> onUrgency = [] {});

    void add(const Batch& batch);
    /// Queues a `save` behind all that has been added.
    void addSave(u64 lineNumber);
    void setFocus(Focus focus);
    void cancel(const Cancel& cancel);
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
    struct Entry {
        Square square;
        std::size_t waiting = 0;
        std::size_t unretiredBatches = 0;
    };

    /// Some of a square's requests.
    struct Stretch {
        u64 square = 0;
        std::span<Request> requests;
    };

    /// A column or, without requests, a square that has yet to be broken up into its columns.
    struct Candidate {
        double distance;
        Stretch stretch;

        bool operator<(const Candidate& other) const {
            return std::pair(distance, stretch.square) > std::pair(other.distance, other.stretch.square);
        }
    };

    struct Save {
        u64 lineNumber;
        u64 squaresBefore;
    };

    bool isFocused() const { return !focus_.points.empty(); }
    Entry& openSquare(const Request& request);
    void urge();
    void cancelIn(u64 number, const std::optional<Request>& which);

    /// Moves those of a stretch's requests into the batch that still wait and pass the test.
    template <class Test>
    void move(const Stretch& stretch, Batch& batch, Test test);
    bool hasRoom(const Batch& batch) const;
    Stretch nextStretch();
    void takeInOrder(Stretch& stretch, Batch& batch);
    void takeNearest(Batch& batch);
    bool isSaveDue() const;

    const bool groupsSquares_;
    const std::function<void()> onUrgency_;
    std::mutex mutex_;
    std::condition_variable changed_, savesChanged_;

    std::map<u64, Entry> squares_;        ///< By number, until they are wholly retired.
    std::set<std::pair<u64, u64>> byKey_; ///< The key and the number of each.
    std::vector<Stretch> stretches_;      ///< What is each worker's to answer.
    u64 squaresMade_ = 0, squaresBegun_ = 0;
    std::size_t waiting_ = 0;
    u64 taken_ = 0;

    Focus focus_;
    std::optional<std::priority_queue<Candidate>> nearest_; ///< Made by the first `take` after a change of focus.
    double lastDistance_ = 0;
    bool isUrgent_ = false;

    std::deque<Batch> cancelled_;
    std::string messages_;
    u64 infos_ = 0;
    std::deque<Save> saves_;
    bool isClosed_ = false, isDiscarded_ = false;
};

} // namespace woglac::protocol
