#pragma once

#include "runtime/engine/worker.h"

#include <thread>

namespace woglac::capi {

/// Lends an engine's workers to threads that we do not own, without a lock. A busy thread gets the same worker each
/// time, with its caches warm, and there are about as many workers as calls have ever overlapped.
class WorkerPool {
public:
    explicit WorkerPool(engine::Engine& engine)
        : engine_(engine), slots_(std::max(8u, 2 * std::thread::hardware_concurrency())) {}

    /// If `work` throws, its worker may be in any state, and is not used again.
    template <class Work>
    void withWorker(const Work& work) {
        std::unique_ptr<engine::Worker> worker = take();
        work(*worker);
        putBack(std::move(worker));
    }

private:
    /// Owns an idle worker, or is null. Each has a cache line to itself.
    struct alignas(64) Slot {
        ~Slot() { delete worker.load(); }

        std::atomic<engine::Worker*> worker = nullptr;
    };

    /// Each thread starts its searches at a slot of its own.
    std::atomic<engine::Worker*>& slotAt(std::size_t step) {
        static std::atomic<std::size_t> threadCount = 0;
        thread_local const std::size_t home = threadCount++;
        return slots_[(home + step) % slots_.size()].worker;
    }

    std::unique_ptr<engine::Worker> take() {
        for (std::size_t step = 0; step < slots_.size(); ++step)
            if (auto& slot = slotAt(step); slot.load(std::memory_order_relaxed) != nullptr)
                if (engine::Worker* idle = slot.exchange(nullptr))
                    return std::unique_ptr<engine::Worker>(idle);
        return std::make_unique<engine::Worker>(engine_);
    }

    /// A worker that was in the way moves on to the next slot, and is freed if all are full.
    void putBack(std::unique_ptr<engine::Worker> worker) {
        for (std::size_t step = 0; worker && step < slots_.size(); ++step)
            worker.reset(slotAt(step).exchange(worker.release()));
    }

    engine::Engine& engine_;
    std::vector<Slot> slots_;
};

} // namespace woglac::capi
