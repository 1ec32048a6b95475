#pragma once

#include "compiler/plan/kernel.h"

#include <memory_resource>
#include <utility>

namespace woglac::ir {

enum class ValueId : u32 {};

/// What a value really varies with, as a set of bits.
using Variance = u16;
namespace varies {
constexpr Variance kX = 1, kY = 2, kZ = 4;    ///< The cell's place in its chunk.
constexpr Variance kColumn = 8, kHeight = 16; ///< The chunk's place in the world.
constexpr Variance kFrame = 32;
constexpr Variance kIndex = 64, kCarried = 128; ///< The round of a loop.
constexpr Variance kBrick = 256;                ///< The cell's brick, but not its place in that.
constexpr Variance kBand = 512;                 ///< The cell's z, but only in steps, as `floor(z / 8)` does.
constexpr Variance kCoarse = 1024;              ///< Its cells are not those of a chunk: each may lie in another.
constexpr Variance kCell = kX | kY | kZ | kBand;
constexpr Variance kVertical = kZ | kBand | kHeight;
constexpr Variance kLoop = kIndex | kCarried;
} // namespace varies

constexpr Level levelOf(Variance variance) {
    const bool isAcross = (variance & (varies::kX | varies::kY)) != 0, isUp = (variance & varies::kZ) != 0;
    if ((variance & varies::kBrick) != 0 || (isAcross && isUp))
        return Level::Cell;
    if ((variance & varies::kBand) != 0)
        return isAcross ? Level::Band : Level::Z;
    return isAcross ? Level::Plane : isUp ? Level::Z : Level::Uniform;
}

struct GraphNode : Operation {
    std::span<const ValueId> args;
    Variance variance = 0;
    u32 cost = 0; ///< Of this value by itself. A read that may cause a tile to be computed costs that too.
    /// It would be a constant if the givens were. It counts as free, so that an open plan gets the same stages.
    bool isOfGivens = false;

    Level level() const { return levelOf(variance); }
    /// The same for a whole chunk, and outside every loop.
    bool isUniform() const { return (variance & (varies::kCell | varies::kBrick | varies::kLoop)) == 0; }
    /// The operands that it is computed from. The others only describe it.
    std::span<const ValueId> computedFrom() const { return isAssumption(op) ? args.first(1) : args; }
    /// The field that it reads, if any.
    std::optional<FieldId> field() const;
};

/// Where a kernel reads a field, seen from the cell that it is computing.
enum class Access : u8 {
    OwnCell,
    OneChunk, ///< All cells read within one chunk.
    Shifted,  ///< All cells read at the same distance from themselves.
    Gathered,
};

/// What the graph must know of a field to judge a read of it.
struct FieldTraits {
    Shape shape;
    Variance variance; ///< What a read varies with besides its operands.
    u32 fetchCost;
};

/// Inlining can make a small program huge. Throws `ProgramTooLarge` if there are too many operations to add another.
void requireRoomAfter(std::size_t operations);

/// Kernel IR before scheduling: the pure operations of a whole program, each stored once.
/// A value's operands have lower IDs than it has. References to nodes stay valid as the graph grows.
class Graph {
public:
    /// Without `hasBands`, nothing varies with `varies::kBand` alone.
    explicit Graph(bool hasBands = true) : hasBands_(hasBands) {}

    /// Finds or adds a node, as it is. `builder.h` simplifies first.
    ValueId intern(const Operation& operation, std::span<const ValueId> args);

    const GraphNode& operator[](ValueId id) const { return *nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }
    auto ids() const { return nodes_.ids(); }

    LoopId newLoop() { return LoopId{loops_++}; }
    FieldId newField(const FieldTraits& traits) { return fields_.add(traits); }

    /// How a node that reads a field does so.
    Access accessOf(const GraphNode& read) const;

    /// Visits each value that the roots need, once. `visit` returns whether to go on to that value's operands.
    /// It must not start another walk.
    template <class Visit>
    void walk(std::span<const ValueId> roots, Visit visit) const {
        marks_.resize(size());
        ++walks_;
        std::vector<ValueId> pending(roots.begin(), roots.end());
        while (!pending.empty()) {
            const ValueId id = pending.back();
            pending.pop_back();
            if (std::exchange(marks_[id], walks_) != walks_ && visit(id))
                pending.insert(pending.end(), nodes_[id]->args.begin(), nodes_[id]->args.end());
        }
    }

    /// All that the roots need, operands first.
    std::vector<ValueId> reachable(std::span<const ValueId> roots) const;

    /// What it costs to compute `root` from values for which `isFree` holds. Counting stops at `limit`.
    template <class IsFree>
    u32 cost(ValueId root, u32 limit, IsFree isFree) const {
        u32 total = 0;
        walk({&root, 1}, [&](ValueId id) {
            if (total >= limit || isFree(id))
                return false;
            total += nodes_[id]->cost;
            return true;
        });
        return total;
    }

    /// What `root` costs in its own loop, where all that outer loops computed is free.
    u32 costInLoop(ValueId root, u32 limit) const {
        return cost(root, limit, [&](ValueId id) { return nodes_[id]->level() != nodes_[root]->level(); });
    }

private:
    u32& slotFor(const Operation& operation, std::span<const ValueId> args);
    Variance varianceOf(const GraphNode& node) const;
    bool risesSlowly(const GraphNode& node) const;
    bool isOfGivens(const GraphNode& node) const;
    u32 costOf(const GraphNode& node) const;

    bool hasBands_;
    std::pmr::monotonic_buffer_resource memory_;
    IdVector<ValueId, const GraphNode*> nodes_;
    std::vector<u32> table_ = std::vector<u32>(1024); ///< Open addressing; an ID plus 1, or 0 for none.
    IdVector<FieldId, FieldTraits> fields_;
    u32 loops_ = 0;
    mutable IdVector<ValueId, u32> marks_;
    mutable u32 walks_ = 0;
};

} // namespace woglac::ir
