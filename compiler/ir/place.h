#pragma once

#include "compiler/ir/builder.h"
#include "compiler/plan/abi.h"

namespace woglac::ir {

using Position = std::array<I32, 3>;

inline bool isCoarse(const Position& position) {
    return ((position[0].variance() | position[1].variance() | position[2].variance()) & varies::kCoarse) != 0;
}

/// A position at which an expression is evaluated, whole and split into its chunk's origin and the rest.
struct Place {
    Position position, origin, local;

    /// The cell that the kernel is computing.
    static Place own(Graph& graph);
    /// The block that this cell stands for in a coarse tile.
    static Place coarse(Graph& graph);
    static Place at(const Position& position);
    static Place inChunk(const Position& origin, const Position& local);

    /// Where an expression of this dimensionality is evaluated. `dim` may be known only at run time.
    Place projected(I32 dim) const;
    Place projected(Dim dim) const { return projected(static_cast<u32>(dim)); }

    /// Whether all cells lie in one chunk column. Otherwise nothing can be prepared for them once a chunk.
    bool isInOneColumn() const { return origin[0].isUniform() && origin[1].isUniform(); }

    /// The index of the cell in a tile of that shape.
    I32 cell(Shape shape) const;
};

/// One word of the current frame.
I32 bankWord(Graph& graph, Bank bank, std::size_t word);

} // namespace woglac::ir
