#include "runtime/engine/spawner.h"

#include "compiler/support/limits.h"
#include "runtime/engine/tile.h"
#include "runtime/engine/worker.h"
#include "runtime/structures/paint.h"

namespace woglac::engine {
namespace {

using namespace structures;

/// No tile's origin has this height, so a grove can share its field's keys.
constexpr i32 kGroveKey = 1;

/// However small the cache is, a worker may hold this much of the groves around its column.
constexpr std::size_t kLeastHeldBytes = std::size_t{8} << 20;

constexpr std::size_t kMostEmptyRows = 1 << 16;

} // namespace

Spawning spawningOf(Worker& worker, const ir::Field& field) {
    return {field.span, ir::wordsAs<ir::SpawnWords>(worker.evaluateAt(field.as<ir::Spawn>()->settings, {}, nullptr))};
}

std::vector<SpawnSite> sitesIn(Worker& worker, const ir::Field& field, Int3 column) {
    const ir::FieldId id = field.as<ir::Spawn>()->sites;
    const std::vector<ir::Channel>& channels = worker.engine().plan().fields[id].channels;
    const std::byte* tile = worker.tile(id, column, nullptr);
    const auto word = [&](ir::Spawn::SiteChannel channel, u32 index) {
        return ir::loadElement(tile + channels[channel].offset, ir::Storage::Word, index);
    };
    std::vector<SpawnSite> sites;
    for (u32 index = 0; index < kColumnCells / 32; ++index) {
        for (u32 spawns = word(ir::Spawn::kSpawns, index); spawns != 0; spawns &= spawns - 1) {
            const u32 cell = index * 32 + std::countr_zero(spawns), lane = cell % kPatchCells;
            const Int3 local =
                cornerOf(cell / kPatchCells) + Int3{static_cast<i32>(lane % 4), static_cast<i32>(lane / 4), 0};
            const auto height = static_cast<i32>(word(ir::Spawn::kHeight, cell));
            sites.push_back({word(ir::Spawn::kRule, cell), {column[0] + local[0], column[1] + local[1], height}});
        }
    }
    std::ranges::sort(sites, {}, [](const SpawnSite& site) { return std::pair(site.origin[1], site.origin[0]); });
    return sites;
}

Spawner::Source::Source(Worker& worker, const ir::Field& field)
    : spawning(spawningOf(worker, field)), search(worker.engine().plan(), worker) {}

template <class Visit>
void Spawner::forEachGrove(ir::FieldId id, Source& source, Int3 column, Visit visit) {
    // Past the limit nothing grows, and visiting this column alone is enough to say so.
    const i32 asked = source.spawning.settings.radius, radius = asked > kMaxSpawnRadius ? 0 : std::max(asked, -1);
    if (source.emptyColumns.size() > kMostEmptyRows)
        source.emptyColumns.clear();
    const i32 first = (column[0] >> 4) - radius, last = (column[0] >> 4) + radius;
    for (i32 y = (column[1] >> 4) - radius; y <= (column[1] >> 4) + radius; ++y) {
        for (i32 run = first >> 6; run <= last >> 6; ++run) {
            u64& empty = source.emptyColumns[u64{static_cast<u32>(y)} << 32 | static_cast<u32>(run)];
            const u64 inReach = ~u64{0} << std::max(first - run * 64, 0) & ~u64{0} >> std::max(run * 64 + 63 - last, 0);
            for (u64 left = inReach & ~empty; left != 0; left &= left - 1) {
                const Int3 home = Int3{run * 64 + std::countr_zero(left), y, 0} * kChunkSide;
                const auto make = [&] { return grow(id, source, home); };
                const Cached& grove = worker_.tiles().shared({id, {home[0], home[1], kGroveKey}}, std::ref(make));
                if (!static_cast<const Grove*>(grove.value.get())->structures().empty())
                    visit(grove);
                else if (worker_.engine().skipsEmptyColumns())
                    empty |= left & (0 - left);
            }
        }
    }
}

template <class Visit>
void Spawner::forEachStroke(ir::FieldId id, Source& source, const Box& box, Visit visit) {
    forEachGrove(id, source, box.low, [&](const Cached& found) {
        const auto& grove = *static_cast<const Grove*>(found.value.get());
        if (!grove.bounds().meets(box))
            return;
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a visit may ask more of the worker.
        const Cached held = found;
        for (const Grove::Structure& structure : grove.structures())
            for (const Stroke& stroke :
                 structure.strokes.first(structure.bounds.meets(box) ? structure.strokes.size() : 0))
                if (stroke.box.meets(box))
                    visit(held, stroke);
    });
}

Cached Spawner::paint(ir::FieldId id, Int3 origin) {
    const ir::Field& field = worker_.engine().plan().fields[id];
    Source& source = sources_.try_emplace(id, worker_, field).first->second;
    const Column& column = source.column;
    if (!column.origin || (*column.origin)[0] != origin[0] || (*column.origin)[1] != origin[1])
        collect(id, source, {origin[0], origin[1], 0});
    const Box chunk = chunkBox(origin);
    if (chunk.high[2] < column.lowest || chunk.low[2] > column.highest)
        return worker_.tiles().uniform(id, kUndefinedBlock);

    std::optional<NewTile> tile;
    Bricks painted = 0;
    const auto paintStroke = [&](const Stroke& stroke) {
        if (!tile)
            std::memcpy(tile.emplace(field.tileBytes).data(), bytesOf(worker_.tiles().uniform(id, kUndefinedBlock)),
                        field.tileBytes);
        painted |= structures::paint(stroke, origin, tile->at<u16>(field.channels[0].offset), worker_);
    };
    if (column.isStreamed)
        forEachStroke(id, source, chunk, [&](const Cached&, const Stroke& stroke) { paintStroke(stroke); });
    for (const Stroke* stroke : column.strokes)
        if (stroke->box.meetsAlong(2, chunk))
            paintStroke(*stroke);
    if (!tile)
        return worker_.tiles().uniform(id, kUndefinedBlock);
    summarise(field, tile->data(), painted);
    return std::move(*tile).finish();
}

void Spawner::collect(ir::FieldId id, Source& source, Int3 foot) {
    Column& column = source.column;
    const auto forget = [&] {
        column.groves.clear();
        column.strokes.clear();
    };
    forget();
    column.origin.reset();
    column.lowest = INT32_MAX;
    column.highest = INT32_MIN;
    column.isStreamed = false;

    const std::size_t mostBytes = std::max(worker_.engine().cache().budget() / 2, kLeastHeldBytes);
    std::size_t bytes = 0;
    const Box shaft{{foot[0], foot[1], INT32_MIN}, {foot[0] + 15, foot[1] + 15, INT32_MAX}};
    forEachStroke(id, source, shaft, [&](const Cached& grove, const Stroke& stroke) {
        column.lowest = std::min(column.lowest, stroke.box.low[2]);
        column.highest = std::max(column.highest, stroke.box.high[2]);
        if (column.isStreamed)
            return;
        if (column.groves.empty() || column.groves.back() != grove.value) {
            column.groves.push_back(grove.value);
            bytes += grove.bytes;
        }
        column.strokes.push_back(&stroke);
        column.isStreamed = bytes > mostBytes;
        if (column.isStreamed)
            forget();
    });
    column.origin = foot;
}

Cached Spawner::grow(ir::FieldId id, Source& source, Int3 column) {
    auto grove = std::make_shared<Grove>();
    for (const auto& [rule, origin] : sitesIn(worker_, worker_.engine().plan().fields[id], column)) {
        try {
            grove->grow(source.search, source.spawning, rule, origin);
        } catch (const Failure& failure) {
            worker_.engine().warnings().add(rule, origin, failure);
        }
    }
    return {grove, grove->bytes()};
}

} // namespace woglac::engine
