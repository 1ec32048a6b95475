#include "runtime/structures/catalogue.h"

namespace woglac::structures {
namespace {

std::vector<Entrance> entrancesOf(const ir::Plan& plan, const ir::Expansion& expansion) {
    std::vector<Entrance> entrances;
    for (u32 id : expansion.entries) {
        const ir::Node& node = plan.program->nodes[id];
        entrances.push_back({id, node.orientation, &plan.entries.at(id)});
        for (int turn = 1; turn < 4 && node.orientation && node.allowRotation; ++turn)
            entrances.push_back({id, turned(*entrances.back().orientation), entrances.back().code});
    }
    return entrances;
}

RuleTables tablesOf(const ir::Plan& plan, const ir::Rule& rule) {
    RuleTables tables;
    std::map<float, Tier> tiers;
    for (u32 i = 0; i < rule.expansions.size(); ++i) {
        const ir::Expansion& expansion = rule.expansions[i];
        tables.entrances.push_back(entrancesOf(plan, expansion));
        Tier& tier = tiers[expansion.priority];
        const bool mirrors =
            expansion.kind == ir::ExpansionKind::Component && plan.program->components[expansion.target].allowMirroring;
        for (int side = 0; side <= static_cast<int>(mirrors); ++side) {
            tier.choices.push_back({i, side == 1, mirrors ? expansion.ratio / 2 : expansion.ratio});
            // ac-worldgen counts the whole ratio for each half, so some draws hit nothing.
            tier.total += expansion.ratio;
        }
    }
    for (auto& [priority, tier] : tiers) {
        tables.widestTier = std::max(tables.widestTier, tier.choices.size());
        tables.tiers.push_back(std::move(tier));
    }
    return tables;
}

} // namespace

Catalogue::Catalogue(const ir::Plan& compiled)
    : plan(compiled), program(*plan.program), noParams(program.params.size()), noPins(plan.pinCount) {
    for (std::size_t rule = 0; rule < plan.rules.size(); ++rule)
        rules.push_back(tablesOf(plan, program.rules[rule]));
    for (const ir::Component& component : std::span(program.components).first(plan.components.size())) {
        opensRules.push_back(
            std::ranges::any_of(component.nodes, [&](u32 node) { return program.nodes[node].rule.has_value(); }));
        for (const ir::BlockStatement& statement : component.blocks) {
            if (!statement.voxels)
                continue;
            VoxelModel& model = models[&statement];
            for (const Int3& voxel : *statement.voxels) {
                model.bounds = model.bounds.joined({voxel, voxel});
                model.bricks[chunkOrigin(voxel)].push_back(voxel);
            }
        }
    }
}

} // namespace woglac::structures
