#include "tools/inspect/locate.h"

#include "runtime/world/crew.h"
#include "tools/inspect/quarry.h"
#include "tools/world/subject.h"

#include <cmath>

namespace woglac::inspect {
namespace {

/// In blocks. Squares go to one worker each, and are searched ring by ring.
constexpr i64 kSquareSide = 128;

class Hunt {
public:
    Hunt(const Quarry& quarry, const Search& search) : quarry_(quarry), search_(search) {}

    std::vector<Hit> run(Crew& crew) {
        for (i64 ring = 0; static_cast<double>(searchedBefore(ring)) <= farthest(); ++ring) {
            crew.forEach(
                std::max<i64>(8 * ring, 1),
                [&](engine::Worker& worker, u64 index) { searchSquare(worker, ring, static_cast<i64>(index)); }, {},
                kSquareSide * kSquareSide / kColumnCells);
            std::ranges::sort(found_);
            found_.resize(std::min(found_.size(), search_.count));
            best_ = found_;
            const i64 searched = std::clamp<i64>(searchedBefore(ring + 1), 0, search_.within);
            if (search_.onProgress && !search_.onProgress(searched, best_.size()))
                break;
        }
        return best_;
    }

private:
    /// No hit in this ring or a later one is nearer.
    i64 searchedBefore(i64 ring) const { return (ring - 1) * kSquareSide - quarry_.reach; }

    /// No hit that is further away counts.
    double farthest() const {
        return best_.size() == search_.count ? best_.back().distance : static_cast<double>(search_.within);
    }

    /// To the nearest block of a square that has this corner and side.
    double distanceTo(i64 x, i64 y, i64 side) const {
        const auto gap = [&](i64 near, i64 low) {
            return static_cast<double>(near - std::clamp(near, low, low + side - 1));
        };
        const double dx = gap(search_.near[0], x), dy = gap(search_.near[1], y);
        return std::sqrt(dx * dx + dy * dy);
    }

    /// Squares count round their ring, one side after the other.
    void searchSquare(engine::Worker& worker, i64 ring, i64 index) {
        const i64 side = ring == 0 ? 0 : index / (2 * ring), along = ring == 0 ? 0 : index % (2 * ring) - ring;
        const i64 east = std::array{along, ring, -along, -ring}[side],
                  north = std::array{-ring, along, ring, -along}[side];
        const i64 left = (search_.near[0] & -kSquareSide) + east * kSquareSide;
        const i64 front = (search_.near[1] & -kSquareSide) + north * kSquareSide;
        if (!std::in_range<i32>(left) || !std::in_range<i32>(front))
            return;

        std::vector<Hit> hits;
        const auto report = [&](Int3 position, std::string_view name) {
            if (const double distance = distanceTo(position[0], position[1], 1); distance <= farthest())
                hits.push_back({distance, position, std::string(name)});
        };
        const Quarry::Finder find = quarry_.finderFor(worker);
        for (i64 y = front; y < front + kSquareSide; y += kChunkSide)
            for (i64 x = left; x < left + kSquareSide; x += kChunkSide)
                if (distanceTo(x, y, kChunkSide) - static_cast<double>(quarry_.reach) <= farthest())
                    find({static_cast<i32>(x), static_cast<i32>(y), 0}, report);
        std::ranges::sort(hits);
        const std::lock_guard lock(mutex_);
        std::copy_n(hits.begin(), std::min(hits.size(), search_.count), std::back_inserter(found_));
    }

    const Quarry& quarry_;
    const Search& search_;
    std::vector<Hit> best_; ///< Of the rings before this one.
    std::mutex mutex_;
    std::vector<Hit> found_;
};

/// The height of the highest block, or 0 if there is none.
i32 groundAt(engine::Worker& worker, const ir::Output& blocks, Int3 position) {
    engine::Surface surface;
    worker.findSurface(blocks, {position[0] & ~15, position[1] & ~15, kLowestGround}, kHighestGround, surface);
    const u32 column = cellOf(position) % kColumnCells;
    return surface.blocks[column] == kAir ? 0 : surface.heights[column];
}

} // namespace

std::optional<std::vector<Hit>> locate(World& world, std::string_view path, const Search& search) {
    const std::optional<Quarry> quarry = quarryAt(world, path);
    if (!quarry)
        return std::nullopt;
    Crew crew(*quarry->engine, search.threads);
    std::vector<Hit> hits = Hunt(*quarry, search).run(crew);
    if (quarry->ground != nullptr)
        crew.forEach(hits.size(), [&](engine::Worker& worker, u64 i) {
            hits[i].position[2] = groundAt(worker, *quarry->ground, hits[i].position);
        });
    return hits;
}

} // namespace woglac::inspect
