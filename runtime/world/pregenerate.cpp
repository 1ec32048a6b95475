#include "runtime/world/pregenerate.h"

#include <algorithm>
#include <future>

namespace woglac {
namespace {

constexpr auto kProgressInterval = std::chrono::milliseconds(100);

/// Hands out square patches of columns, region by region. All threads then work close together: they share cached
/// neighbours, and only a region or two are unsaved and unfinished at a time.
class Job {
public:
    Job(engine::Engine& engine, StoredWorld& store, const Area& area, unsigned threads)
        : engine_(engine), store_(store), area_(area),
          patchSide_(area.chunkCount() >= threads * region::kRegionSlots ? 4 : 1) {}

    void work() {
        engine::Worker worker(engine_);
        std::vector<std::byte> scratch(region::kMaxChunkBytes);
        const i32 across = kRegionSide / patchSide_;
        const u64 perRegion = across * across;
        for (u64 patch = 0; !isOver() && (patch = nextPatch_++) < area_.regionCount() * perRegion;) {
            const auto [first, last] = area_.partIn(patch / perRegion);
            const auto inRegion = static_cast<i32>(patch % perRegion);
            const i32 left = first[0] + inRegion / across * patchSide_,
                      front = first[1] + inRegion % across * patchSide_;
            for (i32 x = left; x <= std::min(last[0], left + patchSide_ - 1); ++x)
                for (i32 y = front; y <= std::min(last[1], front + patchSide_ - 1) && !isOver(); ++y)
                    fillColumn(worker, {{x, y, first[2]}, {x, y, last[2]}}, scratch.data());
        }
    }

    void stop() { isStopped_ = true; }

    PregenProgress progress() const {
        const auto countOf = [&](StoredWorld::Provision provision) {
            return counts_[static_cast<int>(provision)].load();
        };
        using enum StoredWorld::Provision;
        return {area_.chunkCount() * engine_.plan().outputs.size(), countOf(Generated), countOf(WasStored),
                countOf(Failed)};
    }

private:
    bool isOver() const { return isStopped_ || store_.hasFailed(); }

    void fillColumn(engine::Worker& worker, const Area::Box& column, std::byte* scratch) {
        std::array<u64, 3> counts{};
        for (i32 z = column.first[2]; z <= column.last[2]; ++z) {
            const Int3 origin{column.first[0] * kChunkSide, column.first[1] * kChunkSide, z * kChunkSide};
            for (const ir::Output& output : engine_.plan().outputs)
                ++counts[static_cast<int>(store_.provide(worker, output, origin, scratch))];
        }
        for (std::size_t i = 0; i < counts.size(); ++i)
            counts_[i] += counts[i];
    }

    engine::Engine& engine_;
    StoredWorld& store_;
    const Area& area_;
    const i32 patchSide_; ///< A small area goes column by column, so that every thread gets some.
    std::atomic<u64> nextPatch_ = 0;
    std::atomic<bool> isStopped_ = false;
    std::array<std::atomic<u64>, 3> counts_{}; ///< By provision.
};

} // namespace

PregenProgress pregenerate(engine::Engine& engine, StoredWorld& store, const Area& area, const PregenOptions& options) {
    Job job(engine, store, area, options.threads);
    std::vector<std::future<void>> workers;
    try {
        workers.reserve(options.threads);
        for (unsigned i = 0; i < options.threads; ++i)
            workers.push_back(std::async(std::launch::async, [&job] {
                try {
                    job.work();
                } catch (...) {
                    job.stop();
                    throw;
                }
            }));
        for (std::future<void>& worker : workers) {
            while (worker.wait_for(kProgressInterval) == std::future_status::timeout)
                if (options.onProgress && !options.onProgress(job.progress()))
                    job.stop();
            worker.get();
        }
    } catch (...) {
        // The futures wait for their threads as they are destroyed.
        job.stop();
        throw;
    }
    return job.progress();
}

} // namespace woglac
