#pragma once

#include "compiler/ir/kernel.h"
#include "compiler/ir/program.h"

#include <map>
#include <optional>

/// A compiled program: the fields that the runtime computes tile by tile, and the kernels that do it.
namespace woglac::ir {

using KernelId = u32;

enum class FieldKind : u8 {
    Computed, ///< By `kernel`.
    Poisson,  ///< Settings: the seed, and the radius unless there is an input for it.
    Lowest,   ///< Of its input over the chunk at z = 0.
    Highest,
    Biomes, ///< A `BiomeTile`. Its settings are read at each site: the value of every biome's every condition.
    Spawn,  ///< Settings: the radius and the seed. Input: whether, at what height and by which rule a column spawns.
    Param,  ///< Stands for the field that the current frame has for `param`.
};

struct Channel {
    Kind kind;
    Storage storage;
    u32 offset = 0;
    bool needsBounds = false; ///< Some kernel reads its `ChannelBounds`.
};

struct Field {
    FieldKind kind = FieldKind::Computed;
    Shape shape = Shape::Flat; ///< A `Point` field has one value for each chunk column.
    bool usesFrame = false;
    bool isCached = true;   ///< Otherwise no tile is likely to be wanted twice.
    bool isPainted = false; ///< A block statement's, computed over its box and never fetched.
    std::vector<Channel> channels;
    u32 tileBytes = 0;

    std::optional<KernelId> kernel;
    /// A point kernel that gives the one value that the whole tile has, or else `kNotUniform`.
    std::optional<KernelId> probe;
    std::optional<KernelId> settings; ///< A point kernel.
    std::vector<FieldId> inputs;
    u32 param = 0;

    std::string name;
    Span span;                  ///< Of the call that the runtime provides, or of the expression that is sampled.
    std::vector<u32> variables; ///< The variables that are computed here.
};

constexpr u32 kNotUniform = 0xffffffff;

/// The point kernels of a rule, an expansion or a component.
struct FrameCode {
    /// For each declaration that has a default: its `ParamWords`.
    std::vector<std::optional<KernelId>> defaults;
    std::optional<KernelId> settings;   ///< `ParamWords` for each setting.
    std::optional<KernelId> conditions; ///< The index of the first false condition, or their count.
};

struct RuleCode {
    FrameCode frame;
    std::vector<FrameCode> expansions;
};

struct ComponentCode {
    FrameCode frame;
    KernelId areas;                                  ///< Two local corners for each area.
    KernelId nodes;                                  ///< A local position for each node; 0 for one that has no rule.
    KernelId blocks;                                 ///< `BlockWords` for each statement.
    std::vector<std::optional<FieldId>> blockFields; ///< For each statement whose block varies over its box.
};

/// Reads an entry node's position before its frame is moved into place.
struct EntryCode {
    KernelId kernel;   ///< The position, and then a `PinSlot` for each pin if `pins` is set.
    bool pins = false; ///< Whether it can pin anything.
    bool isConstant = false;
};

/// Something that a client can ask for.
struct Output {
    std::string name;
    Type type;
    Dim dim;
    FieldId field;
};

/// The size of an output's reply for one chunk.
inline std::size_t payloadBytes(const Output& output) {
    return static_cast<std::size_t>(recordCount(output.dim)) * recordBytes(output.type);
}

/// What became of a request for an output's chunk.
struct Produced {
    /// The payload's size. A stored chunk keeps its own, even if the output's dimensionality has changed since.
    std::size_t bytes = 0;
    /// If set, this block fills the 3D chunk, and the payload was not written.
    std::optional<u16> onlyBlock;
};

struct Plan {
    std::shared_ptr<const Program> program;
    u32 worldSeed = 0;
    std::vector<Output> outputs;
    std::vector<Field> fields;
    std::vector<Kernel> kernels;

    // Empty unless an output needs structures.
    std::vector<RuleCode> rules;
    std::vector<ComponentCode> components;
    std::map<u32, EntryCode> entries;       ///< By node.
    std::map<ExprId, FieldId> paramSources; ///< The field of each param value that may not be C.
    u32 pinCount = 0;
};

std::string toString(const Plan& plan);

} // namespace woglac::ir
