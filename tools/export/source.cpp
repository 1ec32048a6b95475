#include "tools/export/source.h"

#include "runtime/world/sampling.h"

#include <fmt/format.h>

#include <condition_variable>

namespace woglac::exporting {
namespace {

/// Runs numbered writes in order, and holds back the threads that are too far ahead.
class WriteQueue {
public:
    explicit WriteQueue(u64 window) : window_(window) {}

    /// Gives false if the work was abandoned.
    bool waitForRoom(u64 index) {
        std::unique_lock lock(mutex_);
        advanced_.wait(lock, [&] { return isAbandoned_ || index < next_ + window_; });
        return !isAbandoned_;
    }

    void submit(u64 index, Source::Write write) {
        const std::lock_guard lock(mutex_);
        waiting_.emplace(index, std::move(write));
        while (auto due = waiting_.extract(next_)) {
            due.mapped()();
            ++next_;
        }
        advanced_.notify_all();
    }

    void abandon() {
        const std::lock_guard lock(mutex_);
        isAbandoned_ = true;
        advanced_.notify_all();
    }

private:
    const u64 window_;
    std::mutex mutex_;
    std::condition_variable advanced_;
    std::map<u64, Source::Write> waiting_;
    u64 next_ = 0;
    bool isAbandoned_ = false;
};

} // namespace

Tiling::Tiling(const Box& area, Int3 size, Int3 origin) : area_(area), size_(size) {
    for (int axis = 0; axis < 3; ++axis) {
        first_[axis] = origin[axis] + floorDivide(i64{area.low[axis]} - origin[axis], size[axis]) * size[axis];
        counts_[axis] = (area.high[axis] - first_[axis]) / size[axis] + 1;
    }
}

Box Tiling::operator[](u64 index) const {
    Box tile{};
    for (int axis = 0; axis < 3; ++axis) {
        const i64 low = first_[axis] + static_cast<i64>(index % counts_[axis]) * size_[axis];
        tile.low[axis] = static_cast<i32>(std::max<i64>(low, area_.low[axis]));
        tile.high[axis] = static_cast<i32>(std::min<i64>(low + size_[axis] - 1, area_.high[axis]));
        index /= counts_[axis];
    }
    return tile;
}

Source::Source(engine::Engine& engine, const std::vector<std::string>& uids, Options options)
    : output_(engine.plan().outputs.front()), uids_(uids), options_(std::move(options)),
      crew_(engine, options_.threads), seen_(UINT16_MAX + 1) {}

void Source::checkInterruption() const {
    if (options_.isInterrupted())
        throw Interrupted();
}

ir::Produced Source::fetch(engine::Worker& worker, Int3 origin, std::byte* payload) {
    checkInterruption();
    const ir::Produced produced =
        options_.store != nullptr
            ? options_.store->fetch(worker, output_, origin, payload)
            : ir::Produced{payloadBytes(output_), worker.generateUnlessUniform(output_, origin, payload)};
    const std::span<const u16> ids =
        produced.onlyBlock ? std::span(&*produced.onlyBlock, 1)
                           : std::span(reinterpret_cast<const u16*>(payload), produced.bytes / sizeof(u16));
    for (const u16 id : ids) {
        if (seen_[id].load(std::memory_order_relaxed))
            continue;
        if (id >= uids_.size() || uids_[id].empty())
            throw std::runtime_error(fmt::format("the edited chunk at {} has the block ID {}, which has no UID",
                                                 fmt::join(origin, ","), id));
        seen_[id] = true;
    }
    return produced;
}

Source::Reader Source::readerFor(engine::Worker& worker) {
    return {worker,
            games::BlockReader([this, &worker](Int3 at, std::byte* payload) { return fetch(worker, at, payload); })};
}

void Source::forEachPart(u64 count, const std::function<Box(u64)>& partAt, const Prepare& prepare) {
    WriteQueue queue(4 * u64{options_.threads});
    std::atomic<double> done = 0;
    const auto job = [&](engine::Worker& worker, u64 index) {
        if (!queue.waitForRoom(index))
            return;
        try {
            checkInterruption();
            const Box part = partAt(index);
            Reader reader = readerFor(worker);
            queue.submit(index, part.isEmpty() ? Write([] {}) : prepare(reader, part));
            if (part.meets(area()))
                done += part.clippedTo(area()).volume();
        } catch (...) {
            queue.abandon();
            throw;
        }
    };
    const double chunksPerJob = area().volume() / kChunkCells / static_cast<double>(count);
    crew_.forEach(count, job, [&] { options_.onProgress(done / area().volume()); }, static_cast<u64>(chunksPerJob) + 1);
}

void Source::forEachPart(const Tiling& tiling, const Prepare& prepare) {
    forEachPart(tiling.count(), [&](u64 index) { return tiling[index]; }, prepare);
}

void Source::withReader(const std::function<void(Reader&)>& work) {
    crew_.forEach(1, [&](engine::Worker& worker, u64) {
        Reader reader = readerFor(worker);
        work(reader);
    });
}

} // namespace woglac::exporting
