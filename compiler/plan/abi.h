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

/// For a 3D field's chunk.
struct UniformWords {
    static constexpr u32 kVaries = ~0u;

    u32 value; ///< The word that fills the chunk, or `kVaries` if bounds do not prove one.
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

/// A tile starts with one of these for each channel, for pruning. Float bounds are NaN if any value is.
struct ChannelBounds {
    u32 lowest;
    u32 highest;
};

constexpr int kBiomeCellsInReach = 25;

/// The biome map of one chunk column. A plane of 256 weights for each biome that has any follows it, and then
/// a plane of zeros.
struct alignas(64) BiomeTile {
    /// The biomes near the column in order of first visit, each with the byte offset of its weights.
    struct List {
        u32 count;
        u32 present; ///< Bit `biome % 32` is set for each.
        std::array<u32, kBiomeCellsInReach> biomes;
        std::array<u32, kBiomeCellsInReach> planes;
    };

    std::array<u16, kColumnCells> nearest;
    List local;
    List weighted; ///< Without the biomes whose weight is 0 all over the column.
};

struct Services;

struct Invocation {
    Int3 origin{};
    /// The cells wanted. A kernel may compute more along x.
    Int3 begin{0, 0, 0};
    Int3 end{kChunkSide, kChunkSide, kChunkSide};
    std::array<const void*, 3> banks{};
    std::byte* out = nullptr;
    const Services* services = nullptr;
    void* host = nullptr; ///< For the services.
};

/// Up to a row of positions, and the values found there.
struct GatherRow {
    alignas(64) std::array<i32, kChunkSide> x, y, z, spare;
    std::array<u32, kChunkSide> values;
};

/// All that a running kernel calls. The calls are re-entrant.
struct Services {
    /// A tile whose first cell is at x, y, z, or zeros unless `isWanted`. It stays valid until the kernel returns.
    const std::byte* (*window)(const Invocation*, FieldId, i32 x, i32 y, i32 z, u32 isWanted) noexcept;
    /// Fills the values of the lanes whose bits are set.
    void (*gather)(const Invocation*, FieldId, u32 channel, GatherRow*, u32 lanes) noexcept;
    native::Routines routines;
};

using KernelFunction = void (*)(const Invocation*);

} // namespace woglac::ir
