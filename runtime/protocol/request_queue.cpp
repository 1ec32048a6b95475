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

void RequestQueue::close(bool discards) {
    const std::lock_guard lock(mutex_);
    isClosed_ = true;
    if (discards) {
        open_.clear();
        columns_.clear();
    }
    changed_.notify_all();
}

bool RequestQueue::take(Batch& batch, bool waits) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waits || isClosed_ || !columns_.empty() || !messages_.empty(); });
    batch.messages = std::exchange(messages_, {});
    batch.requests.clear();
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
    }
    return !batch.requests.empty() || !batch.messages.empty();
}

} // namespace woglac::protocol
