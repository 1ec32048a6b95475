#include "compiler/support/floats.h"
#include "compiler/support/hash.h"
#include "stdlib/native/routines.h"

#include <cmath>

namespace woglac::native {
namespace {

/// The part of `hash::step` that depends on the cell alone, in a tile's order. Only the low half can reach `unit`.
constexpr auto kCellHashes = [] {
    std::array<u16, kChunkCells> hashes{};
    for (i32 cell = 0; cell < kChunkCells; ++cell)
        hashes[solidIndexOf({cell, cell >> 4, cell >> 8})] = static_cast<u16>(std::rotl(hash::scramble<u32>(cell), 13));
    return hashes;
}();

void seedBitsEach(const Lanes* lanes, u32 count) {
    for (u32 i = 0; i < count; ++i) {
        const float seed = asFloat(lanes->in[0][i]);
        lanes->out[0][i] = std::abs(seed) < 0x1p63f ? static_cast<u32>(static_cast<i64>(seed)) : 0;
    }
}

} // namespace

Lanewise* find::seedBits() { return seedBitsEach; }
const void* find::cellHashes() { return &kCellHashes; }

Lanewise* find::floorRest() {
    return [](const Lanes* lanes, u32 count) {
        for (u32 lane = 0; lane < count; ++lane) {
            const i32 divisor = std::max(static_cast<i32>(lanes->in[1][lane]), 1);
            const i32 rest = static_cast<i32>(lanes->in[0][lane]) % divisor;
            lanes->out[0][lane] = rest < 0 ? rest + divisor : rest;
        }
    };
}

} // namespace woglac::native
