#pragma once

#include "runtime/structures/search.h"

namespace woglac::structures {

/// What the structures of one chunk column may take in all. Those that do not fit are left out.
constexpr std::size_t kMaxGroveBytes = std::size_t{64} << 20;

/// One block statement of a placed component, in the world.
struct Stroke {
    static constexpr ir::FieldId kOneBlock = ~0u;

    Box box;
    ir::FieldId field; ///< What computes its blocks, or `kOneBlock`.
    u32 block;
    const Frame* frame;      ///< If the field or the model needs it.
    const VoxelModel* model; ///< If it covers only those voxels of its box.
};

/// All the structures that start in one chunk column, as the strokes that paint them, in order.
class Grove {
public:
    struct Structure {
        Box bounds;
        std::span<const Stroke> strokes;
    };

    /// Keeps a structure that the search has just finished, and gives its bounds. Throws a `Failure`.
    Box add(std::span<const Placement> placements, const Catalogue& catalogue, Evaluator& evaluator);

    const Box& bounds() const { return bounds_; }
    std::span<const Structure> structures() const { return structures_; }
    std::size_t bytes() const {
        return sizeof(Grove) + memory_.bytesHeld() + structures_.capacity() * sizeof(Structure);
    }

private:
    Box bounds_ = Box::empty();
    std::vector<Structure> structures_;
    Arena memory_;
};

} // namespace woglac::structures
