#include "runtime/protocol/request_queue.h"

#include <numeric>
#include <utility>

namespace woglac::protocol {
namespace {

constexpr u32 kSquareSide = 16;

/// A batch ends with the column in which it reaches this size. No other worker can help with it.
constexpr std::size_t kRequestsInBatch = 64;
/// A taller column may be cut, so that several workers can share it.
constexpr std::size_t kMostRequestsInColumn = 128;

bool isSameColumn(const Request& a, const Request& b) {
    return a.origin[0] == b.origin[0] && a.origin[1] == b.origin[1];
}

/// How many requests in a row, from `first` on, are for one column. It counts no further than a column may be tall.
template <class Iterator>
std::size_t countColumn(const Iterator& first, const Iterator& end) {
    const Iterator limit = first + std::min<std::size_t>(end - first, kMostRequestsInColumn);
    return std::find_if_not(first, limit, [&](const Request& other) { return isSameColumn(*first, other); }) - first;
}

u32 placeInSquare(const Request& request) {
    const auto along = [&](int axis) { return static_cast<u32>(request.origin[axis]) / kChunkSide % kSquareSide; };
    return along(0) + kSquareSide * along(1);
}

/// Row by row from the column that was asked for first, and each column from the bottom up. A counting sort: comparing
/// would cost as much as an empty chunk.
std::vector<Request> inRows(std::span<const Request> requests) {
    std::array<std::size_t, std::size_t{kSquareSide} * kSquareSide> ends{};
    const u32 first = placeInSquare(requests.front());
    const auto turnOf = [&](const Request& request) { return (placeInSquare(request) - first) % ends.size(); };
    for (const Request& request : requests)
        ++ends[turnOf(request)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
    std::vector<Request> sorted(requests.size());
    for (const Request& request : requests) {
        std::size_t& end = ends[turnOf(request)];
        sorted[end++] = request;
    }

    const auto height = [](const Request& request) { return request.origin[2]; };
    std::size_t start = 0;
    for (const std::size_t end : ends) {
        const std::span column = std::span(sorted).subspan(start, end - start);
        if (!std::ranges::is_sorted(column, {}, height))
            std::ranges::sort(column, {}, height);
        start = end;
    }
    return sorted;
}

} // namespace

RequestQueue::RequestQueue(unsigned workers, bool groupsSquares)
    : squareMask_(~((groupsSquares ? kSquareSide * kChunkSide : kChunkSide) - 1)), stretches_(workers) {}

u64 RequestQueue::keyOf(const Request& request) const {
    const auto along = [&](int axis) { return static_cast<u32>(request.origin[axis]) & squareMask_; };
    return u64{along(0)} << 32 | along(1);
}

RequestQueue::Square& RequestQueue::openSquare(u64 key) {
    const auto [entry, isNew] = newest_.try_emplace(key);
    u64& number = entry->second;
    // A save does not wait for what is asked after it.
    if (isNew || (!saves_.empty() && number < saves_.back().squaresBefore)) {
        number = squaresMade();
        squares_.emplace_back();
    }
    return squareAt(number);
}

void RequestQueue::add(const Batch& batch) {
    const std::lock_guard lock(mutex_);
    Square* square = nullptr;
    for (const Request& request : batch.requests) {
        if (square == nullptr || keyOf(square->requests.front()) != keyOf(request))
            square = &openSquare(keyOf(request));
        square->requests.push_back(request);
        ++square->waiting;
    }
    waiting_ += batch.requests.size();
    messages_ += batch.messages;
    changed_.notify_one();
}

void RequestQueue::addSave(u64 lineNumber) {
    const std::lock_guard lock(mutex_);
    saves_.push_back({lineNumber, squaresMade()});
    savesChanged_.notify_one();
}

void RequestQueue::close(bool discards) {
    const std::lock_guard lock(mutex_);
    isClosed_ = true;
    if (discards) {
        isDiscarded_ = true;
        saves_.clear();
    }
    savesChanged_.notify_one();
    changed_.notify_all();
}

RequestQueue::Stretch RequestQueue::beginOldestSquare() {
    const u64 number = squaresBegun_++;
    std::vector<Request>& requests = squareAt(number).requests;
    if (const auto newest = newest_.find(keyOf(requests.front())); newest->second == number)
        newest_.erase(newest);
    requests = inRows(requests);
    return {number, requests};
}

RequestQueue::Stretch RequestQueue::splitLongestStretch() {
    Stretch& longest = *std::ranges::max_element(stretches_, {}, [](const Stretch& s) { return s.requests.size(); });
    const std::span whole = longest.requests;
    const std::span toMiddle = whole.first(whole.size() / 2 + 1);
    const std::size_t kept = toMiddle.size() - countColumn(toMiddle.rbegin(), toMiddle.rend());
    longest.requests = whole.first(kept);
    return {longest.square, whole.subspan(kept)};
}

bool RequestQueue::take(unsigned worker, Batch& batch, bool waits) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waits || isClosed_ || waiting_ > 0 || !messages_.empty(); });
    batch.messages = std::exchange(messages_, {});
    batch.requests.clear();
    if (waiting_ == 0 || isDiscarded_)
        return !batch.messages.empty();

    Stretch& stretch = stretches_[worker];
    if (stretch.requests.empty())
        stretch = squaresBegun_ < squaresMade() ? beginOldestSquare() : splitLongestStretch();
    // Batches shrink towards the end, so that all workers finish together.
    const std::size_t share = std::min(waiting_ / (2 * stretches_.size()), kRequestsInBatch);
    do {
        const std::span column = stretch.requests.first(countColumn(stretch.requests.begin(), stretch.requests.end()));
        batch.requests.insert(batch.requests.end(), column.begin(), column.end());
        stretch.requests = stretch.requests.subspan(column.size());
    } while (!stretch.requests.empty() && batch.requests.size() < share);
    batch.ticket = stretch.square;

    Square& square = squareAt(stretch.square);
    ++square.unretiredBatches;
    square.waiting -= batch.requests.size();
    waiting_ -= batch.requests.size();
    batch.takenBefore = std::exchange(taken_, taken_ + batch.requests.size());
    batch.waitingAfter = waiting_;
    if (waiting_ > 0)
        changed_.notify_one();
    return true;
}

void RequestQueue::retire(std::span<const u64> tickets) {
    const std::lock_guard lock(mutex_);
    for (const u64 ticket : tickets)
        --squareAt(ticket).unretiredBatches;
    while (!squares_.empty() && squares_.front().waiting == 0 && squares_.front().unretiredBatches == 0) {
        squares_.pop_front();
        ++squaresRetired_;
    }
    if (isSaveDue())
        savesChanged_.notify_one();
}

bool RequestQueue::isSaveDue() const { return !saves_.empty() && saves_.front().squaresBefore <= squaresRetired_; }

std::vector<u64> RequestQueue::takeSaves() {
    std::unique_lock lock(mutex_);
    savesChanged_.wait(lock, [&] { return isSaveDue() || (isClosed_ && saves_.empty()); });
    std::vector<u64> lineNumbers;
    for (; isSaveDue(); saves_.pop_front())
        lineNumbers.push_back(saves_.front().lineNumber);
    return lineNumbers;
}

} // namespace woglac::protocol
