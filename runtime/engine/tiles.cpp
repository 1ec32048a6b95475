#include "runtime/engine/tiles.h"

#include "compiler/support/limits.h"
#include "runtime/engine/poisson.h"
#include "runtime/engine/shift.h"
#include "runtime/engine/tile.h"
#include "runtime/engine/worker.h"

namespace woglac::engine {
namespace {

/// Enough for three rows of a square of columns in a heavy world.
constexpr std::size_t kMostLocalBytes = std::size_t{16} << 20;
constexpr std::size_t kLeastLocalBytes = std::size_t{256} << 10;
constexpr std::size_t kDeepFetch = 4;
constexpr std::size_t kMostUniformTiles = 512;

bool isAligned(Int3 start) { return ((start[0] | start[1] | start[2]) & 15) == 0; }

std::byte* writable(const Cached& own) { return const_cast<std::byte*>(bytesOf(own)); }

} // namespace

Tiles::Tiles(Worker& worker)
    : worker_(worker), plan_(worker.engine().plan()),
      cache_(std::clamp(worker.engine().cache().budget() / 8, kLeastLocalBytes, kMostLocalBytes)),
      last_(plan_.fields.size()), biomes_(worker), spawner_(worker) {}

void Tiles::startChunk() {
    deep_.clear();
    deepBytes_ = 0;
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

Tiles::Entry& Tiles::find(ir::FieldId id, Int3 start, const Frame* frame) {
    resolveParam(id, frame);
    const ir::Field& field = plan_.fields[id];
    start[2] = field.shape == ir::Shape::Solid ? start[2] : 0;
    const CacheKey key{id, start, field.usesFrame ? frame->serial : 0};
    Entry* entry = cache_.find(key);
    if (entry == nullptr) {
        // The allocator then hands back the same memory, still warm.
        if (Entry* last = last_[id];
            field.keeping == ir::Keeping::Last && last && last->key.field == id && last->holds == 0)
            cache_.evict(*last);
        entry = withStack([&] { return &add(key, frame); });
    }
    last_[id] = entry;
    return *entry;
}

Tiles::Entry& Tiles::add(const CacheKey& key, const Frame* frame) {
    const ir::Field& field = plan_.fields[key.field];
    const auto makeValue = [&] { return make(key.field, key.origin, frame); };
    Cached value, verdicts;
    {
        const Nesting nesting(depth_);
        if (!isAligned(key.origin)) {
            value = window(key.field, key.origin, kAllBricks, frame);
        } else if (field.isPartial()) {
            const Worker::Stopwatch stopwatch(worker_, key.field);
            NewTile memory(field.as<ir::Computed>()->verdictBytes);
            bound(*field.as<ir::Computed>(), key.origin, worker_.zeros(), memory.data());
            summariseWhole(ir::Kind::F32, *memory.at<ir::BrickSummary>(0));
            verdicts = std::move(memory).finish();
        } else if (field.keeping == ir::Keeping::Shared) {
            value = worker_.engine().cache().get(key, this, std::ref(makeValue));
        } else {
            value = makeValue();
        }
    }
    Entry& entry = cache_.add(key, std::move(value), std::move(verdicts));
    if (depth_ >= kDeepFetch && deepBytes_ < kMaxFootprintBytes && field.keeping != ir::Keeping::Last &&
        isAligned(key.origin)) {
        deepBytes_ += std::max<std::size_t>(field.tileBytes, entry.value.bytes);
        deep_.emplace_back(entry);
    }
    return entry;
}

const Cached& Tiles::shared(const CacheKey& key, const std::function<Cached()>& make) {
    if (const Entry* known = cache_.find(key))
        return known->value;
    return cache_.add(key, worker_.engine().cache().get(key, this, make)).value;
}

Cached Tiles::make(ir::FieldId id, Int3 origin, const Frame* frame) {
    const Worker::Stopwatch stopwatch(worker_, id);
    const ir::Field& field = plan_.fields[id];
    return std::visit(Overloaded{[&](const ir::Computed&) { return makeComputed(id, origin, frame); },
                                 [&](const ir::Discs&) { return placeDiscs(worker_, id, origin, frame); },
                                 [&](const ir::Extreme&) { return makeExtreme(field, origin, frame); },
                                 [&](const ir::BiomeMap& map) { return biomes_.tileOf(map, origin); },
                                 [&](const ir::Spawn&) { return spawner_.paint(id, origin); },
                                 [&](const ir::ParamValue&) { return Cached{{worker_.zeros(), [](const void*) {}}}; }},
                      field.source);
}

Cached Tiles::makeComputed(ir::FieldId id, Int3 origin, const Frame* frame) {
    const ir::Field& field = plan_.fields[id];
    NewTile tile(field.tileBytes);
    if (const std::optional<u32> word = compute(id, origin, frame, tile.data() + field.channels[0].offset))
        return uniform(id, *word);
    summarise(field, tile.data());
    return std::move(tile).finish();
}

Cached Tiles::makeExtreme(const ir::Field& field, Int3 origin, const Frame* frame) {
    const auto [of, minOrMax] = *field.as<ir::Extreme>();
    const ir::Field& source = plan_.fields[of];
    const std::byte* values = cells(at(of, origin, frame)) + source.channels[0].offset;
    // NaN and -0 make the order count, and the language's is that of a reply.
    u32 extreme = ir::loadElement(values, ir::Storage::Word, 0);
    for (i32 cell = 1; cell < static_cast<i32>(cellCount(source.shape)); ++cell) {
        const u32 next =
            ir::loadElement(values, ir::Storage::Word, indexIn(source.shape, {cell, cell >> 4, cell >> 8}));
        extreme = evaluate(minOrMax, extreme, next, 0);
    }
    NewTile tile(field.tileBytes);
    *tile.at<u32>(field.channels[0].offset) = extreme;
    return std::move(tile).finish();
}

const Cached& Tiles::uniform(ir::FieldId id, u32 word) {
    if (const auto found = uniform_.find({id, word}); found != uniform_.end())
        return found->second;
    if (uniform_.size() == kMostUniformTiles)
        uniform_.clear();
    const ir::Field& field = plan_.fields[id];
    NewTile tile(field.tileBytes);
    engine::fill(tile.data() + field.channels[0].offset, field.channels[0].storage, kChunkCells, word);
    summarise(field, tile.data());
    // Its memory is counted here, and not again for each chunk.
    return uniform_[{id, word}] = {std::move(tile).finish().value, 0};
}

void Tiles::bound(const ir::Computed& field, Int3 origin, const void* last, std::byte* verdicts) {
    ir::Invocation call{.origin = origin, .bricks = 1, .layers = {0b1111}, .verdicts = last, .out = verdicts};
    worker_.run(*field.bounds, call, nullptr);
}

std::optional<u32> Tiles::compute(ir::FieldId id, Int3 origin, const Frame* frame, std::byte* channels) {
    const ir::Field& field = plan_.fields[id];
    const ir::Computed& computed = *field.as<ir::Computed>();
    const Scratch::Lease memory(worker_.scratch(), computed.verdictBytes);
    Bricks open = kAllBricks;
    if (computed.bounds) {
        const auto& verdicts = *reinterpret_cast<const ir::Verdicts*>(memory.data());
        bound(computed, origin, worker_.zeros(), memory.data());
        if (verdicts.toRefine != 0)
            bound(computed, origin, &verdicts, memory.data());
        if (field.channels.size() == 1 && field.channels[0].kind != ir::Kind::F32) {
            if (isUniform(verdicts.summary))
                return verdicts.summary.lowest[0];
            open = fillSettled(verdicts.summary, field.channels[0].storage, channels);
        }
    }
    if (open != 0) {
        ir::Invocation call{origin, open, layersOf(open), {}, memory.data(), channels};
        worker_.run(computed.kernel, call, frame);
    }
    return std::nullopt;
}

void Tiles::fill(Entry& tile, Bricks bricks) {
    const ir::Field& field = plan_.fields[tile.key.field];
    const Worker::Stopwatch stopwatch(worker_, tile.key.field, false);
    const LocalCache::Hold hold(tile);
    const Nesting nesting(depth_);
    if (!tile.value.value)
        cache_.setValue(tile, NewTile(field.tileBytes).finish());
    ir::Invocation call{tile.key.origin,        bricks,
                        layersOf(bricks),       {},
                        bytesOf(tile.verdicts), writable(tile.value) + field.channels[0].offset};
    withStack([&] { worker_.run(field.as<ir::Computed>()->kernel, call, nullptr); });
    tile.filled |= bricks;
}

const std::byte* Tiles::summary(Entry& tile, u32 channel, bool refines) {
    if (!tile.verdicts.value)
        return bytesOf(tile.value) + plan_.fields[tile.key.field].channels[channel].summaryOffset;
    auto& verdicts = *reinterpret_cast<ir::Verdicts*>(writable(tile.verdicts));
    if (refines && !tile.isRefined && verdicts.toRefine != 0) {
        const Worker::Stopwatch stopwatch(worker_, tile.key.field, false);
        const LocalCache::Hold hold(tile);
        const Nesting nesting(depth_);
        const ir::Computed& field = *plan_.fields[tile.key.field].as<ir::Computed>();
        withStack([&] { bound(field, tile.key.origin, &verdicts, writable(tile.verdicts)); });
        summariseWhole(ir::Kind::F32, verdicts.summary);
        tile.isRefined = true;
    }
    return bytesOf(tile.verdicts);
}

Cached Tiles::window(ir::FieldId id, Int3 start, Bricks bricks, const Frame* frame) {
    const ir::Field& field = plan_.fields[id];
    const Shift shift(start);
    const std::array<Bricks, 8> needed = shift.sourcesOf(field.shape == ir::Shape::Solid ? bricks : 0xffff);
    std::array<std::optional<LocalCache::Hold>, 8> holds;
    std::array<const std::byte*, 8> sources{};
    const Entry* first = nullptr;
    bool areAllOne = true;
    for (i32 corner = 0; corner < 8; ++corner) {
        if (needed[corner] == 0)
            continue;
        Entry& source = at(id, chunkOrigin(start) + Int3{corner & 1, corner >> 1 & 1, corner >> 2} * kChunkSide, frame);
        holds[corner].emplace(source);
        sources[corner] = cells(source, needed[corner]);
        first = first != nullptr ? first : &source;
        areAllOne &= source.value.bytes == 0 && source.value.value == first->value.value;
    }
    // Only uniform tiles take no memory of their own.
    if (areAllOne)
        return first->value;

    NewTile window(field.tileBytes);
    shift.copy(field, sources, bricks, window.data());
    if (!field.isPartial())
        summarise(field, window.data());
    return std::move(window).finish();
}

} // namespace woglac::engine
