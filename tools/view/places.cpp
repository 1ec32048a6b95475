#include "runtime/world/outlines.h"
#include "runtime/world/sampling.h"
#include "tools/inspect/locate.h"
#include "tools/inspect/probe.h"
#include "tools/view/json.h"
#include "tools/world/subject.h"

namespace woglac::view {
namespace {

constexpr i32 kWidestPinnedSquare = 1024;
constexpr std::size_t kMostPins = 12, kMostHits = 8;
constexpr i64 kFarthestSearch = 20'000;
constexpr std::chrono::seconds kLongestSearch(8);
/// In chunks. A piece that lies further from its structure's start is not named.
constexpr i32 kWidestNamedStructure = 16;

/// Without a `z`, it is the highest block of the column up to `top`.
Int3 positionOf(Snapshot& snapshot, const Query& query) {
    Int3 position{query.coordinate("x"), query.coordinate("y"), 0};
    if (query.has("z")) {
        position[2] = query.coordinate("z");
    } else if (snapshot.mainBlocks()) {
        engine::Surface surface;
        snapshot.blocks().findSurface(0, {position[0] & ~15, position[1] & ~15, kLowestGround},
                                      query.number("top", kLowestGround, kHighestGround), {}, surface);
        position[2] = surface.heights[cellOf(position) % kColumnCells];
    }
    return position;
}

std::vector<inspect::Reading> readingsAt(Snapshot& snapshot, const std::vector<passes::Wanted>& subjects,
                                         Int3 position) {
    std::vector<inspect::Reading> readings;
    if (!subjects.empty())
        snapshot.generatorOf(subjects)->withWorker({}, [&](engine::Worker& worker) {
            readings = inspect::readingsAt(snapshot.world(), subjects, worker, position);
        });
    return readings;
}

/// The smallest piece whose bounds hold a block, or null.
Json structureAt(engine::Worker& worker, const ir::Output& output, Int3 position) {
    Json found;
    double smallest = INFINITY;
    for (const ir::FieldId spawn : output.spawns) {
        Outliner outliner(worker, spawn);
        const Int3 reach = Int3{kChunkSide, kChunkSide, 0} * std::min(outliner.radius(), kWidestNamedStructure);
        const Int3 centre{position[0], position[1], 0};
        const ChunkGrid grid({centre - reach, centre + reach});
        for (std::size_t column = 0; column < grid.columnCount(); ++column) {
            for (const Outline& outline : outliner.startingIn(grid.origin(column, 0))) {
                for (const Outline::Piece& piece : outline.pieces) {
                    if (piece.bounds.meets({position, position}) && piece.bounds.volume() < smallest) {
                        smallest = piece.bounds.volume();
                        found = {{"rule", outline.rule->frame.path}, {"component", piece.component->frame.path}};
                    }
                }
            }
        }
    }
    return found;
}

} // namespace

Reply blockCall(Snapshot& snapshot, const Query& query) {
    const Int3 position = positionOf(snapshot, query);
    Json place{{"position", position}, {"block", nullptr}, {"biomes", Json::array()}, {"structure", nullptr}};
    for (const inspect::Reading& biome : readingsAt(snapshot, biomeSubjects(snapshot.world().program()), position))
        place["biomes"].push_back(biome.value);
    if (snapshot.mainBlocks()) {
        snapshot.blocks().withWorker({}, [&](engine::Worker& worker) {
            const ir::Output& output = worker.engine().plan().outputs[0];
            const u32 id = Words(worker, output, chunkOrigin(position))[cellOf(position)];
            place["block"] = snapshot.blockMaterials()[id].name;
            place["structure"] = structureAt(worker, output, position);
        });
    }
    return replyOf(place);
}

Reply probeCall(Snapshot& snapshot, const Query& query) {
    const Int3 position = positionOf(snapshot, query);
    Json readings = Json::array();
    for (const auto& [name, type, dim, value] :
         readingsAt(snapshot, inspect::probedSubjects(snapshot.world().program()), position))
        readings.push_back({{"name", name}, {"type", type}, {"dim", dim}, {"value", value}});
    return replyOf({{"position", position}, {"readings", readings}});
}

Reply pinsCall(Snapshot& snapshot, const Query& query) {
    const i32 side = query.powerOfTwo("side", kChunkSide, kWidestPinnedSquare);
    const Int3 corner = query.corner(side);
    const std::vector<ir::FieldId>& spawns = snapshot.blocks().outputs()[0].spawns;
    const ir::FieldId spawn = spawns[query.number("spawn", 0, std::ssize(spawns) - 1)];

    Json pins = Json::array();
    snapshot.blocks().withWorker({}, [&](engine::Worker& worker) {
        Outliner outliner(worker, spawn);
        const ChunkGrid grid({corner, corner + Int3{side - 1, side - 1, 0}});
        for (std::size_t column = 0; column < grid.columnCount() && pins.size() <= kMostPins; ++column)
            for (const Outline& outline : outliner.startingIn(grid.origin(column, 0)))
                pins.push_back({{"name", outline.rule->frame.path}, {"position", outline.origin}});
    });
    return replyOf(pins.size() <= kMostPins ? pins : Json());
}

Reply locateCall(Snapshot& snapshot, const Query& query) {
    const auto deadline = std::chrono::steady_clock::now() + kLongestSearch;
    i64 searched = 0;
    const auto goesOn = [&](i64 distance, std::size_t) {
        searched = distance;
        return std::chrono::steady_clock::now() < deadline;
    };
    const auto found = inspect::locate(snapshot.world(), query.text("path"),
                                       {query.corner(1), kFarthestSearch, kMostHits, snapshot.threads(), goesOn});
    if (!found)
        throw snapshot.world().failure();
    Json hits = Json::array();
    for (const auto& [distance, position, name] : *found)
        hits.push_back({{"name", name}, {"position", position}, {"distance", distance}});
    return replyOf({{"hits", hits}, {"searched", searched}});
}

} // namespace woglac::view
