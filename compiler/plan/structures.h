#pragma once

#include "compiler/plan/abi.h"
#include "compiler/plan/vocabulary.h"
#include "compiler/support/geometry.h"
#include "compiler/support/span.h"

#include <map>
#include <string>

/// The part of a plan that structures grow by. Rules, components and params keep their indices in the program.
namespace woglac::ir {

struct DeclarationCode {
    u32 param;
    Span span;
    SourceId source = kNoSource;    ///< Of the default.
    std::optional<KernelId> kernel; ///< The default's `ParamWords`.
};

struct SettingCode {
    u32 param;
    SourceId source;
};

/// What rules, expansions and components share: each use of one makes a frame.
struct FrameCode {
    std::string path; ///< An expansion's is its rule's.
    Span span;
    std::vector<DeclarationCode> declarations;
    std::vector<SettingCode> settings;
    std::optional<KernelId> settingsKernel; ///< `ParamWords` for each.
    std::vector<Span> conditions;
    std::optional<KernelId> conditionsKernel; ///< `ConditionWords`.
};

/// A way into a component.
struct Entrance {
    u32 node; ///< Among the component's.
    std::optional<Orientation> orientation;
};

struct ExpansionCode {
    FrameCode frame;
    ExpansionKind kind;
    u32 target;                      ///< A rule or a component.
    std::vector<Entrance> entrances; ///< Before shuffling.
};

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

struct RuleCode {
    FrameCode frame;
    std::vector<ExpansionCode> expansions;
    std::vector<Tier> tiers; ///< By ascending priority.
    u32 widestTier = 0;
    float depthFirstProbability = 1;
    std::vector<u32> demanded; ///< For an entry rule, the components that it may lead to and that have a `minCount`.
};

struct NodeCode {
    Span span;
    std::optional<Orientation> orientation;
    std::optional<u32> rule;
    bool adjacent, horizontalEdge, verticalEdge;
    std::optional<KernelId> entryKernel; ///< `EntryWords`, if an expansion can enter here.
    bool pins = false;                   ///< Whether reading its position on entry can pin anything.
};

/// A node that games are told of.
struct MarkerCode {
    std::string name;
    std::optional<Side> facing;
};

struct AreaCode {
    Span span;
    u32 name;
    bool mayOverlap, mustOverlap, isVirtual;
};

/// The voxels of a `.vox` block statement, sorted into cubes of 16³ so that painting a chunk visits only those near it.
struct VoxelModel {
    Box bounds = Box::empty();
    std::map<Int3, std::vector<Int3>> cubes; ///< By their corner.
};

struct BlockStatementCode {
    Span span;
    std::optional<FieldId> field; ///< If the block varies over the box.
    std::optional<VoxelModel> model;
    bool hasStatesToTurn = false;
};

struct ComponentCode {
    FrameCode frame;
    u32 minCount = 0;
    std::optional<u32> maxCount;
    std::vector<NodeCode> nodes;
    std::vector<AreaCode> areas;
    std::vector<BlockStatementCode> blocks;
    std::vector<MarkerCode> markers;
    std::optional<KernelId> markersKernel; ///< `NodeWords` for each.
    std::optional<KernelId> nodesKernel;   ///< `NodeWords` for each, if any has a rule.
    std::optional<KernelId> areasKernel;   ///< `AreaWords` for each.
    std::optional<KernelId> blocksKernel;  ///< `BlockWords` for each.
};

/// What blocks with states become in a frame that is turned.
struct BlockTurns {
    std::vector<u16> rowOf; ///< By block: 0 if no turn changes it, and otherwise its row plus 1.
    std::vector<std::array<u16, kTurnCount>> rows;

    u16 turned(u16 block, u32 turn) const {
        return block < rowOf.size() && rowOf[block] != 0 ? rows[rowOf[block] - 1][turn] : block;
    }
};

/// A rule or a component that no spawn can reach has its name and place, and no code.
struct Structures {
    std::vector<Param> params;
    IdVector<SourceId, std::optional<FieldId>> sources; ///< The field of each that kernels may fetch.
    u32 pinCount = 0;
    std::vector<RuleCode> rules;
    std::vector<ComponentCode> components;
    BlockTurns turns;
};

} // namespace woglac::ir
