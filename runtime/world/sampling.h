#pragma once

#include "compiler/plan/elements.h"
#include "runtime/engine/worker.h"

/// Reading any output over an area.
namespace woglac {

constexpr i64 sideOf(const Box& area, int axis) { return i64{area.high[axis]} - area.low[axis] + 1; }
/// For an area whose sides are known to fit.
constexpr Int3 sizeOf(const Box& area) { return area.high - area.low + Int3{1, 1, 1}; }

/// The divisor is positive.
constexpr i64 floorDivide(i64 number, i64 divisor) { return number / divisor - (number % divisor < 0 ? 1 : 0); }

/// As in "0,0,0 to 15,15,255", the form in which flags take positions.
std::string toString(const Box& area);

/// Throws a `std::runtime_error` if the area is longer along some axis than `task` allows.
void requireSides(const Box& area, i64 longest, std::string_view task, std::string_view unit = "blocks");

/// Visits the blocks of the chunk at `origin` that lie in an area which it meets, from the top layer down. Each is
/// given as its cell, and as its offset from the area's lowest corner.
template <class Visit>
void forEachCell(Int3 origin, const Box& area, Visit visit) {
    const Box part = area.clippedTo(chunkBox(origin));
    const Int3 low = part.low - origin, high = part.high - origin, shift = origin - area.low;
    for (i32 z = high[2]; z >= low[2]; --z)
        for (i32 y = low[1]; y <= high[1]; ++y)
            for (i32 x = low[0]; x <= high[0]; ++x)
                visit(cellOf({x, y, z}), shift + Int3{x, y, z});
}

/// The chunks that an area meets.
struct ChunkGrid {
    explicit ChunkGrid(const Box& area);

    std::size_t columnCount() const { return static_cast<std::size_t>(counts[0]) * counts[1]; }
    /// Columns run along x first, and layers count from the bottom.
    Int3 origin(std::size_t column, int layer) const;

    Int3 first, counts;
};

/// Looks at every so many blocks along each axis, from 0. Those samples then stand in for the blocks: areas, chunks and
/// cells are counted in them. Any step but 1 needs a coarse plan.
struct Lens {
    Int3 step{1, 1, 1};

    /// A sample stands for the blocks from it up to the next.
    Box samplesIn(const Box& blocks) const;
    Box blocksAt(const Box& samples) const { return {blockAt(samples.low), blockAt(samples.high)}; }
    Int3 blockAt(Int3 sample) const { return Matrix{{{step[0], 0, 0}, {0, step[1], 0}, {0, 0, step[2]}}} * sample; }

    /// Readies a worker for a chunk of samples, and gives the origin to ask it for.
    Int3 aim(engine::Worker& worker, Int3 chunk) const {
        worker.setStep(step);
        return blockAt(chunk);
    }
};

/// One component of an output in one chunk, whatever its type and dimensionality, as 32-bit words.
/// Only the cells of `bricks` may be read, and only until anything else is asked of the worker.
class Words {
public:
    Words(engine::Worker& worker, const ir::Output& output, Int3 origin, int component = 0, Bricks bricks = kAllBricks);

    u32 operator[](u32 cell) const {
        const auto at = static_cast<i32>(cell);
        return ir::loadElement(elements_, storage_, ir::indexIn(shape_, {at, at >> 4, at >> 8}));
    }
    float number(u32 cell) const { return std::bit_cast<float>((*this)[cell]); }

private:
    const std::byte* elements_;
    ir::Storage storage_;
    ir::Shape shape_;
};

} // namespace woglac
