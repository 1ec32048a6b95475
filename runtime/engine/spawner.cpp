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

NewTile blankTile(const ir::Field& field, ir::ChannelBounds bounds) {
    NewTile tile(field.tileBytes);
    *tile.at<ir::ChannelBounds>(0) = bounds;
    fill(tile.data() + field.channels[0].offset, ir::Storage::Half, kChunkCells, kUndefinedBlock);
    return tile;
}

} // namespace

Spawning spawningOf(Worker& worker, const ir::Field& field) {
    return {field.span, ir::wordsAs<ir::SpawnWords>(worker.evaluateAt(field.as<ir::Spawn>()->settings, {}, nullptr))};
}

std::vector<SpawnSite> sitesIn(Worker& worker, const ir::Field& field, Int3 column) {
    const ir::FieldId id = field.as<ir::Spawn>()->sites;
    const std::vector<ir::Channel>& channels = worker.engine().plan().fields[id].channels;
    const std::byte* tile = bytesOf(worker.tile(id, column, nullptr));
    const auto word = [&](ir::Spawn::SiteChannel channel, u32 index) {
        return ir::loadElement(tile + channels[channel].offset, ir::Storage::Word, index);
    };
    std::vector<SpawnSite> sites;
    for (u32 index = 0; index < kColumnCells / 32; ++index) {
        for (u32 spawns = word(ir::Spawn::kSpawns, index); spawns != 0; spawns &= spawns - 1) {
            const i32 cell = static_cast<i32>(index) * 32 + std::countr_zero(spawns);
            const auto height = static_cast<i32>(word(ir::Spawn::kHeight, cell));
            sites.push_back({word(ir::Spawn::kRule, cell), {column[0] + cell % 16, column[1] + cell / 16, height}});
        }
    }
    return sites;
}

Spawner::Source::Source(Worker& worker, const ir::Field& field)
    : spawning(spawningOf(worker, field)),
      nothing{blankTile(field, {kUndefinedBlock, kUndefinedBlock}).finish().value, 0},
      search(worker.engine().plan(), worker) {}

template <class Visit>
void Spawner::forEachStroke(ir::FieldId id, Source& source, const Box& box, Visit visit) {
    // Past the limit nothing grows, and visiting this column alone is enough to say so.
    const i32 radius =
        source.spawning.settings.radius > kMaxSpawnRadius ? 0 : std::max(source.spawning.settings.radius, -1);
    for (i32 y = -radius; y <= radius; ++y) {
        for (i32 x = -radius; x <= radius; ++x) {
            const Int3 home = Int3{box.low[0], box.low[1], 0} + Int3{x, y, 0} * kChunkSide;
            const Cached& found =
                worker_.remember({id, {home[0], home[1], kGroveKey}}, [&] { return grow(id, source, home); });
            const auto& grove = *static_cast<const Grove*>(found.value.get());
            if (!grove.bounds().meets(box))
                continue;
            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a visit may ask more of the worker.
            const Cached held = found;
            for (const Grove::Structure& structure : grove.structures())
                for (const Stroke& stroke :
                     structure.strokes.first(structure.bounds.meets(box) ? structure.strokes.size() : 0))
                    if (stroke.box.meets(box))
                        visit(held, stroke);
        }
    }
}

Cached Spawner::paint(ir::FieldId id, Int3 origin) {
    const ir::Field& field = worker_.engine().plan().fields[id];
    Source& source = sources_.try_emplace(id, worker_, field).first->second;
    const Column& column = source.column;
    if (!column.origin || (*column.origin)[0] != origin[0] || (*column.origin)[1] != origin[1])
        collect(id, source, {origin[0], origin[1], 0});
    const Box chunk = chunkBox(origin);
    if (chunk.high[2] < column.lowest || chunk.low[2] > column.highest)
        return source.nothing;

    std::optional<NewTile> tile;
    const auto paintStroke = [&](const Stroke& stroke) {
        if (!tile)
            tile = blankTile(field, {0, UINT16_MAX});
        structures::paint(stroke, origin, tile->at<u16>(field.channels[0].offset), worker_);
    };
    if (column.isStreamed)
        forEachStroke(id, source, chunk, [&](const Cached&, const Stroke& stroke) { paintStroke(stroke); });
    for (const Stroke* stroke : column.strokes)
        if (stroke->box.meetsAlong(2, chunk))
            paintStroke(*stroke);
    return tile ? std::move(*tile).finish() : source.nothing;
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
