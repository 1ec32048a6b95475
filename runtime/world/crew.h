#pragma once

#include "runtime/world/disc.h"
#include "runtime/world/worker_pool.h"

namespace woglac {

/// Works through chunk columns on several threads, each with a worker. Columns go out in square patches, so that a
/// worker finds most neighbours in its own caches, and all threads stay close together and share the rest.
///
/// Each call returns when its jobs are done. If one throws, no more are started, and the call throws the same.
class Crew {
public:
    Crew(engine::Engine& engine, unsigned threads, bool measuresCosts = false)
        : workers_(engine, threads, measuresCosts), threads_(threads) {}

    void forEachColumn(const ChunkGrid& grid, const std::function<void(engine::Worker&, std::size_t column)>& job);

    using ColumnJob = std::function<void(engine::Worker&, const ChunkGrid& part, std::size_t column)>;
    /// Goes region by region, so that only one or two are unfinished at a time. A job gets one region's part of a
    /// column. `reportProgress` runs on the calling thread ten times a second.
    void forEachColumn(const ChunkSet& chunks, const ColumnJob& job, const std::function<void()>& reportProgress);
    /// The same, from the centre outwards.
    void forEachColumn(const ChunkDisc& chunks, const ColumnJob& job, const std::function<void()>& reportProgress);

    /// For work that is not made of columns: a job for each index below `count`.
    void forEach(u64 count, const std::function<void(engine::Worker&, u64)>& job,
                 const std::function<void()>& reportProgress = {}, u64 chunksPerJob = 1);

    /// Starts no more jobs, in the call that is running. Any thread may call it.
    void stop() { isStopped_ = true; }

    /// For each field, summed over the threads.
    WorkerPool::Costs costs() const { return workers_.costs(); }

private:
    struct Patches;

    Patches patchesOver(i32 width, i32 depth, u64 columnsInAll) const;
    void work(engine::Worker& worker, const ChunkGrid& grid, const Patches& patches, u64 patch,
              const ColumnJob& job) const;

    WorkerPool workers_;
    unsigned threads_;
    std::atomic<bool> isStopped_ = false;
};

} // namespace woglac
