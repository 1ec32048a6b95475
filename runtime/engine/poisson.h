#pragma once

#include "runtime/engine/tile.h"
#include "runtime/structures/frame.h"

namespace woglac::engine {

class Worker;

constexpr int kTries = 512;

struct Disc {
    float x, y, radius;
};

/// The language tests each try against the discs so far. Striking out all the tries that a disc rules out gives the
/// same discs, and is a vector loop without a branch.
struct Tries {
    alignas(64) std::array<float, kTries> x, y, radius;
    std::array<u32, kTries> isOut{};
};

/// The tile of a Poisson field. Its column's discs follow the bits, for the neighbours that must keep clear of them.
const std::byte* placeDiscs(Worker& worker, ir::FieldId field, Int3 origin, const structures::Frame* frame,
                            const Allocator& allocate);

} // namespace woglac::engine
