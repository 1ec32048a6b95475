#include "runtime/protocol/request_queue.h"

#include <utility>

namespace woglac::protocol {
namespace {

/// A batch ends with the column in which it reaches this size. No other worker can help with it.
constexpr std::size_t kRequestsInBatch = 64;

std::span<Request> takeColumn(std::span<Request>& requests) {
    const std::size_t count = countColumn(requests.begin(), requests.end());
    return std::exchange(requests, requests.subspan(count)).first(count);
}

bool isAny(const Request&) { return true; }

} // namespace

RequestQueue::RequestQueue(unsigned workers, bool groupsSquares, std::function<void()> onUrgency)
    : groupsSquares_(groupsSquares), onUrgency_(std::move(onUrgency)), stretches_(workers) {}

RequestQueue::Entry& RequestQueue::openSquare(const Request& request) {
    const u64 key = Square::keyOf(request, groupsSquares_);
    const auto after = byKey_.upper_bound({key, ~u64{0}});
    if (after != byKey_.begin() && std::prev(after)->first == key) {
        const u64 number = std::prev(after)->second;
        // A save does not wait for what is asked after it.
        if (Entry& newest = squares_.at(number);
            newest.square.isOpen() && (saves_.empty() || number >= saves_.back().squaresBefore))
            return newest;
    }
    if (nearest_)
        nearest_->push({distanceTo(focus_, request, true), {squaresMade_}});
    byKey_.emplace_hint(after, key, squaresMade_);
    return squares_[squaresMade_++];
}

void RequestQueue::add(const Batch& batch) {
    const std::lock_guard lock(mutex_);
    Entry* entry = nullptr;
    u64 lastKey = 0;
    for (const Request& request : batch.requests) {
        const u64 key = Square::keyOf(request, groupsSquares_);
        if (std::exchange(lastKey, key) != key || entry == nullptr)
            entry = &openSquare(request);
        entry->square.add(request);
        ++entry->waiting;
        if (isFocused() && !isUrgent_ && distanceTo(focus_, request) < lastDistance_)
            urge();
    }
    waiting_ += batch.requests.size();
    messages_ += batch.messages;
    infos_ += batch.infos;
    changed_.notify_one();
}

void RequestQueue::addSave(u64 lineNumber) {
    const std::lock_guard lock(mutex_);
    saves_.push_back({lineNumber, squaresMade_});
    savesChanged_.notify_one();
}

void RequestQueue::urge() {
    isUrgent_ = true;
    onUrgency_();
}

void RequestQueue::setFocus(Focus focus) {
    const std::lock_guard lock(mutex_);
    focus_ = std::move(focus);
    nearest_.reset();
    lastDistance_ = INFINITY;
    if (isFocused() && waiting_ > 0)
        urge();
}

template <class Test>
void RequestQueue::move(const Stretch& stretch, Batch& batch, Test test) {
    const std::size_t before = batch.requests.size();
    for (Request& request : stretch.requests) {
        if (request.isTaken || !test(request))
            continue;
        batch.requests.push_back(request);
        request.isTaken = true;
    }
    const std::size_t moved = batch.requests.size() - before;
    if (moved == 0)
        return;
    Entry& entry = squares_.at(stretch.square);
    entry.unretiredBatches += before == 0 ? 1 : 0;
    entry.waiting -= moved;
    waiting_ -= moved;
    batch.ticket = stretch.square;
}

void RequestQueue::cancelIn(u64 number, const std::optional<Request>& which) {
    Square& square = squares_.at(number).square;
    if (cancelled_.empty() || cancelled_.back().ticket != number)
        cancelled_.push_back({.ticket = number, .isCancelled = true});
    move({number, which ? square.around(*which) : square.all()}, cancelled_.back(), [&](const Request& request) {
        return request.isData() && (!which || (request.origin == which->origin && request.output == which->output &&
                                               request.options.isBare == which->options.isBare));
    });
    if (cancelled_.back().requests.empty())
        cancelled_.pop_back();
}

void RequestQueue::cancel(const Cancel& cancel) {
    const std::lock_guard lock(mutex_);
    const u64 key = cancel.request ? Square::keyOf(*cancel.request, groupsSquares_) : 0;
    for (auto at = byKey_.lower_bound({key, 0}); at != byKey_.end() && (!cancel.request || at->first == key); ++at)
        if (squares_.at(at->second).waiting > 0)
            cancelIn(at->second, cancel.request);
    changed_.notify_one();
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

/// Batches shrink towards the end, so that all workers finish together. All but plain data is dear by the column.
bool RequestQueue::hasRoom(const Batch& batch) const {
    const std::vector<Request>& taken = batch.requests;
    return taken.empty() ||
           (taken.size() < std::min((waiting_ + taken.size()) / (2 * stretches_.size()), kRequestsInBatch) &&
            taken.back().isData() && taken.back().options.stepBits == 0 && !batch.isUrgent);
}

RequestQueue::Stretch RequestQueue::nextStretch() {
    if (const auto oldest = squares_.lower_bound(squaresBegun_); oldest != squares_.end()) {
        squaresBegun_ = oldest->first + 1;
        return {oldest->first, oldest->second.square.sorted()};
    }
    Stretch& longest = *std::ranges::max_element(stretches_, {}, [](const Stretch& s) { return s.requests.size(); });
    const std::span whole = longest.requests;
    const std::span toMiddle = whole.first(whole.size() / 2 + 1);
    const std::size_t kept = toMiddle.size() - countColumn(toMiddle.rbegin(), toMiddle.rend());
    longest.requests = whole.first(kept);
    return {longest.square, whole.subspan(kept)};
}

void RequestQueue::takeInOrder(Stretch& stretch, Batch& batch) {
    while (batch.requests.empty()) {
        if (stretch.requests.empty())
            stretch = nextStretch();
        while (!stretch.requests.empty() && hasRoom(batch))
            move({stretch.square, takeColumn(stretch.requests)}, batch, isAny);
    }
}

void RequestQueue::takeNearest(Batch& batch) {
    if (!nearest_) {
        nearest_.emplace();
        for (const auto& [number, entry] : squares_)
            nearest_->push({distanceTo(focus_, entry.square.any(), true), {number}});
    }
    while (!nearest_->empty() && hasRoom(batch) &&
           (batch.requests.empty() || nearest_->top().stretch.square == batch.ticket)) {
        const auto [distance, stretch] = nearest_->top();
        nearest_->pop();
        const auto entry = squares_.find(stretch.square);
        if (entry == squares_.end())
            continue;
        if (!stretch.requests.empty()) {
            move(stretch, batch, isAny);
            lastDistance_ = distance;
            continue;
        }
        for (std::span rest = entry->second.square.sorted(); !rest.empty();)
            if (const std::span column = takeColumn(rest); !std::ranges::all_of(column, &Request::isTaken))
                nearest_->push({distanceTo(focus_, column.front()), {stretch.square, column}});
    }
}

bool RequestQueue::take(unsigned worker, Batch& batch, bool waits) {
    std::unique_lock lock(mutex_);
    const auto hasWork = [&] { return waiting_ > 0 || !cancelled_.empty() || !messages_.empty() || infos_ > 0; };
    changed_.wait(lock, [&] { return !waits || isClosed_ || hasWork(); });
    if (!hasWork() || isDiscarded_)
        return false;

    if (cancelled_.empty()) {
        batch.requests.clear();
        batch.isCancelled = false;
    } else {
        batch = std::move(cancelled_.front());
        cancelled_.pop_front();
    }
    batch.messages = std::exchange(messages_, {});
    batch.infos = std::exchange(infos_, 0);
    batch.isFocused = isFocused();
    batch.isUrgent = (!batch.isCancelled || waiting_ == 0) && std::exchange(isUrgent_, false);
    if (!batch.isCancelled && waiting_ > 0) {
        if (isFocused())
            takeNearest(batch);
        else
            takeInOrder(stretches_[worker], batch);
    }
    batch.takenBefore = std::exchange(taken_, taken_ + batch.requests.size());
    batch.waitingAfter = waiting_;
    if (hasWork())
        changed_.notify_one();
    return true;
}

void RequestQueue::retire(std::span<const u64> tickets) {
    const std::lock_guard lock(mutex_);
    for (const u64 ticket : tickets) {
        Entry& entry = squares_.at(ticket);
        if (--entry.unretiredBatches > 0 || entry.waiting > 0)
            continue;
        for (Stretch& stretch : stretches_)
            stretch = stretch.square == ticket ? Stretch() : stretch;
        byKey_.erase({Square::keyOf(entry.square.any(), groupsSquares_), ticket});
        squares_.erase(ticket);
    }
    if (squares_.empty())
        nearest_.reset();
    if (isSaveDue())
        savesChanged_.notify_one();
}

bool RequestQueue::isSaveDue() const {
    return !saves_.empty() && (squares_.empty() || saves_.front().squaresBefore <= squares_.begin()->first);
}

std::vector<u64> RequestQueue::takeSaves() {
    std::unique_lock lock(mutex_);
    savesChanged_.wait(lock, [&] { return isSaveDue() || (isClosed_ && saves_.empty()); });
    std::vector<u64> lineNumbers;
    for (; isSaveDue(); saves_.pop_front())
        lineNumbers.push_back(saves_.front().lineNumber);
    return lineNumbers;
}

} // namespace woglac::protocol
