#pragma once

#include "runtime/engine/worker.h"

namespace woglac {

/// Where a finished structure and its parts stand. Bounds enclose the boxes of block statements, and are empty if there
/// are none.
struct Outline {
    struct Piece {
        const ir::ComponentCode* component;
        Int3 origin;
        Box bounds;
    };
    struct Marker {
        const ir::MarkerCode* code;
        const ir::ComponentCode* component;
        Int3 position;
        std::optional<Side> facing;
    };

    const ir::RuleCode* rule;
    Int3 origin;
    Box bounds = Box::empty();
    std::vector<Piece> pieces;
    std::vector<Marker> markers;
};

/// Grows the structures of one `spawn2D` again, since groves keep only what painting needs.
class Outliner {
public:
    Outliner(engine::Worker& worker, ir::FieldId spawn);

    /// In chunks: how far from its origin a structure shows.
    i32 radius() const { return spawning_.settings.radius; }

    /// Those that start in a chunk column, in painting order.
    std::vector<Outline> startingIn(Int3 column);

private:
    Outline outlineOfLast(u32 rule, Int3 origin);

    engine::Worker& worker_;
    const ir::Field& spawn_;
    structures::Spawning spawning_;
    structures::Search search_;
};

constexpr i64 kLongestOutlinedSide = 4096;

/// Visits the structures that start within an area's x and y, for each spawn that the output reads, in painting order.
void forEachOutline(engine::Worker& worker, const ir::Output& output, const Box& area,
                    const std::function<void(const Outline&)>& visit);

} // namespace woglac
