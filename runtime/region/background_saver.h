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
    explicit BackgroundSaver(std::function<void()> saveJob) : job(std::move(saveJob)) {}
    ~BackgroundSaver() { stop(); }

    /// Does nothing if the thread is running.
    void start(std::optional<std::chrono::milliseconds> interval);
    /// Lets the thread finish what was requested, and joins it.
    void stop();
    /// Any number of requests during a run cause exactly one more. Does nothing without the thread.
    void request();

private:
    void run(std::optional<std::chrono::milliseconds> interval);

    std::function<void()> job;
    /// Held while the thread is started or joined.
    std::mutex lifecycle;
    std::thread thread;

    std::mutex mutex;
    std::condition_variable wake;
    /// Written under `mutex`. Atomic so that a request which would change nothing takes no lock.
    std::atomic<bool> running = false;
    std::atomic<bool> requested = false;
};

} // namespace woglac::region
