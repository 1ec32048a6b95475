#include "runtime/protocol/request_queue.h"

#include <utility>

namespace woglac::protocol {
namespace {

/// Workers that take runs of columns seldom want the same neighbours at the same time, and seldom take the lock.
constexpr std::size_t kMostColumnsInBatch = 16;
/// So that several workers can share one very tall column.
constexpr std::size_t kMostRequestsInColumn = 128;

} // namespace

void RequestQueue::add(const Batch& batch) {
    const std::lock_guard lock(mutex_);
    Column* column = nullptr;
    for (const Request& request : batch.requests) {
        if (column == nullptr || keyOf(column->front()) != keyOf(request) || column->size() == kMostRequestsInColumn) {
            Column*& open = open_[keyOf(request)];
            if (open == nullptr || open->size() == kMostRequestsInColumn)
                open = &columns_.emplace_back();
            column = open;
        }
        column->push_back(request);
    }
    messages_ += batch.messages;
    if (columns_.size() > 1)
        changed_.notify_all();
    else
        changed_.notify_one();
}

void RequestQueue::addSave(u64 lineNumber) {
    const std::lock_guard lock(mutex_);
    saves_.push_back({lineNumber, columnsTaken_ + columns_.size()});
    savesChanged_.notify_one();
}

void RequestQueue::close(bool discards) {
    const std::lock_guard lock(mutex_);
    isClosed_ = true;
    if (discards) {
        open_.clear();
        columns_.clear();
        saves_.clear();
    }
    savesChanged_.notify_one();
    changed_.notify_all();
}

bool RequestQueue::take(Batch& batch, bool waits) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waits || isClosed_ || !columns_.empty() || !messages_.empty(); });
    batch.messages = std::exchange(messages_, {});
    batch.requests.clear();
    batch.ticket = columnsTaken_;
    if (!columns_.empty())
        unretired_.push_back(batch.ticket);
    const std::size_t share = std::clamp<std::size_t>(columns_.size() / (2 * workers_), 1, kMostColumnsInBatch);
    for (std::size_t i = 0; i < share && !columns_.empty(); ++i) {
        Column& column = columns_.front();
        if (const auto open = open_.find(keyOf(column.front())); open != open_.end() && open->second == &column)
            open_.erase(open);
        const auto height = [](const Request& request) { return request.origin[2]; };
        if (!std::ranges::is_sorted(column, {}, height))
            std::ranges::sort(column, {}, height);
        batch.requests.insert(batch.requests.end(), column.begin(), column.end());
        columns_.pop_front();
        ++columnsTaken_;
    }
    return !batch.requests.empty() || !batch.messages.empty();
}

void RequestQueue::retire(std::span<const u64> tickets) {
    const std::lock_guard lock(mutex_);
    for (const u64 ticket : tickets)
        std::erase(unretired_, ticket);
    if (isSaveDue())
        savesChanged_.notify_one();
}

bool RequestQueue::isSaveDue() const {
    return !saves_.empty() && saves_.front().columnsBefore <= (unretired_.empty() ? columnsTaken_ : unretired_.front());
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
