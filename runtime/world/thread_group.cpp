#include "runtime/world/thread_group.h"

namespace woglac {

void ThreadGroup::start(unsigned count, const std::function<void()>& part) {
    runHere([&] {
        for (unsigned i = 0; i < count; ++i)
            threads_.emplace_back([this, part] {
                runHere(part);
                const std::lock_guard lock(mutex_);
                ++ended_;
                changed_.notify_one();
            });
    });
}

void ThreadGroup::runHere(const std::function<void()>& part) {
    try {
        part();
    } catch (const std::exception& failure) {
        noteFailure(failure);
    }
}

void ThreadGroup::noteFailure(const std::exception& failure) {
    const std::lock_guard lock(mutex_);
    if (failure_)
        return;
    failure_ = std::current_exception();
    onFailure_(failure);
}

bool ThreadGroup::waitFor(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, time, [&] { return ended_ == threads_.size(); });
}

std::exception_ptr ThreadGroup::join() {
    threads_.clear();
    ended_ = 0;
    return failure_;
}

} // namespace woglac
