#pragma once

#include <array>
#include <atomic>
#include <shared_mutex>

namespace woglac::region {

/// A shared mutex for something that every thread reads for every chunk and that rarely changes. Readers of a plain
/// one all write to the same cache line; here each thread has its own stripe, and a writer takes them all.
class StripedMutex {
public:
    void lock_shared() { ownStripe().lock_shared(); }
    void unlock_shared() { ownStripe().unlock_shared(); }

    void lock() {
        for (Stripe& stripe : stripes_)
            stripe.mutex.lock();
    }

    void unlock() {
        for (Stripe& stripe : stripes_)
            stripe.mutex.unlock();
    }

private:
    struct alignas(64) Stripe {
        std::shared_mutex mutex;
    };

    std::shared_mutex& ownStripe() {
        static std::atomic<std::size_t> threads = 0;
        thread_local const std::size_t number = threads++;
        return stripes_[number % stripes_.size()].mutex;
    }

    std::array<Stripe, 16> stripes_;
};

} // namespace woglac::region
