#include "runtime/engine/tiles.h"

#include "runtime/engine/poisson.h"
#include "runtime/engine/scans.h"
#include "runtime/engine/shift.h"
#include "runtime/engine/tile.h"
#include "runtime/engine/worker.h"

namespace woglac::engine {
namespace {

constexpr std::size_t kMostUniformTiles = 32;

/// Shifting a summary reads up to a cache line before it.
constexpr std::size_t kRoomBeforeVerdicts = 64;

Int3 cornerChunk(Int3 first, i32 corner) { return first + Int3{corner & 1, corner >> 1 & 1, corner >> 2} * kChunkSide; }

const std::byte* copyPixels(const ir::Field& field, Int3 origin, const Allocator& allocate) {
    const Raster& raster = *field.as<ir::Pixels>()->raster;
    std::byte* tile = allocate(field.tileBytes);
    for (u32 channel = 0; channel < field.channels.size(); ++channel)
        forEachPoint({origin, origin + Int3{15, 15, 0}}, [&](Int3 at) {
            ir::storeElement(tile + field.channels[channel].offset, ir::Storage::Half, flatIndexOf(at),
                             raster.at(at[0], at[1], channel));
        });
    summarise(field, tile);
    return tile;
}

} // namespace

Tiles::Tiles(Worker& worker)
    : worker_(worker), plan_(worker.engine().plan()), columns_(worker.engine()), biomes_(worker),
      scatteredBiomes_(worker), spawner_(worker) {
    for (const ir::Field& field : plan_.fields) {
        briefs_.add({field.shape != ir::Shape::Solid && !field.usesFrame && !field.isCoarse, field.isPartial(),
                     field.growsByBricks(), field.isCoarse});
    }
    setStep({1, 1, 1});
}

void Tiles::setStep(Int3 step) {
    step_ = step;
    stepKey_ = static_cast<u64>(step[0]) << 32 | static_cast<u64>(step[1]) << 16 | static_cast<u64>(step[2]);
}

CacheKey Tiles::keyOf(ir::FieldId id, Int3 start, const Frame* frame) const {
    return {id, start, plan_.fields[id].usesFrame ? frame->serial : briefs_[id].isCoarse ? stepKey_ : 0};
}

void Tiles::resolveParam(ir::FieldId& field, const Frame*& frame) const {
    const auto* param = plan_.fields[field].as<ir::ParamValue>();
    if (param == nullptr) [[likely]]
        return;
    // A kernel may read ahead of the choice that will discard the value. Then the slot holds no field to resolve to.
    const ir::ParamSlot& slot = frame->params[param->param];
    const std::optional<ir::FieldId> source = plan_.structures.sources[slot.source];
    if (source && slot.frame != nullptr) {
        field = *source;
        frame = static_cast<const Frame*>(slot.frame);
    }
}

const std::byte* Tiles::fetch(ir::FieldId id, Int3 start, const Frame* frame, Bricks bricks) {
    if (briefs_[id].growsByBricks)
        return isAligned(slipOf(id, start)) ? grownTile(id, start, bricks).cells : window(id, start, nullptr, bricks);
    const ir::FieldId asked = id;
    resolveParam(id, frame);
    const ir::Field& field = plan_.fields[id];
    start[2] = field.shape == ir::Shape::Solid ? start[2] : 0;
    if (id != asked)
        return cells(id, start, frame);
    if (!isAligned(slipOf(id, start)))
        return window(id, start, frame, kAllBricks);
    if (const std::byte* blank = field.as<ir::Spawn>() ? spawner_.blankAt(id, start) : nullptr)
        return blank;

    Column& column = columns_.at(start);
    if (briefs_[id].isShared) {
        const auto allocate = [&](std::size_t bytes) { return columns_.allocateShared(column, bytes); };
        const std::byte* tile = column.sharedTile(id).load(std::memory_order_acquire);
        if (tile == nullptr) {
            tile = withStack([&] { return make(id, start, frame, allocate); });
            column.sharedTile(id).store(tile, std::memory_order_release);
        }
        return tile;
    }

    const CacheKey key = keyOf(id, start, frame);
    if (const OwnTile* known = column.find(key))
        return known->cells;
    const auto allocate = [&](std::size_t bytes) { return columns_.allocateOwn(column, bytes); };
    const std::byte* tile = withStack([&] { return make(id, start, frame, allocate); });
    return columns_.add(column, {key, tile}).cells;
}

std::pair<const std::byte*, Bricks> Tiles::cellsSoFar(ir::FieldId id, Int3 origin, const Frame* frame, Bricks bricks) {
    if (!briefs_[id].growsByBricks)
        return {cells(id, origin, frame), kAllBricks};
    const OwnTile& tile = grownTile(id, origin, bricks);
    return {tile.cells, tile.filled};
}

const std::byte* Tiles::summary(ir::FieldId id, Int3 start, u32 channel, bool refines) {
    const Int3 slip = slipOf(id, start);
    const ir::Channel& summarised = plan_.fields[id].channels[channel];
    if (!briefs_[id].isPartial) {
        const bool mayStayOpen = readsLittle_ && briefs_[id].growsByBricks && isAligned(slip);
        const OwnTile* open = mayStayOpen ? &growingTile(id, start) : nullptr;
        if (open == nullptr || open->filled == kAllBricks)
            return cells(id, start, nullptr) + summarised.summaryOffset;
        summariseWhole(summarised.kind, open->verdicts->summary);
        return reinterpret_cast<const std::byte*>(&open->verdicts->summary);
    }
    if (isAligned(slip))
        return reinterpret_cast<const std::byte*>(&partialSummary(id, start, refines));

    const Shift shift(slip);
    std::array<const ir::BrickSummary*, 8> sources{};
    const std::array<Bricks, 8> needed = shift.wholeSources();
    for (i32 corner = 0; corner < 8; ++corner)
        if (needed[corner] != 0)
            sources[corner] = &partialSummary(id, cornerChunk(start - slip, corner), refines);
    std::byte* summary = columns_.allocateTemporary(sizeof(ir::BrickSummary));
    shift.bound(sources, refines, *reinterpret_cast<ir::BrickSummary*>(summary));
    return summary;
}

const std::byte* Tiles::make(ir::FieldId id, Int3 origin, const Frame* frame, const Allocator& allocate) {
    const Worker::Stopwatch stopwatch(worker_, id);
    const Columns::Scope scope(columns_);
    const ir::Field& field = plan_.fields[id];
    return std::visit(
        Overloaded{[&](const ir::Computed&) { return makeComputed(id, origin, frame, allocate); },
                   [&](const ir::Discs&) { return makeDiscs(id, origin, frame, allocate); },
                   [&](const ir::Extreme&) { return makeExtreme(field, origin, frame, allocate); },
                   [&](const ir::BiomeMap& map) { return biomes_.tileOf(map, origin, allocate); },
                   [&](const ir::Spawn&) { return spawner_.paint(id, origin, allocate); },
                   [&](const ir::Areas&) { return spawner_.measure(field, origin, allocate); },
                   [&](const ir::HeightSearch&) { return searchHeights(worker_, id, origin, frame, allocate); },
                   [&](const ir::Steps&) { return countSteps(worker_, id, origin, frame, allocate); },
                   [&](const ir::Pixels&) { return copyPixels(field, origin, allocate); },
                   [&](const ir::ParamValue&) { return worker_.engine().zeros(); }},
        field.source);
}

const std::byte* Tiles::makeComputed(ir::FieldId id, Int3 origin, const Frame* frame, const Allocator& allocate) {
    const auto result = compute(id, origin, frame, allocate);
    if (const u32* word = std::get_if<u32>(&result))
        return uniform(id, *word, allocate);
    summarise(plan_.fields[id], std::get<std::byte*>(result));
    return std::get<std::byte*>(result);
}

const std::byte* Tiles::makeDiscs(ir::FieldId id, Int3 origin, const Frame* frame, const Allocator& allocate) {
    if (!plan_.fields[id].as<ir::Discs>()->ignoresChunks)
        return placeDiscs(worker_, id, origin, frame, allocate);
    return discs_.try_emplace(id, worker_, plan_.fields[id]).first->second.tileAt(origin, frame, allocate);
}

const std::byte* Tiles::makeExtreme(const ir::Field& field, Int3 origin, const Frame* frame,
                                    const Allocator& allocate) {
    const auto [of, minOrMax] = *field.as<ir::Extreme>();
    const ir::Field& source = plan_.fields[of];
    const std::byte* values = cells(of, origin, frame) + source.channels[0].offset;
    // NaN and -0 make the order count, and the language's is that of a reply.
    u32 extreme = ir::loadElement(values, ir::Storage::Word, 0);
    for (i32 cell = 1; cell < static_cast<i32>(cellCount(source.shape)); ++cell) {
        const u32 next =
            ir::loadElement(values, ir::Storage::Word, indexIn(source.shape, {cell, cell >> 4, cell >> 8}));
        extreme = evaluate(minOrMax, extreme, next, 0);
    }
    std::byte* tile = allocate(field.tileBytes);
    ir::storeElement(tile + field.channels[0].offset, ir::Storage::Word, 0, extreme);
    return tile;
}

const std::byte* Tiles::window(ir::FieldId id, Int3 start, const Frame* frame, Bricks bricks) {
    const ir::Field& field = plan_.fields[id];
    const bool isPartial = briefs_[id].isPartial;
    const Int3 slip = slipOf(id, start);
    const Shift shift(slip);
    const CacheKey key = keyOf(id, start, frame);
    if (const OwnTile* known = isPartial ? nullptr : columns_.at(start).find(key))
        return known->cells;

    const std::array<Bricks, 8> needed = isPartial ? shift.sourcesOf(bricks) : shift.wholeSources();
    std::array<const std::byte*, 8> sources{};
    bool areAllOne = !isPartial;
    for (i32 corner = 0; corner < 8; ++corner) {
        if (needed[corner] == 0)
            continue;
        sources[corner] = cells(id, cornerChunk(start - slip, corner), frame, needed[corner]);
        areAllOne &= sources[corner] == sources[0];
    }
    // Only a uniform tile stands for several chunks.
    if (areAllOne)
        return sources[0];

    if (isPartial) {
        std::byte* temporary = columns_.allocateTemporary(field.tileBytes);
        shift.copy(field, sources, bricks, temporary);
        return temporary;
    }
    Column& column = columns_.at(start);
    std::byte* kept = columns_.allocateOwn(column, field.tileBytes);
    shift.copy(field, sources, kAllBricks, kept);
    summarise(field, kept);
    return columns_.add(column, {key, kept}).cells;
}

const std::byte* Tiles::uniform(ir::FieldId id, u32 word, const Allocator& allocate) {
    auto& known = briefs_[id].uniformTiles;
    for (const auto& [other, tile] : known)
        if (other == word)
            return tile;
    const ir::Field& field = plan_.fields[id];
    const bool isKept = known.size() < kMostUniformTiles;
    std::byte* tile = isKept ? uniformMemory_.lines(field.tileBytes) : allocate(field.tileBytes);
    fill(tile + field.channels[0].offset, field.channels[0].storage, kChunkCells, word);
    summarise(field, tile);
    if (isKept)
        known.emplace_back(word, tile);
    return tile;
}

void Tiles::bound(const ir::Computed& field, Int3 origin, const void* last, void* verdicts) {
    ir::Invocation call{origin, 1, {0b1111}, {}, last, static_cast<std::byte*>(verdicts)};
    worker_.run(*field.bounds, call, nullptr);
}

void Tiles::boundClosely(const ir::Computed& field, Int3 origin, ir::Verdicts& verdicts) {
    bound(field, origin, worker_.zeros(), &verdicts);
    if (verdicts.toRefine != 0)
        bound(field, origin, &verdicts, &verdicts);
}

std::variant<std::byte*, u32> Tiles::compute(ir::FieldId id, Int3 origin, const Frame* frame,
                                             const Allocator& allocate) {
    const ir::Field& field = plan_.fields[id];
    const ir::Computed& computed = *field.as<ir::Computed>();
    const Scratch::Lease memory(worker_.scratch(), computed.verdictBytes);
    auto* verdicts = reinterpret_cast<ir::Verdicts*>(memory.data());
    const bool maySettle = computed.bounds && field.channels.size() == 1 && field.channels[0].kind != ir::Kind::F32;
    if (computed.bounds) {
        boundClosely(computed, origin, *verdicts);
        if (maySettle && isUniform(verdicts->summary))
            return verdicts->summary.lowest[0];
    }

    std::byte* tile = allocate(field.tileBytes);
    std::byte* channels = tile + field.channels[0].offset;
    const Bricks open = maySettle ? fillSettled(verdicts->summary, field.channels[0].storage, channels) : kAllBricks;
    if (open != 0) {
        ir::Invocation call{origin, open, layersOf(open), {}, verdicts, channels};
        worker_.run(computed.kernel, call, frame);
    }
    return tile;
}

OwnTile& Tiles::startTile(Column& column, const CacheKey& key) {
    const Worker::Stopwatch stopwatch(worker_, key.field);
    const ir::Field& field = plan_.fields[key.field];
    const ir::Computed& computed = *field.as<ir::Computed>();
    const auto allocate = [&](std::size_t bytes) { return columns_.allocateOwn(column, bytes); };
    if (computed.isPartial) {
        auto* verdicts = reinterpret_cast<ir::Verdicts*>(allocate(kRoomBeforeVerdicts + computed.verdictBytes) +
                                                         kRoomBeforeVerdicts);
        withStack([&] { bound(computed, key.origin, worker_.zeros(), verdicts); });
        summariseWhole(ir::Kind::F32, verdicts->summary);
        return columns_.add(column, {key, nullptr, 0, verdicts, verdicts->toRefine == 0});
    }

    const Scratch::Lease memory(worker_.scratch(), computed.verdictBytes);
    auto& verdicts = *reinterpret_cast<ir::Verdicts*>(memory.data());
    withStack([&] { boundClosely(computed, key.origin, verdicts); });
    if (isUniform(verdicts.summary))
        return columns_.add(column, {key, uniform(key.field, verdicts.summary.lowest[0], allocate)});
    std::byte* tile = allocate(field.tileBytes);
    const Bricks open = fillSettled(verdicts.summary, field.channels[0].storage, tile + field.channels[0].offset);
    if (open == 0)
        summarise(field, tile);
    void* kept = std::memcpy(allocate(computed.verdictBytes), &verdicts, computed.verdictBytes);
    return columns_.add(column, {key, tile, ~open, static_cast<ir::Verdicts*>(kept)});
}

const OwnTile& Tiles::grownTile(ir::FieldId id, Int3 origin, Bricks bricks) {
    OwnTile& tile = growingTile(id, origin);
    const Bricks missing = bricks & ~tile.filled;
    if (missing == 0)
        return tile;
    const Worker::Stopwatch stopwatch(worker_, id, false);
    const ir::Field& field = plan_.fields[id];
    if (tile.cells == nullptr)
        tile.cells = columns_.allocateOwn(columns_.at(origin), field.tileBytes);
    auto* memory = const_cast<std::byte*>(tile.cells);
    ir::Invocation call{origin, missing, layersOf(missing), {}, tile.verdicts, memory + field.channels[0].offset};
    withStack([&] { worker_.run(field.as<ir::Computed>()->kernel, call, nullptr); });
    tile.filled |= missing;
    if (tile.filled == kAllBricks && !field.isPartial())
        summarise(field, memory);
    return tile;
}

const ir::BrickSummary& Tiles::partialSummary(ir::FieldId id, Int3 origin, bool refines) {
    OwnTile& tile = growingTile(id, origin);
    if (refines && !tile.isRefined) {
        const Worker::Stopwatch stopwatch(worker_, id, false);
        withStack([&] { bound(*plan_.fields[id].as<ir::Computed>(), origin, tile.verdicts, tile.verdicts); });
        summariseWhole(ir::Kind::F32, tile.verdicts->summary);
        tile.isRefined = true;
    }
    return tile.verdicts->summary;
}

} // namespace woglac::engine
