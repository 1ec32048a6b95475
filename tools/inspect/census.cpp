#include "tools/inspect/census.h"

namespace woglac::inspect {
namespace {

using structures::Failure;

/// The least `maxRadius` with which every chunk that a structure meets looks at its origin.
i32 reachOf(const Box& bounds, Int3 origin) {
    const Box reached = bounds.joined({origin, origin});
    const auto along = [&](int axis) {
        return std::max((origin[axis] >> 4) - (reached.low[axis] >> 4),
                        (reached.high[axis] >> 4) - (origin[axis] >> 4));
    };
    return std::max(along(0), along(1));
}

/// Follows the searches of one spawn. It has a search of its own, so it hears nothing of the other structures
/// that the worker grows when an expression reads them.
class Counter final : public structures::Observer {
public:
    Counter(engine::Worker& worker, const ir::Field& field, Census& census)
        : worker_(worker), search_(worker.engine().plan(), worker, this), tallies_(census.tallies),
          spawn_(census.spawns.emplace_back()), spawning_(engine::spawningOf(worker, field)) {
        spawn_.field = &field;
        spawn_.radius = spawning_.settings.radius;
    }

    void countColumn(Int3 foot, const Box& area) {
        structures::Grove grove;
        for (const auto& [rule, origin] : engine::sitesIn(worker_, *spawn_.field, foot))
            if (area.meetsAlong(0, {origin, origin}) && area.meetsAlong(1, {origin, origin}))
                grow(grove, rule, origin);
    }

private:
    void grow(structures::Grove& grove, u32 rule, Int3 origin) {
        ++spawn_.started;
        pending_.clear();
        lacked_ = nullptr;
        try {
            if (const std::optional<Box> bounds = grove.grow(search_, spawning_, rule, origin))
                grown(rule, origin, reachOf(*bounds, origin));
            else
                ++(lacked_ != nullptr ? spawn_.lacking[lacked_] : spawn_.unopened);
        } catch (const Failure& failure) {
            failed(origin, failure);
        }
    }

    void tried(const ir::FrameCode& code) override { ++tallies_[&code].tried; }
    void merged(const ir::FrameCode& code) override { ++tallies_[&code].merged; }
    void placed(const ir::FrameCode& code) override { pending_.push_back(&code); }
    void lacked(const ir::FrameCode& code) override { lacked_ = &code; }

    void rejected(const ir::FrameCode& code, Reason reason, Span cause) override {
        std::vector<Tally::Rejection>& all = tallies_[&code].rejections;
        const auto known =
            std::ranges::find_if(all, [&](const auto& one) { return one.cause.start() == cause.start(); });
        ++(known != all.end() ? *known : all.emplace_back(Tally::Rejection{reason, cause})).count;
    }

    void grown(u32 rule, Int3 origin, i32 radiusNeeded) {
        ++spawn_.grown;
        for (const ir::FrameCode* code : pending_)
            ++tallies_[code].placed;
        if (radiusNeeded > spawn_.radius)
            spawn_.cutOff.push_back({rule, origin, radiusNeeded});
    }

    void failed(Int3 origin, const Failure& failure) {
        std::vector<SpawnTally::Failed>& all = spawn_.failures;
        const auto known = std::ranges::find_if(all, [&](const auto& one) {
            return one.failure.kind == failure.kind && one.failure.span.start() == failure.span.start();
        });
        ++(known != all.end() ? *known : all.emplace_back(SpawnTally::Failed{failure, origin})).count;
    }

    engine::Worker& worker_;
    structures::Search search_;
    std::map<const ir::FrameCode*, Tally>& tallies_;
    SpawnTally& spawn_;
    structures::Spawning spawning_;
    std::vector<const ir::FrameCode*> pending_; ///< Placed, unless the structure fails when its blocks are listed.
    const ir::FrameCode* lacked_ = nullptr;
};

} // namespace

u64 Tally::rejected() const {
    u64 sum = 0;
    for (const Rejection& rejection : rejections)
        sum += rejection.count;
    return sum;
}

Census takeCensus(engine::Engine& engine, const Box& area) {
    Census census;
    engine::Worker worker(engine);
    const ChunkGrid grid({{area.low[0], area.low[1], 0}, {area.high[0], area.high[1], 0}});
    for (const ir::Field& field : engine.plan().fields) {
        if (!field.paintsStructures())
            continue;
        Counter counter(worker, field, census);
        for (std::size_t column = 0; column < grid.columnCount(); ++column)
            counter.countColumn(grid.origin(column, 0), area);
    }
    return census;
}

} // namespace woglac::inspect
