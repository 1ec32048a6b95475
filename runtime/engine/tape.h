#pragma once

#include "compiler/plan/kernel.h"

namespace woglac::engine {

/// A kernel as the interpreter runs it. Every value is one vector of 16 words, or four: a brick's patches, or four
/// patches of a 2D tile. One that is the same for all lanes is simply repeated, and a pointer takes the first words.
struct Tape {
    /// Where the i-th vector of a value lies, in words from the first slot: `offset + i * stride + slab * slabStride`.
    struct Slot {
        u32 offset = 0;
        u16 stride = 0;
        u16 slabStride = 0; ///< Only for what varies along z alone, which is spread over 16 vectors.
    };

    struct Step {
        ir::Op op;
        u8 vectors;    ///< 1 or 4.
        bool isVector; ///< Whether its lanes differ.
        u32 out;       ///< An offset. A second result follows the first.
        std::array<Slot, 3> in;
        u32 more; ///< Where its further operands start in `moreOperands`. The lanes that are active come last.
    };

    explicit Tape(const ir::Kernel& source);

    const ir::Kernel& kernel;
    IdVector<ir::Register, Step> steps;
    std::vector<Slot> moreOperands;
    /// The offsets of each value along z that cells use, and of its 16 vectors.
    std::vector<std::pair<u32, u32>> spreads;
    u32 firstSlotByte, scratchBytes;

    /// The first slot holds ones: all lanes are active outside every `If`.
    static constexpr Slot kAllActive{0, 0, 0};
};

} // namespace woglac::engine
