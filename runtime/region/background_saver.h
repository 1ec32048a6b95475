#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace woglac::region {

/// One thread that runs a job on request and, optionally, at an interval. Thread-safe.
class BackgroundSaver {
public:
    explicit BackgroundSaver(std::function<void()> job) : job_(std::move(job)) {}
    ~BackgroundSaver() { stop(); }

    /// If the thread is running, only its interval changes.
    void start(std::optional<std::chrono::milliseconds> interval);
    /// Lets the thread finish what was requested, and joins it.
    void stop();
    /// Any number of requests during a run cause exactly one more. Does nothing without the thread.
    void request();

private:
    void run();

    std::function<void()> job_;
    /// Held while the thread is started or joined.
    std::mutex lifecycle_;
    std::thread thread_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<std::chrono::milliseconds> interval_;
    /// Written under `mutex_`. Atomic so that a request which would change nothing takes no lock.
    std::atomic<bool> running_ = false;
    std::atomic<bool> requested_ = false;
};

} // namespace woglac::region
