#pragma once

#include "runtime/structures/search.h"

namespace woglac::structures {

/// What the structures of one chunk column may take in all. Those that do not fit are left out.
constexpr std::size_t kMaxGroveBytes = std::size_t{64} << 20;

/// One block statement of a placed component, in the world.
struct Stroke {
    Box box;
    std::optional<ir::FieldId> field; ///< What computes its blocks, unless `block` fills it.
    u32 block;
    const Frame* frame;          ///< If the field or the model needs it.
    const ir::VoxelModel* model; ///< If it covers only those voxels of its box.
    bool turnsStates;            ///< Of what the field computes.
};

/// Where a block statement's box lies in the world.
inline Box boxOf(const ir::BlockStatementCode& statement, const ir::BlockWords& words, const Frame& frame) {
    const Box local = statement.model ? statement.model->bounds : Box{words.corners[0], words.corners[1]};
    return Box::spanning(frame.toWorld(local.low), frame.toWorld(local.high));
}

/// What all the structures of one spawn share.
struct Spawning {
    Span call;
    ir::SpawnWords settings;
    u32 layout = 0; ///< See `ir::FrameWords`.
};

/// All the structures that start in one chunk column, as the strokes that paint them, in order. If they are only laid
/// out, it has their areas instead.
class Grove {
public:
    struct Structure {
        Box bounds;
        std::span<const Stroke> strokes;
        std::span<const PlacedArea> areas;
    };

    /// Grows and keeps one structure. Gives its bounds, or nothing if the search gives nothing. Throws a `Failure`.
    std::optional<Box> grow(Search& search, const Spawning& spawning, u32 rule, Int3 origin);

    const Box& bounds() const { return bounds_; }
    std::span<const Structure> structures() const { return structures_; }
    std::size_t bytes() const {
        return sizeof(Grove) + memory_.bytesHeld() + structures_.capacity() * sizeof(Structure);
    }

private:
    void requireRoom(std::size_t bytes, Span place) const;
    Box addAreas(std::span<const PlacedArea> areas, Span call);
    Box add(std::span<const Piece> pieces, const ir::Plan& plan, Evaluator& evaluator);

    Box bounds_ = Box::empty();
    std::vector<Structure> structures_;
    Arena memory_;
};

} // namespace woglac::structures
