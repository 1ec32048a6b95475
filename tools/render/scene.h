#pragma once

#include "runtime/world/crew.h"
#include "tools/render/guess.h"
#include "tools/render/palette.h"

#include <cmath>

namespace woglac::render {

/// An index into a scene's materials for each block of a chunk.
using Cells = std::array<u16, kChunkCells>;

/// A field of any type as the views see it: a material at each position. Positions count the lens's samples.
struct Scene {
    /// Fills the cells of the chunk at an origin, or gives the one material that they would all have.
    std::optional<u16> read(engine::Worker& worker, Int3 origin, Cells& cells) const {
        return fill(worker, origin, lens.aim(worker, origin), cells);
    }

    std::vector<Material> materials;
    Lens lens;
    std::function<std::optional<u16>(engine::Worker&, Int3 origin, Int3 firstBlock, Cells&)> fill;
};

/// How one value of a type that has names is drawn, unless a palette says otherwise.
Material materialOf(Type type, const std::string& name, u32 value);

/// For all its values, in the palette's colours.
std::vector<Material> materialsOf(Type type, const std::vector<std::string>& names, const Palette& palette);

/// For an output whose values have names: blocks, biomes, truth values, rules or nodes.
Scene namedScene(const ir::Output& output, const std::vector<std::string>& names, const Palette& palette);

/// The lowest and the highest value that one component of a numeric output takes in an area.
struct Extremes {
    float lowest = INFINITY, highest = -INFINITY; ///< Of the finite ones.

    bool isEmpty() const { return lowest > highest; }
    double at(double share) const { return lowest * (1 - share) + highest * share; }
};

Extremes measureExtremes(Crew& crew, const ir::Output& output, int component, const Box& area, const Lens& lens);

/// A heat map. Only the materials of NaN and the infinities have names. A value that does not vary with height
/// becomes a relief, which fills the area's height at the top of the range and one block at the bottom.
Scene heatScene(const ir::Output& output, int component, Extremes extremes, const Box& area);

} // namespace woglac::render
