#pragma once

#include "compiler/support/stack.h"
#include "runtime/engine/biome_map.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/spawner.h"

#include <chrono>
#include <deque>
#include <unordered_map>

namespace woglac::engine {

using structures::Frame;

/// What a tool may watch while a worker runs.
struct Instruments {
    /// For each field, the time spent on it and not on those that it fetched, and the number of tiles or boxes.
    struct Cost {
        std::chrono::nanoseconds time{};
        u64 runs = 0;
    };
    using Costs = IdVector<ir::FieldId, Cost>;
    Costs* costs = nullptr;
};

/// Generates chunks. It owns its scratch space and serves one thread at a time; an engine may have any number.
class Worker final : public structures::Evaluator {
public:
    explicit Worker(Engine& engine, Instruments instruments = {});

    /// Writes the `payloadBytes` of a reply for the chunk at an aligned origin.
    void generate(const ir::Output& output, Int3 origin, std::byte* payload);

    /// The same, but if bounds prove that one block fills a 3D chunk, gives that block and writes nothing.
    std::optional<u16> generateUnlessUniform(const ir::Output& output, Int3 origin, std::byte* payload);

    // For the fields that the runtime provides.

    Engine& engine() const { return engine_; }

    /// A field's tile at an aligned origin. The reference lasts until anything else is asked of this worker.
    const Cached& tile(ir::FieldId field, Int3 origin, const Frame* frame);
    /// The same for anything else that the cache holds.
    template <class Compute>
    const Cached& remember(const CacheKey& key, Compute compute) {
        Recent& recent = recent_[key.hash() % kRecentCount];
        return recent.key == key ? recent.cached : fetch(recent, key, compute);
    }
    void gather(ir::FieldId field, u32 channel, ir::GatherRow& row, u32 lanes, const Frame* frame);
    /// Runs a point kernel. The words last until anything else is asked of this worker.
    const u32* evaluateAt(ir::KernelId kernel, Int3 origin, const Frame* frame);

    const u32* evaluate(ir::KernelId kernel, const Frame& frame) override { return evaluateAt(kernel, {}, &frame); }
    void computeBlocks(ir::FieldId field, const Frame* frame, Int3 origin, const Box& cells, u16* chunk) override;
    u64 newSerial() override;
    const void* zeros() const override { return engine_.zeros(); }

private:
    class KernelHost;
    class Stopwatch;

    struct Recent {
        CacheKey key;
        Cached cached;
    };

    static constexpr std::size_t kRecentCount = 1024;

    std::optional<u16> produce(const ir::Output& output, Int3 origin, std::byte* payload);
    const Cached& fetch(Recent& recent, const CacheKey& key, const std::function<Cached()>& compute);
    void run(ir::KernelId kernel, ir::Invocation& call, const Frame* frame);
    void resolveParam(ir::FieldId& field, const Frame*& frame) const;
    Cached computeTile(ir::FieldId field, Int3 origin, const Frame* frame);
    Cached window(ir::FieldId field, Int3 start, const Frame* frame);
    /// Gives the one value of a computed field's tile if bounds prove that, and otherwise runs its kernel.
    std::optional<u32> boundOrRun(const ir::Field& field, Int3 origin, const Frame* frame, std::byte* channels);
    void computeChannels(const ir::Field& field, Int3 origin, const Frame* frame, std::byte* channels);

    Engine& engine_;
    const ir::Plan& plan_;
    const ir::Services services_;
    Stack stack_; ///< Its caller may have little.
    Instruments instruments_;
    std::chrono::nanoseconds timeInFetches_{};

    std::vector<Recent> recent_;             ///< In front of the shared cache, and free of its locks.
    IdVector<ir::FieldId, Recent> lastTile_; ///< For each field that is not cached.
    Cached lastLarge_;
    /// Samples of samples reach one tile by exponentially many paths, so it must not be evicted between them.
    /// What is fetched deep inside other fetches is therefore held until the next chunk is asked for.
    std::unordered_map<CacheKey, Cached, CacheKey::Hash> deep_;
    std::size_t deepBytes_ = 0, fetchDepth_ = 0;
    std::vector<std::shared_ptr<const void>> held_; ///< The windows of the kernels that are running.
    std::deque<std::vector<u32>> pointOutputs_;     ///< For each depth of nesting.
    std::size_t pointDepth_ = 0;
    std::vector<std::byte> channels_;
    u64 lastSerial_ = 0;

    BiomeMapper biomes_;
    Spawner spawner_;
};

} // namespace woglac::engine
