#pragma once

#include "compiler/ir/plan.h"
#include "compiler/support/geometry.h"

#include <map>

namespace woglac::structures {

/// One line of the list that a rule's expansions are drawn from.
struct Choice {
    u32 expansion;
    bool isMirrored;
    float ratio;
};

/// The choices of one priority.
struct Tier {
    std::vector<Choice> choices;
    float total = 0;
};

/// A way into a component.
struct Entrance {
    u32 node;
    std::optional<Orientation> orientation;
    const ir::EntryCode* code;
};

struct RuleTables {
    std::vector<Tier> tiers; ///< By ascending priority.
    std::size_t widestTier = 0;
    std::vector<std::vector<Entrance>> entrances; ///< For each expansion, before shuffling.
};

/// The voxels of a `.vox` block statement in bricks of 16³, so that painting a chunk visits only those near it.
struct VoxelModel {
    Box bounds = Box::empty();
    std::map<Int3, std::vector<Int3>> bricks; ///< By their corner.
};

/// What the search and the painter need of a program, worked out once and shared by all threads.
struct Catalogue {
    explicit Catalogue(const ir::Plan& compiled);

    const ir::Plan& plan;
    const ir::Program& program;
    std::vector<RuleTables> rules;
    std::vector<bool> opensRules; ///< For each component, whether any of its nodes has a rule.
    std::map<const ir::BlockStatement*, VoxelModel> models;
    std::vector<ir::ParamSlot> noParams;
    std::vector<ir::PinSlot> noPins;
};

} // namespace woglac::structures
