#pragma once

#include "runtime/engine/worker.h"

namespace woglac {

/// Where any thread, ours or a host's, gets a worker, without a lock. A busy thread gets the same worker each time,
/// with its caches warm, and there are about as many workers as calls have ever overlapped.
class WorkerPool {
public:
    using Costs = engine::Instruments::Costs;

    /// `threads` is how many are expected at once. More can be served, if more slowly.
    WorkerPool(engine::Engine& engine, unsigned threads, bool measuresCosts = false);

    /// If `work` throws, its worker may be in any state, and is not used again.
    template <class Work>
    void withWorker(const Work& work) {
        std::unique_ptr<engine::Worker> worker = take();
        work(*worker);
        putBack(std::move(worker));
    }

    /// For each field, summed over the workers, which must all be idle.
    Costs costs() const;

private:
    /// Owns an idle worker, or is null. Each has a cache line to itself.
    struct alignas(64) Slot {
        ~Slot() { delete worker.load(); }

        std::atomic<engine::Worker*> worker = nullptr;
    };

    std::atomic<engine::Worker*>& slotAt(std::size_t step);
    std::unique_ptr<engine::Worker> take();
    void putBack(std::unique_ptr<engine::Worker> worker);
    engine::Instruments newInstruments();

    engine::Engine& engine_;
    const bool measuresCosts_;
    std::mutex addingCosts_;
    std::deque<Costs> costs_; ///< For each worker that there has been.
    std::vector<Slot> slots_;
};

} // namespace woglac
