#include "tools/inspect/stats.h"

#include "compiler/support/platform_tools.h"
#include "runtime/world/crew.h"
#include "tools/world/subject.h"

#include <fmt/format.h>
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

namespace woglac::inspect {
namespace {

constexpr i64 kLongestSide = 65536, kMostBands = 4096;
constexpr double kMostSamples = 0x1p36;

/// Counts by group, and within that by a key for the value.
using Key = std::pair<i32, u32>;
using Histogram = std::map<Key, u64>;

struct KeyHash {
    std::size_t operator()(Key key) const {
        return (static_cast<u64>(key.first) << 32 | key.second) * 0x9e3779b97f4a7c15 >> 32;
    }
};

Lens lensOf(const StatsRequest& request) { return {{request.detail.step, request.detail.step, request.detail.step}}; }

/// Goes over the area as often as it is asked to. The first output is the subject, and the last the biome map.
class Counter {
public:
    Counter(engine::Engine& engine, const StatsRequest& request)
        : request_(request), outputs_(engine.plan().outputs), crew_(engine, request.threads), lens_(lensOf(request)),
          area_(lens_.samplesIn(request.area)) {
        if (outputs_[0].dim != Dim::Solid)
            area_.high[2] = area_.low[2];
    }

    /// `keyOf(group, word)` gives what to count a value under, if it counts.
    template <class KeyOf>
    Histogram count(int component, KeyOf keyOf) {
        const ChunkGrid grid(area_);
        std::mutex merging;
        Histogram all;
        u64 done = 0;
        crew_.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) {
            tsl::robin_map<Key, u64, KeyHash> counts;
            forEachRun(worker, grid, column, component, [&](i32 group, u32 word, u64 length) {
                if (const std::optional<u32> key = keyOf(group, word))
                    counts[{group, *key}] += length;
            });
            const std::lock_guard lock(merging);
            for (const auto& [key, count] : counts)
                all[key] += count;
            if (++done % 256 == 0 && request_.onProgress)
                request_.onProgress(done, grid.columnCount());
        });
        return all;
    }

private:
    /// Visits each run of samples that have one group and one value.
    template <class Visit>
    void forEachRun(engine::Worker& worker, const ChunkGrid& grid, std::size_t column, int component,
                    Visit visit) const {
        std::array<i32, kColumnCells> biomes{};
        if (request_.isByBiome) {
            const Words words(worker, outputs_.back(), lens_.aim(worker, grid.origin(column, 0)));
            for (u32 cell = 0; cell < kColumnCells; ++cell)
                biomes[cell] = static_cast<i32>(words.number(cell));
        }
        Key last;
        u64 length = 0;
        for (int layer = 0; layer < grid.counts[2]; ++layer) {
            const Int3 origin = grid.origin(column, layer);
            std::array<i32, kChunkSide> bands{};
            if (request_.bandHeight)
                for (i32 z = 0; z < kChunkSide; ++z)
                    bands[z] =
                        static_cast<i32>(floorDivide(lens_.blockAt(origin + Int3{0, 0, z})[2], *request_.bandHeight));
            const Words words(worker, outputs_[0], lens_.aim(worker, origin), component);
            forEachCell(origin, area_, [&](u32 cell, Int3) {
                const Key key{request_.isByBiome ? biomes[cell % kColumnCells] : bands[cell / kColumnCells],
                              words[cell]};
                if (key != last && length > 0)
                    visit(last.first, last.second, std::exchange(length, 0));
                last = key;
                ++length;
            });
        }
        visit(last.first, last.second, length);
    }

    const StatsRequest& request_;
    const std::vector<ir::Output>& outputs_;
    Crew crew_;
    Lens lens_;
    Box area_;
};

using Groups = std::map<i32, Stats::Group>;

/// A block's name may be written without its `block.`.
bool matches(const std::string& name, const std::vector<std::string>& patterns) {
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
               return platform::matchesGlob(pattern, name) || platform::matchesGlob("block." + pattern, name);
           });
}

Groups countNames(Counter& counter, const Stats& stats, const StatsRequest& request) {
    const auto valueOf = [&](i32, u32 word) { return nameIndexOf(stats.type, word); };
    Groups groups;
    for (const auto& [key, count] : counter.count(0, valueOf)) {
        Stats::Group& group = groups[key.first];
        group.samples += count;
        if (matches(stats.names->at(key.second), request.only))
            group.counts.push_back({key.second, count});
    }
    for (auto& [number, group] : groups)
        std::ranges::sort(group.counts, {}, [](const Stats::Count& one) { return std::pair(~one.count, one.value); });
    return groups;
}

/// The bits of floats, in the order of their values, with every NaN last.
constexpr u32 kNanRank = ~0u;
u32 rankOf(u32 bits) { return std::isnan(asFloat(bits)) ? kNanRank : bits >> 31 != 0 ? ~bits : bits | 1u << 31; }
float valueAt(u32 rank) { return asFloat(rank >> 31 != 0 ? rank & ~(1u << 31) : ~rank); }

/// Finds the key under which lies the value that has so many before it, from `first` on. Leaves the rest in `before`.
u32 keyAt(const Histogram& histogram, Key first, u64& before) {
    auto at = histogram.lower_bound(first);
    for (; before >= at->second; ++at)
        before -= at->second;
    return at->first.second;
}

/// Exactly, and without keeping the values: one pass finds the upper half of each percentile's bits, and one the rest.
void addSpreads(Counter& counter, int component, Groups& groups) {
    constexpr u32 kLowerHalf = 0xffff;
    const Histogram coarse = counter.count(component, [](i32, u32 word) { return rankOf(word) & ~kLowerHalf; });
    for (auto& [number, group] : groups)
        group.samples = 0;
    for (const auto& [key, count] : coarse) {
        Stats::Group& group = groups[key.first];
        group.spreads.resize(component + 1);
        group.samples += count;
        group.spreads.back().nans += key.second == (kNanRank & ~kLowerHalf) ? count : 0;
    }

    struct Wanted {
        Key bucket;
        u64 before;
        float* value;
    };
    std::vector<Wanted> wanted;
    tsl::robin_set<Key, KeyHash> buckets;
    for (auto& [number, group] : groups) {
        Stats::Spread& spread = group.spreads.back();
        spread.percentiles.fill(NAN);
        const u64 numbers = group.samples - spread.nans;
        for (std::size_t i = 0; i < kPercentiles.size() && numbers > 0; ++i) {
            u64 before = std::max<u64>((numbers * kPercentiles[i] + 99) / 100, 1) - 1;
            const Key bucket{number, keyAt(coarse, {number, 0}, before)};
            wanted.push_back({bucket, before, &spread.percentiles[i]});
            buckets.insert(bucket);
        }
    }
    const Histogram fine = counter.count(component, [&](i32 group, u32 word) {
        return buckets.contains({group, rankOf(word) & ~kLowerHalf}) ? std::optional(rankOf(word)) : std::nullopt;
    });
    for (auto& [bucket, before, value] : wanted)
        *value = valueAt(keyAt(fine, bucket, before));
}

void requireSuited(const StatsRequest& request, const Stats& stats, Dim dim) {
    if (dim == Dim::Solid && !request.hasHeights)
        throw std::runtime_error(fmt::format("'{}' is 3D, so --from and --to need a Z", stats.subject));
    if (dim != Dim::Solid && request.bandHeight)
        throw std::runtime_error(fmt::format("'{}' is {}, and so the same at all heights", stats.subject, nameOf(dim)));
    if (!stats.names && !request.only.empty())
        throw std::runtime_error(
            fmt::format("--only picks names, but '{}' is a {}", stats.subject, nameOf(stats.type)));
    for (const std::string& pattern : request.only)
        if (std::ranges::none_of(*stats.names, [&](const std::string& name) { return matches(name, {pattern}); }))
            throw std::runtime_error(
                fmt::format("--only: {:?} matches no value that '{}' can have", pattern, stats.subject));
}

} // namespace

void requireCountable(const StatsRequest& request) {
    const Box samples = lensOf(request).samplesIn(request.area);
    requireSides(samples, kLongestSide, "stats; --step takes fewer", "samples");
    if (samples.volume() > kMostSamples)
        throw std::runtime_error(fmt::format(
            "the area has {:.0f} samples, above the limit of 2^36 for stats; --step takes fewer", samples.volume()));
    if (request.bandHeight && sideOf(request.area, 2) > kMostBands * *request.bandHeight)
        throw std::runtime_error(
            fmt::format("the area has more than the limit of {} bands of {} blocks", kMostBands, *request.bandHeight));
}

std::optional<Stats> gatherStats(World& world, const StatsRequest& request) {
    const ir::Program& program = world.program();
    const std::optional<passes::Wanted> subject =
        request.field ? subjectAt(program, *request.field) : mainBlocks(program);
    if (!subject)
        throw std::runtime_error("the program exports no Block; name what to count with --field");
    std::vector subjects{*subject};
    if (request.isByBiome)
        subjects.push_back(subjectAt(program, kBiomePath));
    const std::unique_ptr<engine::Engine> engine = world.start(subjects, request.detail.variant());
    if (!engine)
        return std::nullopt;

    const ir::Output& output = engine->plan().outputs[0];
    Stats stats{output.name, output.type,
                request.isByBiome    ? "biome"
                : request.bandHeight ? "z"
                                     : "",
                valueNames(world, *subject)};
    requireSuited(request, stats, output.dim);
    Counter counter(*engine, request);
    Groups groups;
    if (stats.names)
        groups = countNames(counter, stats, request);
    else
        for (int component = 0; component < componentCount(stats.type); ++component)
            addSpreads(counter, component, groups);
    for (auto& [number, group] : groups) {
        if (request.isByBiome)
            group.label = program.biomes[number].path;
        else if (request.bandHeight)
            group.label = fmt::to_string(i64{number} * *request.bandHeight);
        stats.groups.push_back(std::move(group));
    }
    engine->warnings().summarise();
    return stats;
}

} // namespace woglac::inspect
