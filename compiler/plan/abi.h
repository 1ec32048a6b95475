#pragma once

#include "compiler/plan/ops.h"

#include <cstddef>
#include <cstring>

/// What kernels and the runtime agree on: how a kernel is called, and the layout of all that it reads.
namespace woglac::ir {

/// Numbers the expressions that give params their values, from 1.
enum class SourceId : u32 {};
constexpr SourceId kNoSource{};

/// `Bank::Frame`. A local position `l` lies at `translation + rows * l` in the world.
struct FrameWords {
    u32 seed;
    Int3 origin; ///< Where conditions and positions are read. It is the translation, except for an entry position.
    Int3 translation;
    std::array<Int3, 3> rows;
    u32 entryRule; ///< Of the whole structure.
    u32 layout;    ///< If the structure is only being laid out, its index among the program's layouts plus 1.
};

/// `Bank::Params` has one for each of the program's params.
struct ParamSlot {
    std::array<u32, 3> value; ///< If it is C.
    u32 dim;
    SourceId source;   ///< `kNoSource` if the frame lacks the param.
    u32 isOwnDefault;  ///< Set only while the entry position is read: the frame's own default, not something passed.
    const void* frame; ///< Where that expression stands, if it is not C.
};

/// `Bank::Pins` has one for each expression that an entry position might pin.
struct PinSlot {
    u32 isPinned;
    std::array<u32, 3> value;
};

// What each kind of point kernel gives.

/// For a param's default or setting.
struct ParamWords {
    std::array<u32, 3> value; ///< If it is C.
    u32 dim;
};

struct AreaWords {
    std::array<Int3, 2> corners; ///< Local.
};

struct NodeWords {
    Int3 position; ///< Local. 0 for a node that has no rule.
};

/// For an entry node. If it can pin anything, a `PinSlot` for each of the program's pins follows.
struct EntryWords {
    Int3 position;
};

struct ConditionWords {
    u32 firstFalse; ///< The number of conditions if all hold.
};

struct DiscWords {
    u32 seed;
    float radius; ///< Unless it varies from column to column.
};

struct SpawnWords {
    i32 radius;
    u32 seed;
};

/// For a block statement.
struct BlockWords {
    std::array<Int3, 2> corners; ///< Local. Unused for voxels.
    u32 block;                   ///< Unless it varies over the box.
};

/// The `index`-th of the `T`s that a point kernel gave.
template <class T>
T wordsAs(const u32* words, std::size_t index = 0) {
    T value;
    std::memcpy(&value, words + index * kWordsIn<T>, sizeof value);
    return value;
}

/// Bounds of one channel of a tile, for each of its parts and for the whole. A mask is 0 or 1, and integers are signed.
/// Where a float may be NaN, its lower bound is NaN. No upper bound is.
template <u32 kParts>
struct alignas(64) Summary {
    std::array<u32, kParts> lowest, highest;
    u32 least, greatest;
};

using PatchSummary = Summary<kPatches>;
using BrickSummary = Summary<kBricks>;

/// What a bounds kernel gives for a chunk. More sets of bricks follow, one for each of its decisions.
struct Verdicts {
    BrickSummary summary; ///< If the field has one channel. The runtime fills in the bounds of the whole.
    Bricks toRefine;      ///< Where a second run, which sees the first one's verdicts, would find closer bounds.
};

constexpr int kBiomeCellsInReach = 25;

struct BiomePlane {
    alignas(64) std::array<float, kColumnCells> weights;
    PatchSummary summary;
};

/// The biome map of one chunk column. A plane for each biome that has any weight follows it, and then one of zeros.
struct alignas(64) BiomeTile {
    /// The biomes near the column in order of first visit, each with the byte offset of its weights.
    struct List {
        u32 count;
        u32 present; ///< Bit `biome % 32` is set for each.
        std::array<u32, kBiomeCellsInReach> biomes;
        std::array<u32, kBiomeCellsInReach> planes;
    };

    std::array<u16, kColumnCells> nearest;
    PatchSummary nearestSummary;
    List local;
    List weighted; ///< Without the biomes whose weight is 0 all over the column.
};

/// The biomes around any one place, which a `Gather` reads from a scattered biome map. Its z chooses a place in one of
/// the two lists of a `BiomeTile`, as they would be for a column of that one cell.
struct BiomeLane {
    enum Channel : u32 { kNearest, kCount, kPresent, kBiome, kWeight };
    static constexpr u32 kLocal = 0, kWeighted = 32; ///< The z at which each list starts.
};

/// A position for each cell of the first brick.
struct Places {
    alignas(64) std::array<i32, kBrickCells> x, y;
};

struct Services;

struct Invocation {
    Int3 origin{};
    /// The cells wanted, by whole bricks and then more closely: for each patch, a bit for each z. A kernel may compute
    /// more of those bricks.
    Bricks bricks = 0;
    std::array<u16, kPatches> layers{};
    std::array<const void*, 3> banks{};
    const void* verdicts = nullptr;
    std::byte* out = nullptr;
    std::byte* scratch = nullptr; ///< Starts on a cache line.
    const Places* places = nullptr;
    Int3 step{};
    const Services* services = nullptr;
    void* host = nullptr; ///< For the services.
};

/// All that a running kernel calls, each for the operation of that name. The calls are re-entrant, and what they point
/// to stays valid until the kernel returns. Masks among the lanes are 0 or not 0.
struct Services {
    const std::byte* (*window)(const Invocation*, FieldId, const u32* operands) noexcept;
    const std::byte* (*summary)(const Invocation*, FieldId, u32 channel, const u32* operands) noexcept;
    void (*gather)(const Invocation*, FieldId, u32 channel, const native::Lanes*, u32 count) noexcept;
    void (*survey)(const Invocation*, FieldId, u32 channel, const native::Lanes*, u32 count) noexcept;
    const u32* givens;
    native::Routines routines;
};

using KernelFunction = void (*)(const Invocation*);

} // namespace woglac::ir
