#pragma once

#include "compiler/plan/kernel.h"
#include "compiler/plan/structures.h"
#include "compiler/support/raster.h"

#include <memory>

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
    bool ignoresChunks = false; ///< As from edition 2 on.
    float widest = 0;           ///< No value of `radii` is above it.
};

/// `minPC` or `maxPC`
struct Extreme {
    FieldId of;
    Op minOrMax;
};

/// Its tiles are `BiomeTile`s. A scattered one has no tiles, and gives a `BiomeLane` for any place.
struct BiomeMap {
    struct Biome {
        u32 index; ///< Among the program's.
        std::vector<BiomeFit> conditions;
        bool mayBeRuledOut;
    };

    u32 gridSize, seed;
    std::vector<Biome> biomes;
    /// At a site: for each biome, the value of each condition, and then whether it is ruled out if it may be.
    /// In a scattered map, a brick of each, for its `Places`.
    KernelId conditions;
    bool isScattered = false;
};

/// `spawn2D` or `spawn3D`
struct Spawn {
    enum SiteChannel : u32 { kSpawns, kHeight, kRule };
    struct Heights {
        i32 lowest, highest;
        FieldId rules;
    };

    KernelId settings;           ///< `SpawnWords`.
    FieldId sites;               ///< With `heights` it is 3D, and has only the first channel.
    std::vector<u32> entryRules; ///< All that a structure may start with.
    std::optional<Heights> heights;
    u32 layout = 0; ///< See `FrameWords`. If it is not 0, the field has no tiles, and only `Areas` read it.
};

/// `area`
struct Areas {
    enum Measure : u32 { kDistance, kFloor };

    FieldId layout;
    u32 name;
    i32 reach;
    Measure measure;
};

/// Holds where a mask, which may be 2D, has one value.
struct MaskTest {
    FieldId field;
    bool value;
};

/// `findZ`
struct HeightSearch {
    MaskTest test;
    FieldId ends; ///< Two integers: from where to where.
};

/// `stepsTo`, as an integer.
struct Steps {
    MaskTest test;
    i32 reach;
};

/// What may become of a block's code. See `BlockCoding`.
enum class Recoding : u8 { ToId, ToBase };

/// A picture or a table, with one pixel for each column.
struct Pixels {
    std::shared_ptr<const Raster> raster;
    std::optional<Recoding> recoding; ///< If it is that table, which an open plan still lacks.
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
    std::variant<Computed, Discs, Extreme, BiomeMap, Spawn, Areas, HeightSearch, Steps, Pixels, ParamValue> source;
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
    bool paintsStructures() const { return as<Spawn>() && as<Spawn>()->layout == 0; }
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

    static constexpr u32 kCount = 4;
    u32 number() const { return (isCoarse ? 1 : 0) + (isBare ? 2 : 0); }
};

/// A word that depends on the seed or on the block IDs. Most plans have these as constants. An *open* plan reads them
/// from a table, which `bind` fills, so that one piece of machine code serves every seed and mapping.
struct Given {
    enum What : u8 {
        kSeed,
        kCode,    ///< Of the UID with the index `of`.
        kRecoded, ///< From the earlier given `of`.
        kFirstRecoded,
        kLastRecoded,
    };

    What what;
    u32 of = 0;
    Recoding recoding = Recoding::ToId;

    auto operator<=>(const Given&) const = default;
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
    IdVector<GivenId, Given> givens;
    std::vector<u32> givenWords;

    bool hasSpawns() const { return std::ranges::any_of(fields, &Field::as<Spawn>); }
};

/// `FILE:LINE`
inline std::string lineOf(const Plan& plan, Span span) {
    return plan.files[span.file] + ':' + std::to_string(span.line);
}

} // namespace woglac::ir
