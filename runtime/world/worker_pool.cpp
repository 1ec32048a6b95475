#include "runtime/world/worker_pool.h"

namespace woglac {

WorkerPool::WorkerPool(engine::Engine& engine, unsigned threads, bool measuresCosts)
    : engine_(engine), measuresCosts_(measuresCosts), slots_(std::max(8u, 2 * threads)) {}

WorkerPool::Costs WorkerPool::costs() const {
    Costs total;
    for (const Costs& costs : costs_) {
        total.resize(costs.size());
        for (ir::FieldId field : costs.ids()) {
            total[field].time += costs[field].time;
            total[field].runs += costs[field].runs;
        }
    }
    return total;
}

/// Each thread starts its searches at a slot of its own.
std::atomic<engine::Worker*>& WorkerPool::slotAt(std::size_t step) {
    static std::atomic<std::size_t> threadCount = 0;
    thread_local const std::size_t home = threadCount++;
    return slots_[(home + step) % slots_.size()].worker;
}

std::unique_ptr<engine::Worker> WorkerPool::take() {
    for (std::size_t step = 0; step < slots_.size(); ++step)
        if (auto& slot = slotAt(step); slot.load(std::memory_order_relaxed) != nullptr)
            if (engine::Worker* idle = slot.exchange(nullptr))
                return std::unique_ptr<engine::Worker>(idle);
    return std::make_unique<engine::Worker>(engine_, newInstruments());
}

/// A worker that was in the way moves on to the next slot, and is freed if all are full.
void WorkerPool::putBack(std::unique_ptr<engine::Worker> worker) {
    for (std::size_t step = 0; worker && step < slots_.size(); ++step)
        worker.reset(slotAt(step).exchange(worker.release()));
}

engine::Instruments WorkerPool::newInstruments() {
    if (!measuresCosts_)
        return {};
    const std::lock_guard lock(addingCosts_);
    return {.costs = &costs_.emplace_back()};
}

} // namespace woglac
