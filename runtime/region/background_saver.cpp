#include "runtime/region/background_saver.h"

#include "runtime/region/result.h"

#include <system_error>

namespace woglac::region {

void BackgroundSaver::start(std::optional<std::chrono::milliseconds> interval) {
    const std::scoped_lock lock(lifecycle, mutex);
    if (running)
        return;
    try {
        thread = std::thread([this, interval] { run(interval); });
    } catch (const std::system_error& error) {
        fail(ErrorCode::Io, "cannot start the saving thread: {}", error.what());
    }
    running = true;
}

void BackgroundSaver::stop() {
    const std::lock_guard joining(lifecycle);
    {
        const std::lock_guard lock(mutex);
        running = false;
    }
    wake.notify_one();
    if (thread.joinable())
        thread.join();
}

void BackgroundSaver::request() {
    if (requested || !running)
        return;
    const std::lock_guard lock(mutex);
    if (running)
        requested = true;
    wake.notify_one();
}

void BackgroundSaver::run(std::optional<std::chrono::milliseconds> interval) {
    const auto isCalled = [&] { return requested || !running; };
    std::unique_lock lock(mutex);
    for (;;) {
        if (interval)
            wake.wait_for(lock, *interval, isCalled);
        else
            wake.wait(lock, isCalled);
        if (!requested.exchange(false) && !running)
            return;
        lock.unlock();
        job();
        lock.lock();
    }
}

} // namespace woglac::region
