#include "compiler/support/floats.h"
#include "compiler/support/hash.h"
#include "stdlib/native/routines.h"

#include <cmath>

namespace woglac::native {
namespace {

/// The part of `hash::step` that depends on the cell alone. Only the low half can reach `unit`.
constexpr auto kCellHashes = [] {
    std::array<u16, kChunkCells> hashes{};
    for (u32 cell = 0; cell < hashes.size(); ++cell)
        hashes[cell] = static_cast<u16>(std::rotl(hash::scramble(cell), 13));
    return hashes;
}();

void seedBitsEach(const u32* seeds, const u32*, const u32*, const u32*, u32* out, u32 count) {
    for (u32 i = 0; i < count; ++i) {
        const float seed = asFloat(seeds[i]);
        out[i] = std::abs(seed) < 0x1p63f ? static_cast<u32>(static_cast<i64>(seed)) : 0;
    }
}

} // namespace

Lanewise* find::seedBits() { return seedBitsEach; }
const void* find::cellHashes() { return &kCellHashes; }

} // namespace woglac::native
