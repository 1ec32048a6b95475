#include "runtime/world/crew.h"

#include "runtime/world/thread_group.h"

namespace woglac {
namespace {

constexpr auto kProgressInterval = std::chrono::milliseconds(100);

constexpr i32 kLongestPatchSide = 8;
/// Patches are small enough for each thread to get this many, so that all finish together.
constexpr u64 kPatchesForThread = 16;

} // namespace

/// Squares of columns that cover a rectangle, row by row.
struct Crew::Patches {
    i32 side;
    u64 inRow, count;
};

Crew::Patches Crew::patchesOver(i32 width, i32 depth, u64 columnsInAll) const {
    i32 side = kLongestPatchSide;
    while (side > 1 && columnsInAll < threads_ * kPatchesForThread * side * side)
        side /= 2;
    const u64 inRow = (width + side - 1) / side, rows = (depth + side - 1) / side;
    return {side, inRow, inRow * rows};
}

void Crew::work(engine::Worker& worker, const ChunkGrid& grid, const Patches& patches, u64 patch,
                const ColumnJob& job) const {
    const u64 width = grid.counts[0], depth = grid.counts[1];
    const u64 left = patch % patches.inRow * patches.side, front = patch / patches.inRow * patches.side;
    for (u64 y = front; y < std::min(depth, front + patches.side); ++y)
        for (u64 x = left; x < std::min(width, left + patches.side) && !isStopped_; ++x)
            job(worker, grid, y * width + x);
}

void Crew::forEachColumn(const ChunkGrid& grid, const std::function<void(engine::Worker&, std::size_t)>& job) {
    const Patches patches = patchesOver(grid.counts[0], grid.counts[1], grid.columnCount());
    const ColumnJob inGrid = [&](engine::Worker& worker, const ChunkGrid&, std::size_t column) { job(worker, column); };
    forEach(
        patches.count, [&](engine::Worker& worker, u64 patch) { work(worker, grid, patches, patch, inGrid); }, {},
        static_cast<u64>(patches.side) * patches.side * grid.counts[2]);
}

void Crew::forEachColumn(const ChunkSet& chunks, const ColumnJob& job, const std::function<void()>& reportProgress) {
    const Patches patches = patchesOver(kRegionSide, kRegionSide, chunks.chunkCount() / kRegionSide);
    const auto inRegion = [&](engine::Worker& worker, u64 patch) {
        work(worker, chunks.partIn(patch / patches.count), patches, patch % patches.count, job);
    };
    forEach(chunks.regionCount() * patches.count, inRegion, reportProgress,
            std::max<u64>(chunks.chunkCount() / std::max<u64>(chunks.regionCount() * patches.count, 1), 1));
}

void Crew::forEachColumn(const ChunkDisc& chunks, const ColumnJob& job, const std::function<void()>& reportProgress) {
    const auto inTile = [&](engine::Worker& worker, u64 index) {
        const ChunkGrid tile = chunks.tile(index);
        for (std::size_t column = 0; column < tile.columnCount() && !isStopped_; ++column)
            if (chunks.hasColumn(tile.origin(column, 0)))
                job(worker, tile, column);
    };
    forEach(chunks.tileCount(), inTile, reportProgress, chunks.chunkCount() / std::max<u64>(chunks.tileCount(), 1));
}

void Crew::forEach(u64 count, const std::function<void(engine::Worker&, u64)>& job,
                   const std::function<void()>& reportProgress, u64 chunksPerJob) {
    isStopped_ = false;
    std::atomic<u64> next = 0;
    const auto takeJobs = [&](engine::Worker& worker) {
        for (u64 index = next++; index < count && !isStopped_; index = next++) {
            worker.engine().code().expect(index * chunksPerJob, (count - index) * chunksPerJob);
            job(worker, index);
        }
    };
    ThreadGroup threads([this](const std::exception&) { stop(); });
    threads.start(threads_, [&] { workers_.withWorker(takeJobs); });
    while (reportProgress && !threads.waitFor(kProgressInterval))
        threads.runHere(reportProgress);
    if (const std::exception_ptr failure = threads.join())
        std::rethrow_exception(failure);
}

} // namespace woglac
