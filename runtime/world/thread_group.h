#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace woglac {

/// Threads that share one task, and give it up together when any of them throws.
class ThreadGroup {
public:
    /// `onFailure` hears of the first failure at once, on the thread that had it, and must make the others return.
    explicit ThreadGroup(std::function<void(const std::exception&)> onFailure) : onFailure_(std::move(onFailure)) {}

    /// Runs `part` on each of `count` new threads. That the system refuses one is a failure like any other.
    void start(unsigned count, const std::function<void()>& part);
    /// Runs `part` on the calling thread.
    void runHere(const std::function<void()>& part);

    /// Gives whether all threads have ended within that time.
    bool waitFor(std::chrono::milliseconds time);
    /// Waits for all threads, and gives the first failure, or null.
    std::exception_ptr join();

private:
    void noteFailure(const std::exception& failure);

    std::function<void(const std::exception&)> onFailure_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t ended_ = 0;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

} // namespace woglac
