#pragma once

#include "compiler/support/types.h"

#include <bit>

/// The language's hashes, built from MurmurHash3's steps. `Word` is `u32`, or `ir::I32` to hash in a kernel.
namespace woglac::hash {

template <class Word>
constexpr Word scramble(Word v) {
    using std::rotl;
    return rotl(v * 0xcc9e2d51u, 15) * 0x1b873593u;
}

template <class Word>
constexpr Word finishStep(Word rotated) {
    return rotated * 5u + 0xe6546b64u;
}

template <class Word>
constexpr Word step(std::type_identity_t<Word> v, Word h) {
    using std::rotl;
    return finishStep(rotl(h ^ scramble(v), 13));
}

template <class Word>
constexpr Word finish(Word h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

/// `H(h; a, b...)`
template <class Word, class... Values>
constexpr Word of(Word h, Values... values) {
    h = scramble(h);
    ((h = step(static_cast<Word>(values), h)), ...);
    return finish(h);
}

/// The low half of a hash as a number from 0 to 1.
constexpr float unit(u32 h) { return static_cast<float>(h & 0xffff) / 65535; }

/// The 32 bits that stand for a world seed.
constexpr u32 worldSeed(i64 seed) {
    const auto low = static_cast<u32>(seed), high = static_cast<u32>(static_cast<u64>(seed) >> 32);
    return seed >= INT32_MIN && seed <= i64{UINT32_MAX} ? low : low ^ scramble(high);
}

} // namespace woglac::hash
