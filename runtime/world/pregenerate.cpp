#include "runtime/world/pregenerate.h"

#include "runtime/world/crew.h"

namespace woglac {
namespace {

PregenProgress fillColumn(StoredWorld& store, std::span<const ir::Output> outputs, engine::Worker& worker,
                          const ChunkGrid& grid, std::size_t column) {
    alignas(64) std::array<std::byte, region::kMaxChunkBytes> scratch;
    PregenProgress counts;
    for (int layer = 0; layer < grid.counts[2]; ++layer) {
        for (const ir::Output& output : outputs) {
            switch (store.provide(worker, output, grid.origin(column, layer), scratch.data())) {
            case StoredWorld::Provision::Generated: ++counts.generated; break;
            case StoredWorld::Provision::WasStored: ++counts.skipped; break;
            case StoredWorld::Provision::Failed: ++counts.failed; break;
            }
        }
    }
    return counts;
}

} // namespace

PregenProgress pregenerate(engine::Engine& engine, StoredWorld& store, const PregenArea& area,
                           const PregenOptions& options) {
    const std::span<const ir::Output> outputs = engine.plan().outputs;
    std::atomic<u64> generated = 0, skipped = 0, failed = 0;
    const u64 total = std::visit([](const auto& chunks) { return chunks.chunkCount(); }, area) * outputs.size();
    const auto progress = [&] { return PregenProgress{total, generated, skipped, failed}; };

    Crew crew(engine, options.threads);
    const auto job = [&](engine::Worker& worker, const ChunkGrid& part, std::size_t column) {
        const PregenProgress counts = fillColumn(store, outputs, worker, part, column);
        generated += counts.generated;
        skipped += counts.skipped;
        failed += counts.failed;
        if (store.hasFailed())
            crew.stop();
    };
    const auto report = [&] {
        if (options.onProgress && !options.onProgress(progress()))
            crew.stop();
    };
    std::visit([&](const auto& chunks) { crew.forEachColumn(chunks, job, report); }, area);
    return progress();
}

} // namespace woglac
