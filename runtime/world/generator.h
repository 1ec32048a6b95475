#pragma once

#include "compiler/support/limits.h"
#include "runtime/world/worker_pool.h"

#include <bit>

namespace woglac {

/// How closely a client looks, and whether at structures too.
struct Detail {
    i32 step = 1;
    bool isBare = false;

    ir::Variant variant() const { return {step > 1, isBare}; }
    /// The corner of the 16 × 16 × 16 samples that a position lies among.
    Int3 originOf(Int3 position) const {
        const i32 mask = -kChunkSide * step;
        return {position[0] & mask, position[1] & mask, position[2] & mask};
    }
};

constexpr bool isStep(i64 number) {
    return number >= 1 && number <= kLargestStep && std::has_single_bit(static_cast<u64>(number));
}

constexpr i64 kTallestSurfaceSearch = 65536;

/// Whether all records of a payload are equal.
inline bool isOneRecord(std::span<const std::byte> payload, std::size_t recordBytes) {
    return std::memcmp(payload.data(), payload.data() + recordBytes, payload.size() - recordBytes) == 0;
}

/// A world at every detail. Each variant has an engine of its own, which is started when it is first needed, and all
/// have the same outputs in the same order. Thread-safe.
class Generator {
public:
    /// Throws if it cannot.
    using Start = std::function<std::unique_ptr<engine::Engine>(ir::Variant)>;

    /// `threads` is how many are expected at once.
    Generator(std::unique_ptr<engine::Engine> plain, Start start, unsigned threads);

    engine::Engine& engine(ir::Variant variant = {}) { return *started(variant).engine; }
    std::span<const ir::Output> outputs() const { return variants_[0].engine->plan().outputs; }

    /// See `WorkerPool`.
    template <class Work>
    void withWorker(ir::Variant variant, const Work& work) {
        started(variant).workers->withWorker(work);
    }

    /// `origin` is from `Detail::originOf`, and `payload` has room for the variant's output.
    ir::Produced generate(u32 output, Int3 origin, Detail detail, std::byte* payload);
    /// For an output of blocks. The x and y of `low` are from `Detail::originOf`.
    void findSurface(u32 output, Int3 low, i32 highest, Detail detail, engine::Surface& surface);

    /// Reports how often structures failed. No other call may be running.
    void summariseWarnings();

private:
    struct Started {
        std::once_flag once;
        std::unique_ptr<engine::Engine> engine;
        std::optional<WorkerPool> workers;
    };

    Started& started(ir::Variant variant);

    Start start_;
    unsigned threads_;
    bool hasSpawns_;
    std::array<Started, ir::Variant::kCount> variants_;
};

} // namespace woglac
