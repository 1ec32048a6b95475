#include "runtime/engine/spawner.h"

#include "compiler/support/limits.h"
#include "runtime/engine/areas.h"
#include "runtime/engine/worker.h"
#include "runtime/structures/paint.h"

namespace woglac::engine {
namespace {

using namespace structures;

/// However small the cache is, a worker may hold this much of the groves around its column.
constexpr std::size_t kLeastHeldBytes = std::size_t{8} << 20;

constexpr std::size_t kMostEmptyRows = 1 << 16;

/// Visits the index of each cell whose bit is set.
void forEachSetCell(const std::byte* bits, u32 cells, const std::function<void(u32)>& visit) {
    for (u32 index = 0; index < cells / 32; ++index)
        for (u32 left = ir::loadElement(bits, ir::Storage::Word, index); left != 0; left &= left - 1)
            visit(index * 32 + std::countr_zero(left));
}

Int3 inPatch(u32 cell) { return {static_cast<i32>(cell % 4), static_cast<i32>(cell / 4 % 4), 0}; }

std::vector<SpawnSite> sitesInChunks(Worker& worker, const ir::Spawn& spawn, Int3 column) {
    const auto [lowest, highest, rules] = *spawn.heights;
    const auto arrayOf = [&](ir::FieldId id, Int3 origin) {
        return worker.tile(id, origin, nullptr) + worker.engine().plan().fields[id].channels[0].offset;
    };
    std::vector<SpawnSite> sites;
    for (i64 floor = lowest & ~15; floor <= highest; floor += kChunkSide) {
        const Int3 origin{column[0], column[1], static_cast<i32>(floor)};
        const std::size_t first = sites.size();
        forEachSetCell(arrayOf(spawn.sites, origin), kChunkCells, [&, low = lowest, high = highest](u32 cell) {
            const Int3 at = origin + cornerOf(cell / kBrickCells) + inPatch(cell) +
                            Int3{0, 0, static_cast<i32>(cell / kPatchCells % 4)};
            if (at[2] >= low && at[2] <= high)
                sites.push_back({0, at});
        });
        const std::byte* chosen = sites.size() > first ? arrayOf(rules, origin) : nullptr;
        for (SpawnSite& site : std::span(sites).subspan(first))
            site.rule = ir::loadElement(chosen, ir::Storage::Word, solidIndexOf(site.origin));
    }
    return sites;
}

std::vector<SpawnSite> sitesInColumn(Worker& worker, ir::FieldId id, Int3 column) {
    const std::vector<ir::Channel>& channels = worker.engine().plan().fields[id].channels;
    const std::byte* tile = worker.tile(id, column, nullptr);
    const auto word = [&](ir::Spawn::SiteChannel channel, u32 index) {
        return ir::loadElement(tile + channels[channel].offset, ir::Storage::Word, index);
    };
    std::vector<SpawnSite> sites;
    forEachSetCell(tile + channels[ir::Spawn::kSpawns].offset, kColumnCells, [&](u32 cell) {
        const Int3 at = column + cornerOf(cell / kPatchCells) + inPatch(cell);
        sites.push_back(
            {word(ir::Spawn::kRule, cell), {at[0], at[1], static_cast<i32>(word(ir::Spawn::kHeight, cell))}});
    });
    return sites;
}

} // namespace

Spawning spawningOf(Worker& worker, const ir::Field& field) {
    const ir::Spawn& spawn = *field.as<ir::Spawn>();
    return {field.span, ir::wordsAs<ir::SpawnWords>(worker.evaluateAt(spawn.settings, {}, nullptr)), spawn.layout};
}

std::vector<SpawnSite> sitesIn(Worker& worker, const ir::Field& field, Int3 column) {
    const ir::Spawn& spawn = *field.as<ir::Spawn>();
    std::vector<SpawnSite> sites =
        spawn.heights ? sitesInChunks(worker, spawn, column) : sitesInColumn(worker, spawn.sites, column);
    std::ranges::sort(sites, {},
                      [](const SpawnSite& site) { return std::tuple(site.origin[1], site.origin[0], site.origin[2]); });
    return sites;
}

Spawner::Spawner(Worker& worker) : worker_(worker), sources_(worker.engine().plan().fields.size()) {}

Spawner::Source::Source(Worker& worker, const ir::Field& field)
    : spawning(spawningOf(worker, field)), search(worker.engine().plan(), worker) {}

Spawner::Source& Spawner::sourceOf(ir::FieldId id) {
    if (!sources_[id])
        sources_[id] = std::make_unique<Source>(worker_, worker_.engine().plan().fields[id]);
    return *sources_[id];
}

void Spawner::forEachGrove(ir::FieldId id, Source& source, Int3 column, bool waits,
                           const std::function<void(const Cached&)>& visit) {
    // Past the limit nothing grows, and visiting this column alone is enough to say so.
    const i32 asked = source.spawning.settings.radius, radius = asked > kMaxSpawnRadius ? 0 : std::max(asked, -1);
    Cache& cache = *worker_.engine().cache();
    if (waits && source.emptyColumns.size() > kMostEmptyRows)
        source.emptyColumns.clear();
    const i32 first = (column[0] >> 4) - radius, last = (column[0] >> 4) + radius;
    for (i32 y = (column[1] >> 4) - radius; y <= (column[1] >> 4) + radius; ++y) {
        for (i32 run = first >> 6; run <= last >> 6; ++run) {
            u64& empty = source.emptyColumns[u64{static_cast<u32>(y)} << 32 | static_cast<u32>(run)];
            const u64 fromFirst = ~u64{0} << std::max(first - run * 64, 0);
            const u64 upToLast = ~u64{0} >> std::max(run * 64 + 63 - last, 0);
            for (u64 left = fromFirst & upToLast & ~empty; left != 0; left &= left - 1) {
                const Int3 home = Int3{run * 64 + std::countr_zero(left), y, 0} * kChunkSide;
                const auto make = [&] { return grow(id, source, home); };
                const CacheKey key = worker_.engine().keyOf(home, id);
                Cached grove = cache.get(key, this, std::ref(make), false);
                if (!grove.value && waits) {
                    // Workers that need the same groves share the work of growing them.
                    forEachGrove(id, source, column, false, [](const Cached&) {});
                    grove = cache.get(key, this, std::ref(make));
                }
                if (!grove.value)
                    continue;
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
    forEachGrove(id, source, box.low, true, [&](const Cached& found) {
        const auto& grove = *static_cast<const Grove*>(found.value.get());
        if (!grove.bounds().meets(box))
            return;
        for (const Grove::Structure& structure : grove.structures())
            for (const Stroke& stroke :
                 structure.strokes.first(structure.bounds.meets(box) ? structure.strokes.size() : 0))
                if (stroke.box.meets(box))
                    visit(found, stroke);
    });
}

const std::byte* Spawner::blankAt(ir::FieldId id, Int3 origin) const {
    const Source* source = sources_[id].get();
    return source != nullptr && source->shaft.holds(origin) && source->shaft.misses(origin) ? source->blank : nullptr;
}

const std::byte* Spawner::paint(ir::FieldId id, Int3 origin, const Allocator& allocate) {
    const ir::Field& field = worker_.engine().plan().fields[id];
    Source& source = sourceOf(id);
    const std::byte* blank = source.blank = worker_.tiles().uniform(id, kUndefinedBlock, allocate);
    const Shaft& shaft = source.shaft;
    if (!shaft.holds(origin))
        collect(id, source, {origin[0], origin[1], 0});
    if (shaft.misses(origin))
        return blank;

    const Box chunk = chunkBox(origin);
    std::byte* tile = nullptr;
    Bricks painted = 0;
    const auto paintStroke = [&](const Stroke& stroke) {
        if (tile == nullptr)
            std::memcpy(tile = allocate(field.tileBytes), blank, field.tileBytes);
        painted |= structures::paint(stroke, worker_.engine().plan().structures.turns, origin,
                                     reinterpret_cast<u16*>(tile + field.channels[0].offset), worker_);
    };
    if (shaft.isStreamed)
        forEachStroke(id, source, chunk, [&](const Cached&, const Stroke& stroke) { paintStroke(stroke); });
    for (const Stroke* stroke : shaft.strokes)
        if (stroke->box.meetsAlong(2, chunk))
            paintStroke(*stroke);
    if (tile == nullptr)
        return blank;
    summarise(field, tile, painted);
    return tile;
}

const std::byte* Spawner::measure(const ir::Field& field, Int3 origin, const Allocator& allocate) {
    const ir::Areas& areas = *field.as<ir::Areas>();
    const auto clamped = [&](int axis, i32 offset) {
        return static_cast<i32>(std::clamp<i64>(i64{origin[axis]} + offset, INT32_MIN, INT32_MAX));
    };
    const Box inReach{{clamped(0, -areas.reach), clamped(1, -areas.reach), INT32_MIN},
                      {clamped(0, 15 + areas.reach), clamped(1, 15 + areas.reach), INT32_MAX}};
    std::vector<Box> boxes;
    forEachGrove(areas.layout, sourceOf(areas.layout), origin, true, [&](const Cached& found) {
        for (const Grove::Structure& structure : static_cast<const Grove*>(found.value.get())->structures())
            for (const PlacedArea& area :
                 structure.areas.first(structure.bounds.meets(inReach) ? structure.areas.size() : 0))
                if (area.name == areas.name && area.box.meets(inReach))
                    boxes.push_back(area.box);
    });
    std::byte* tile = allocate(field.tileBytes);
    measureAreas(areas, boxes, origin, reinterpret_cast<float*>(tile + field.channels[0].offset));
    summarise(field, tile);
    return tile;
}

void Spawner::collect(ir::FieldId id, Source& source, Int3 foot) {
    Shaft& shaft = source.shaft;
    const auto forget = [&] {
        shaft.groves.clear();
        shaft.strokes.clear();
    };
    forget();
    shaft.origin.reset();
    shaft.lowest = INT32_MAX;
    shaft.highest = INT32_MIN;
    shaft.isStreamed = false;

    const std::size_t mostBytes = std::max(worker_.engine().cache()->budget() / 2, kLeastHeldBytes);
    std::size_t bytes = 0;
    const Box whole{{foot[0], foot[1], INT32_MIN}, {foot[0] + 15, foot[1] + 15, INT32_MAX}};
    forEachStroke(id, source, whole, [&](const Cached& grove, const Stroke& stroke) {
        shaft.lowest = std::min(shaft.lowest, stroke.box.low[2]);
        shaft.highest = std::max(shaft.highest, stroke.box.high[2]);
        if (shaft.isStreamed)
            return;
        if (shaft.groves.empty() || shaft.groves.back() != grove.value) {
            shaft.groves.push_back(grove.value);
            bytes += grove.bytes;
        }
        shaft.strokes.push_back(&stroke);
        shaft.isStreamed = bytes > mostBytes;
        if (shaft.isStreamed)
            forget();
    });
    shaft.origin = foot;
}

Cached Spawner::grow(ir::FieldId id, Source& source, Int3 column) {
    worker_.tiles().columns().beginErrand();
    auto grove = std::make_shared<Grove>();
    for (const auto& [rule, origin] : sitesIn(worker_, worker_.engine().plan().fields[id], column)) {
        try {
            grove->grow(source.search, source.spawning, rule, origin);
        } catch (const Failure& failure) {
            // It is reported when it fails to be painted.
            if (source.spawning.layout == 0)
                worker_.engine().warnings().add(rule, origin, failure);
        }
    }
    return {grove, grove->bytes()};
}

} // namespace woglac::engine
