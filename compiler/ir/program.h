#pragma once

#include "compiler/ir/signature.h"
#include "compiler/plan/vocabulary.h"
#include "compiler/support/geometry.h"
#include "compiler/support/raster.h"
#include "compiler/support/span.h"

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

/// Typed IR: what a program means, with names resolved and statements in their order of effect.
/// It is plain data. The checker fills it, and nothing changes it afterwards.
namespace woglac::ir {

using ExprId = u32;

enum class ExprKind : u8 {
    Literal,    ///< A Float's bits, 0 or 1 for a Bool, or an index into `blockUids`, `rules` or `nodes`.
    Variable,   ///< Index into `variables`.
    Param,      ///< Index into `params`: the current frame's input.
    BiomeParam, ///< Index into `biomeParams`.
    Call,       ///< A `BuiltinId`.
};

/// Expressions are hash-consed and never folded: two have one ID exactly when the language calls them the same,
/// which decides what an entry position pins.
struct Expr {
    ExprKind kind;
    Type type;
    Dim dim = Dim::Constant; ///< With every structure param taken as C. A field passed at run time raises it.
    bool usesFrame = false;  ///< Depends on a frame function or a structure param, however indirectly.
    u32 index = 0;           ///< See `ExprKind`.
    std::vector<ExprId> args;
};

struct Variable {
    std::string path; ///< From the root, as in `caves.wormA`.
    ExprId value;
    bool isGlobal = true;
    Span span;
    bool isInput = false; ///< If the host has set it, `value` is what the host gave.
};

struct Export {
    std::string name;
    ExprId expr; ///< An `ExprKind::Variable`.
};

struct BiomeParam {
    std::string path;
    ExprId defaultValue;
    std::vector<std::optional<ExprId>> values; ///< For each biome, the last setting to take effect.
    u32 set = 0;
};

struct BiomeCondition {
    ExprId value;
    BiomeFit fit;
};

struct Biome {
    std::string path;
    std::vector<BiomeCondition> conditions;
    std::vector<ExprId> needs; ///< It is ruled out where one of these is false.
    u32 set = 0;
};

/// Biomes that compete with each other. The first set is that of the grid, and each other is a namespace's.
struct BiomeSet {
    std::string path;
    std::vector<u32> biomes;
    Dim dim = Dim::Flat; ///< Of the choice among them.
};

struct ParamDeclaration {
    u32 param;
    std::optional<ExprId> defaultValue;
    Span span;
};

struct ParamSetting {
    u32 param;
    ExprId value;
    Span span;
};

struct Condition {
    ExprId value;
    Span span;
};

/// What rules, expansions and components share: each use of one makes a frame.
struct FrameBody {
    std::string path; ///< An expansion's is its rule's.
    Span span;
    std::vector<ParamDeclaration> declarations; ///< A default reads only params declared before it here.
    std::vector<ParamSetting> settings;         ///< At most one for each param.
    std::vector<Condition> conditions;
};

struct Expansion {
    FrameBody body;
    ExpansionKind kind = ExpansionKind::Void;
    u32 target = 0;           ///< Index into `rules` or `components`.
    std::vector<u32> entries; ///< The group's nodes in their order of effect, as indices into `Program::nodes`.
    float priority = 1;
    float ratio = 100;
};

struct Rule {
    FrameBody body;
    std::vector<Expansion> expansions;
    float depthFirstProbability = 1;
};

struct Node {
    std::string path; ///< Empty if the node has no name.
    Span span;
    u32 component = 0;
    ExprId position = 0; ///< A Float3. Three coordinates, or a voxel's, are wrapped in a call of `float3`.
    std::optional<Orientation> orientation;
    std::optional<u32> rule;
    bool allowRotation = false;
    bool adjacent = true;
    bool horizontalEdge = false;
    bool verticalEdge = false;
    bool isMarker = false;
};

struct Area {
    Span span;
    std::array<ExprId, 2> corners; ///< Two Float3s.
    u32 name = 0;                  ///< Index into `Program::areaNames`.
    bool mayOverlap = false;       ///< `#`
    bool mustOverlap = false;      ///< `!`
    bool isVirtual = false;        ///< `?`: tested, but not recorded.
};

struct BlockStatement {
    Span span;
    ExprId value = 0;
    std::array<ExprId, 2> corners{}; ///< Two Float3s, the same twice for one block. Unused with `voxels`.
    std::shared_ptr<const std::vector<Int3>> voxels; ///< From a `.vox` include, in local coordinates.
    bool hasStatesToTurn = false;
};

struct Component {
    FrameBody body;
    std::vector<u32> nodes; ///< Indices into `Program::nodes`.
    std::vector<Area> areas;
    std::vector<BlockStatement> blocks;
    bool allowMirroring = false;
    u32 minCount = 0;
    std::optional<u32> maxCount;
};

/// A spawn whose areas are read. Its structures are laid out for that without their blocks.
struct Layout {
    ExprId spawn;
    std::set<u32> params; ///< Those that the layout reads.
};

struct Program {
    u32 edition = 1;
    std::vector<std::string> files; ///< As messages should name them.
    std::vector<Expr> exprs;
    std::vector<Span> spans; ///< For each expression, where it first stands.
    std::vector<Variable> variables;
    std::vector<Export> exports;     ///< In source order.
    std::vector<BlockUid> blockUids; ///< `block.air` and `block.undefined` come first, whether used or not.
    std::vector<std::shared_ptr<const Raster>> pictures;

    u32 biomeGridSize = 256;
    std::vector<Biome> biomes; ///< In order of declaration.
    std::deque<BiomeParam> biomeParams;
    std::vector<BiomeSet> biomeSets{1};

    bool seedStructures = false; ///< Whether the world seed is part of each structure's.
    std::vector<Param> params;
    std::vector<Rule> rules;
    std::vector<Component> components;
    std::vector<Node> nodes;
    std::vector<std::string> areaNames{""};
    std::vector<Layout> layouts;
};

/// `FILE:LINE`
inline std::string lineOf(const Program& program, Span span) {
    return program.files[span.file] + ':' + std::to_string(span.line);
}

/// Calls `visit` with the body of every rule, expansion and component.
void forEachBody(const Program& program, auto visit) {
    for (const Rule& rule : program.rules) {
        visit(rule.body);
        for (const Expansion& expansion : rule.expansions)
            visit(expansion.body);
    }
    for (const Component& component : program.components)
        visit(component.body);
}

/// Calls `visit` with the param and the value of every default and every setting.
void forEachParamValue(const FrameBody& body, auto visit) {
    for (const ParamDeclaration& declaration : body.declarations)
        if (declaration.defaultValue)
            visit(declaration.param, *declaration.defaultValue);
    for (const ParamSetting& setting : body.settings)
        visit(setting.param, setting.value);
}

} // namespace woglac::ir
