#pragma once

#include "runtime/engine/cache.h"
#include "runtime/engine/code.h"
#include "runtime/engine/warnings.h"

namespace woglac::engine {

struct EngineOptions {
    std::size_t cacheBytes = std::size_t{256} << 20;
    std::shared_ptr<Cache> cache; ///< Another engine's, to use instead of a new one of that size.
    Tiering tiering = Tiering::WhenHot;
    bool skipsEmptyColumns = true; ///< The switch `sparse`.
    Warnings::Sink warn;
};

/// A world: a compiled program with all that its workers share. It must outlive them.
class Engine {
public:
    /// Without a back end, kernels are interpreted.
    Engine(ir::Plan plan, std::unique_ptr<ir::Backend> backend, const EngineOptions& options = {})
        : plan_(std::move(plan)), code_(plan_, std::move(backend), options.tiering),
          cache_(options.cache ? options.cache : std::make_shared<Cache>(options.cacheBytes)),
          number_(cache_->addEngine()), skipsEmptyColumns_(options.skipsEmptyColumns), warnings_(plan_, options.warn),
          zeros_(std::max({sizeof(ir::BiomeTile) + sizeof(ir::BiomePlane),
                           plan_.structures.params.size() * sizeof(ir::ParamSlot),
                           plan_.structures.pinCount * sizeof(ir::PinSlot)})) {
        for (const ir::Field& field : plan_.fields) {
            const std::size_t verdictBytes = field.as<ir::Computed>() ? field.as<ir::Computed>()->verdictBytes : 0;
            zeros_.resize(std::max({zeros_.size(), std::size_t{field.tileBytes}, verdictBytes}));
        }
    }

    const ir::Plan& plan() const { return plan_; }
    Code& code() { return code_; }
    const std::shared_ptr<Cache>& cache() const { return cache_; }
    /// For a column's shared tiles, or with a field for its grove.
    CacheKey keyOf(Int3 column, ir::FieldId field = CacheKey().field) const { return {field, column, number_}; }
    bool skipsEmptyColumns() const { return skipsEmptyColumns_; }
    Warnings& warnings() { return warnings_; }

    /// Stands in for any field's tile where the values will not be used, and for empty slots.
    const std::byte* zeros() const { return zeros_.data(); }

    /// The first of 2^32 frame serials that no one else gets.
    u64 reserveSerials() { return ++serialRanges_ << 32; }

private:
    ir::Plan plan_;
    Code code_;
    std::shared_ptr<Cache> cache_;
    u64 number_;
    bool skipsEmptyColumns_;
    Warnings warnings_;
    std::vector<std::byte> zeros_;
    std::atomic<u64> serialRanges_ = 0;
};

} // namespace woglac::engine
