#pragma once

#include "compiler/plan/kernel.h"
#include "compiler/plan/structures.h"

/// A compiled program: the fields that the runtime computes tile by tile, and the kernels that do it.
/// It is plain data, with no pointer into the compiler.
namespace woglac::ir {

struct Computed {
    KernelId kernel;
    /// Gives `Verdicts`. It is run on the first brick alone, whose cells stand for the chunk's 64 bricks.
    std::optional<KernelId> bounds;
    u32 verdictBytes = 0;
    /// A tile starts with its bounds alone, and each brick is computed when it is first read.
    bool isPartial = false;
    /// A read computes only the bricks that it needs, but a summary the whole tile, so as to be exact.
    bool isGatheredByBricks = false;
};

/// `poissonDisc2DBool`
struct Discs {
    KernelId settings; ///< `DiscWords`.
    std::optional<FieldId> radii;
};

/// `minPC` or `maxPC`
struct Extreme {
    FieldId of;
    Op minOrMax;
};

/// Its tiles are `BiomeTile`s. A scattered one has no tiles, and gives a `BiomeLane` for any place.
struct BiomeMap {
    struct Condition {
        float mean, deviation;
    };

    u32 gridSize, seed;
    std::vector<std::vector<Condition>> biomes;
    /// At a site: the value of every biome's every condition. In a scattered map, a brick of each, for its `Places`.
    KernelId conditions;
    bool isScattered = false;
};

/// `spawn2D`
struct Spawn {
    enum SiteChannel : u32 { kSpawns, kHeight, kRule };

    KernelId settings; ///< `SpawnWords`.
    FieldId sites;
    std::vector<u32> entryRules; ///< All that a column may start with.
};

/// Stands for the field that the current frame has for a param, and has its layout.
struct ParamValue {
    u32 param;
    std::vector<SourceId> sources; ///< Those that kernels fetch through it.
};

struct Channel {
    Kind kind;
    Storage storage;
    u32 offset = 0;
    bool hasSummary = false; ///< Some bounds kernel reads it.
    u32 summaryOffset = 0;
};

/// A variable that a field's kernel computes.
struct VariableUse {
    std::string path;
    Span span;
    std::vector<Register> instructions;
};

/// Why bounds are lost within a variable.
struct LostBounds {
    std::string variable;
    Span span;
    std::string reason;
};

struct Field {
    std::variant<Computed, Discs, Extreme, BiomeMap, Spawn, ParamValue> source;
    Shape shape = Shape::Flat; ///< A `Point` field has one value for each chunk column.
    bool usesFrame = false;
    bool isCoarse = false; ///< Its tiles start at any block, and their cells lie a step apart.
    std::vector<Channel> channels;
    u32 tileBytes = 0;

    std::string name;
    Span span;
    // Only in a plan that is to be explained:
    std::vector<VariableUse> variables;
    std::vector<LostBounds> lostBounds;

    /// The source, if it is of that kind.
    template <class Source>
    const Source* as() const {
        return std::get_if<Source>(&source);
    }
    bool isPartial() const { return as<Computed>() && as<Computed>()->isPartial; }
    bool growsByBricks() const { return isPartial() || (as<Computed>() && as<Computed>()->isGatheredByBricks); }
};

/// Something that a client can ask for.
struct Output {
    std::string name;
    Type type;
    Dim dim;
    FieldId field;
    std::vector<FieldId> spawns; ///< Those whose blocks it reads, in the order of the source.
};

/// One program has a plan for each of these, since they share little code.
struct Variant {
    bool isCoarse = false; ///< Its outputs are coarse fields, unless they are the same everywhere.
    bool isBare = false;   ///< Every spawn is `block.undefined`.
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
    std::vector<std::string> files; ///< For the spans in messages.
    std::vector<Output> outputs;
    IdVector<FieldId, Field> fields;
    IdVector<KernelId, Kernel> kernels;
    Structures structures;
};

/// `FILE:LINE`
inline std::string lineOf(const Plan& plan, Span span) {
    return plan.files[span.file] + ':' + std::to_string(span.line);
}

} // namespace woglac::ir
