#pragma once

#include "compiler/ir/ops.h"

#include <deque>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

namespace woglac::ir {

using ValueId = u32;

/// The loop that computes a value. One that varies along a single axis is computed once a chunk, as a row.
enum class Level : u8 { Uniform, Y, Z, X, Plane, Cell };
constexpr int kLevelCount = 6;

constexpr Level levelOf(Variance variance) {
    switch (variance & varies::kCell) {
    case 0: return Level::Uniform;
    case varies::kX: return Level::X;
    case varies::kY: return Level::Y;
    case varies::kZ: return Level::Z;
    case varies::kX | varies::kY: return Level::Plane;
    default: return Level::Cell;
    }
}

struct GraphNode : Operation {
    std::span<const ValueId> args;
    Variance variance = 0;

    Level level() const { return levelOf(variance); }
    /// The same for a whole chunk, and outside every loop.
    bool isUniform() const { return (variance & (varies::kCell | varies::kLoop)) == 0; }
};

/// Inlining can make a small program huge. Throws `ProgramTooLarge` if there are too many operations to add another.
void requireRoomAfter(std::size_t operations);

/// Kernel IR before scheduling: the pure operations of a whole program, each stored once.
/// A value's operands have lower IDs than it has. References to nodes stay valid as the graph grows.
class Graph {
public:
    /// Finds or adds a node, as it is. `builder.h` simplifies first.
    ValueId intern(const Operation& operation, std::span<const ValueId> args);

    const GraphNode& operator[](ValueId id) const { return nodes_[id]; }
    u32 size() const { return static_cast<u32>(nodes_.size()); }
    u32 newLoop() { return loops_++; }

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
                pending.insert(pending.end(), nodes_[id].args.begin(), nodes_[id].args.end());
        }
    }

    /// All that the roots need, operands first.
    std::vector<ValueId> reachable(std::span<const ValueId> roots) const;

    /// What one value costs by itself. A load that may cause a tile to be computed costs that too.
    u32 ownCost(ValueId id) const;

    /// What it costs to compute `root` from values for which `isFree` holds. Counting stops at `limit`.
    template <class IsFree>
    u32 cost(ValueId root, u32 limit, IsFree isFree) const {
        u32 total = 0;
        walk({&root, 1}, [&](ValueId id) {
            if (total >= limit || isFree(id))
                return false;
            total += ownCost(id);
            return true;
        });
        return total;
    }

    /// What `root` costs in its own loop, where all that outer loops computed is free.
    u32 costInLoop(ValueId root, u32 limit) const {
        return cost(root, limit, [&](ValueId id) { return nodes_[id].level() != nodes_[root].level(); });
    }

private:
    u32& slotFor(const Operation& operation, std::span<const ValueId> args);

    std::deque<GraphNode> nodes_;
    std::pmr::monotonic_buffer_resource operands_;
    std::vector<u32> table_ = std::vector<u32>(1024); ///< Open addressing; an ID plus 1, or 0 for none.
    u32 loops_ = 0;
    mutable std::vector<u32> marks_;
    mutable u32 walks_ = 0;
};

} // namespace woglac::ir
