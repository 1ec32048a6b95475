#include "runtime/region/background_saver.h"

#include "compiler/support/platform.h"
#include "runtime/region/error.h"

#include <system_error>

namespace woglac::region {

void BackgroundSaver::start(std::optional<std::chrono::milliseconds> interval) {
    const std::scoped_lock lock(lifecycle_, mutex_);
    interval_ = interval;
    wake_.notify_one();
    if (running_)
        return;
    try {
        const platform::SignalsBlocked blocked;
        thread_ = std::thread([this] { run(); });
    } catch (const std::system_error& error) {
        fail(ErrorCode::Io, "cannot start the saving thread: {}", error.what());
    }
    running_ = true;
}

void BackgroundSaver::stop() {
    const std::lock_guard joining(lifecycle_);
    {
        const std::lock_guard lock(mutex_);
        running_ = false;
    }
    wake_.notify_one();
    if (thread_.joinable())
        thread_.join();
}

void BackgroundSaver::request() {
    if (requested_ || !running_)
        return;
    const std::lock_guard lock(mutex_);
    if (running_)
        requested_ = true;
    wake_.notify_one();
}

void BackgroundSaver::run() {
    std::unique_lock lock(mutex_);
    for (;;) {
        const auto interval = interval_;
        const auto isCalled = [&] { return requested_ || !running_ || interval_ != interval; };
        if (interval)
            wake_.wait_for(lock, *interval, isCalled);
        else
            wake_.wait(lock, isCalled);
        if (!requested_.exchange(false) && !running_)
            return;
        lock.unlock();
        job_();
        lock.lock();
    }
}

} // namespace woglac::region
