#include "runtime/engine/scans.h"

#include "compiler/support/limits.h"
#include "runtime/engine/worker.h"

namespace woglac::engine {
namespace {

/// For each patch at one height, the lanes in which a test holds.
using Layer = std::array<u16, kPatches>;

/// The layers of one chunk column's mask.
class Shaft {
public:
    Shaft(Worker& worker, ir::MaskTest test, Int3 origin, const Frame* frame)
        : tiles_(worker.tiles()), field_(worker.engine().plan().fields[test.field]), test_(test), origin_(origin),
          frame_(frame) {}

    /// Has these bricks of a chunk computed.
    void enter(i32 z, Bricks bricks) {
        const Int3 start{origin_[0], origin_[1], z & ~15};
        bits_ = tiles_.cells(test_.field, start, frame_, bricks) + field_.channels[0].offset;
    }

    /// In the chunk that was entered last.
    u16 lanesAt(u32 patch, i32 z) const {
        const u32 index = field_.shape == ir::Shape::Solid ? ((z & 12) * 4 + patch) * 4 + (z & 3) : patch;
        return ir::loadElement(bits_, ir::Storage::Half, index) ^ (test_.value ? 0 : 0xffff);
    }

private:
    Tiles& tiles_;
    const ir::Field& field_;
    ir::MaskTest test_;
    Int3 origin_;
    const Frame* frame_;
    const std::byte* bits_ = nullptr;
};

/// The columns that search in one direction. A search downwards counts by ~z, which keeps chunks and slabs whole, so
/// that both go up here.
class Sweep {
public:
    explicit Sweep(bool isUp) : flip_(isUp ? 0 : -1) {}

    void add(u32 cell, i32 from, i32 to) {
        spans_[cell] = {from ^ flip_, std::min<i64>(to ^ flip_, i64{from ^ flip_} + kMaxSearchSteps)};
        open_[cell / kPatchCells] |= 1u << cell % kPatchCells;
    }

    /// Sets the height of each column that finds something.
    void run(Shaft& shaft, float* heights) {
        for (std::optional<i64> floor = nextChunk(INT32_MIN); floor; floor = nextChunk(*floor + kChunkSide))
            for (i64 bottom = *floor; bottom < *floor + kChunkSide; bottom += 4)
                passSlab(shaft, static_cast<i32>(bottom), heights);
    }

private:
    struct Span {
        i64 first = INT64_MAX, last = INT64_MIN;
    };

    /// Notes what each patch has left from `start` on, and gives the first chunk that any needs.
    std::optional<i64> nextChunk(i64 start) {
        i64 first = INT64_MAX;
        for (u32 patch = 0; patch < kPatches; ++patch) {
            Span& left = left_[patch] = {};
            for (u32 lanes = open_[patch]; lanes != 0; lanes &= lanes - 1)
                if (const Span& span = spans_[patch * kPatchCells + std::countr_zero(lanes)]; span.last >= start)
                    left = {std::min(left.first, std::max(span.first, start)), std::max(left.last, span.last)};
            first = std::min(first, left.first);
        }
        return first == INT64_MAX ? std::nullopt : std::optional(first & ~15);
    }

    void passSlab(Shaft& shaft, i32 bottom, float* heights) {
        u32 patches = 0;
        for (u32 patch = 0; patch < kPatches; ++patch)
            if (open_[patch] != 0 && left_[patch].first <= bottom + 3 && bottom <= left_[patch].last)
                patches |= 1u << patch;
        if (patches != 0)
            shaft.enter(bottom ^ flip_, Bricks{patches} << ((bottom ^ flip_) & 12) * 4);
        for (; patches != 0; patches &= patches - 1)
            for (i32 layer = 0; layer < 4; ++layer)
                passPatch(shaft, std::countr_zero(patches), bottom + layer, heights);
    }

    void passPatch(const Shaft& shaft, u32 patch, i32 at, float* heights) {
        for (u32 hits = shaft.lanesAt(patch, at ^ flip_) & open_[patch]; hits != 0; hits &= hits - 1) {
            const u32 lane = std::countr_zero(hits), cell = patch * kPatchCells + lane;
            if (at >= spans_[cell].first)
                open_[patch] &= ~(1u << lane);
            if (at >= spans_[cell].first && at <= spans_[cell].last)
                heights[cell] = static_cast<float>(at ^ flip_);
        }
    }

    i32 flip_;
    std::array<Span, kColumnCells> spans_;
    std::array<Span, kPatches> left_;
    Layer open_{};
};

} // namespace

const std::byte* searchHeights(Worker& worker, ir::FieldId id, Int3 origin, const Frame* frame,
                               const Allocator& allocate) {
    const ir::Plan& plan = worker.engine().plan();
    const ir::Field& field = plan.fields[id];
    const auto& [test, ends] = *field.as<ir::HeightSearch>();
    const std::byte* given = worker.tiles().cells(ends, origin, frame);
    std::byte* tile = allocate(field.tileBytes);
    auto* heights = reinterpret_cast<float*>(tile + field.channels[0].offset);

    std::array sweeps{Sweep(false), Sweep(true)};
    for (u32 cell = 0; cell < kColumnCells; ++cell) {
        const auto end = [&](u32 channel) {
            return static_cast<i32>(
                ir::loadElement(given + plan.fields[ends].channels[channel].offset, ir::Storage::Word, cell));
        };
        const bool isUp = end(0) < end(1);
        sweeps[isUp ? 1 : 0].add(cell, end(0), end(1));
        heights[cell] = static_cast<float>(i64{end(1)} + (isUp ? 1 : -1));
    }
    Shaft shaft(worker, test, origin, frame);
    for (Sweep& sweep : sweeps)
        sweep.run(shaft, heights);
    summarise(field, tile);
    return tile;
}

const std::byte* countSteps(Worker& worker, ir::FieldId id, Int3 origin, const Frame* frame,
                            const Allocator& allocate) {
    const ir::Field& field = worker.engine().plan().fields[id];
    const auto [test, reach] = *field.as<ir::Steps>();
    const i32 far = std::abs(reach), flip = reach > 0 ? 0 : kChunkSide - 1;

    // The layers count from the chunk's side that lies furthest from what is looked for.
    std::array<Layer, kChunkSide + kMaxReach> layers;
    Shaft shaft(worker, test, origin, frame);
    u16 any = 0, all = 0xffff;
    for (i32 index = 0; index < kChunkSide + far; ++index) {
        const i32 z = wrappingAdd(origin[2], reach > 0 ? index : flip - index);
        if (index % kChunkSide == 0) {
            const i32 slabs = std::min((kChunkSide + far - index + 3) / 4, 4),
                      spare = (4 - slabs) * static_cast<i32>(kPatches);
            shaft.enter(z, reach > 0 ? kAllBricks >> spare : kAllBricks << spare);
        }
        for (u32 patch = 0; patch < kPatches; ++patch) {
            any |= layers[index][patch] = shaft.lanesAt(patch, z);
            all &= layers[index][patch];
        }
    }
    if (any == 0 || all == 0xffff)
        return worker.tiles().uniform(id, any == 0 ? far + 1 : 1, allocate);

    using Patch = short __attribute__((vector_size(kPatchCells * sizeof(u16))));
    const Patch laneBits{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    const auto none = static_cast<short>(far + 1);
    std::byte* tile = allocate(field.tileBytes);
    for (u32 patch = 0; patch < kPatches; ++patch) {
        Patch steps = Patch{} + none;
        for (i32 index = kChunkSide + far - 1; index > 0; --index) {
            // A comparison gives -1 where it holds.
            const Patch misses = (laneBits & static_cast<short>(layers[index][patch])) == 0;
            steps = ((steps + (steps == none)) & misses) + 1;
            if (index <= kChunkSide)
                std::memcpy(tile + field.channels[0].offset +
                                sizeof(u16) * solidIndexOf(cornerOf(patch) + Int3{0, 0, (index - 1) ^ flip}),
                            &steps, sizeof steps);
        }
    }
    summarise(field, tile);
    return tile;
}

} // namespace woglac::engine
