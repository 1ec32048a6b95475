#pragma once

#include "compiler/support/types.h"

#include <cstddef>
#include <cstring>

/// What kernels and the runtime agree on: how a kernel is called, and the layout of all that it reads.
namespace woglac::ir {

using FieldId = u32;

/// The arrays of words that `Op::Input` reads. Together they describe the current frame.
enum class Bank : u8 { Frame, Params, Pins };

/// `Bank::Frame`. A local position `l` lies at `translation + rows * l` in the world.
struct FrameWords {
    u32 seed;
    Int3 origin; ///< Where conditions and positions are read. It is the translation, except for an entry position.
    Int3 translation;
    std::array<Int3, 3> rows;
};

/// `Bank::Params` has one for each of the program's params.
struct ParamSlot {
    std::array<u32, 3> value; ///< If it is C.
    u32 dim;
    u32 source;        ///< The expression that gave it, plus 1. 0 if there is no such param.
    u32 isOwnDefault;  ///< Set only while the entry position is read: the frame's own default, not something passed.
    const void* frame; ///< Where that expression stands, if it is not C.
};

/// `Bank::Pins` has one for each expression that an entry position might pin.
struct PinSlot {
    u32 isPinned;
    std::array<u32, 3> value;
};

template <class T>
constexpr u32 kWordsIn = sizeof(T) / sizeof(u32);

/// What a point kernel gives for a param's default or setting.
struct ParamWords {
    std::array<u32, 3> value; ///< If it is C.
    u32 dim;
};

/// What a point kernel gives for a block statement.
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

class Host;

struct Invocation {
    Int3 origin{};
    /// The cells wanted. A kernel may compute more along x.
    Int3 begin{0, 0, 0};
    Int3 end{kChunkSide, kChunkSide, kChunkSide};
    std::array<const void*, 3> banks{};
    std::byte* out = nullptr;
    Host* host = nullptr;
};

/// Up to a row of positions, and the values found there.
struct GatherRow {
    alignas(64) std::array<i32, kChunkSide> x, y, z;
    std::array<u32, kChunkSide> values;
};

/// Where a running kernel gets other fields. Both calls are re-entrant.
class Host {
public:
    /// A tile whose first cell is at `start`. It stays valid until the kernel returns.
    virtual const std::byte* window(FieldId field, Int3 start) noexcept = 0;
    /// Fills the values of the lanes whose bits are set.
    virtual void gather(FieldId field, u32 channel, GatherRow& row, u32 lanes) noexcept = 0;

protected:
    ~Host() = default;
};

using KernelFunction = void (*)(const Invocation*);

} // namespace woglac::ir
