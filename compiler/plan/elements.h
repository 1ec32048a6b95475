#pragma once

#include "compiler/plan/ops.h"

#include <cstring>

/// The elements of a tile's arrays, as words.
namespace woglac::ir {

constexpr u32 indexIn(Shape shape, Int3 position) {
    return shape == Shape::Solid ? solidIndexOf(position) : shape == Shape::Flat ? flatIndexOf(position) : 0;
}

inline u32 loadElement(const std::byte* array, Storage storage, u32 element) {
    if (storage == Storage::Bit)
        return (std::to_integer<u32>(array[element / 8]) >> (element % 8)) & 1;
    if (storage == Storage::Half) {
        u16 half = 0;
        std::memcpy(&half, array + element * sizeof half, sizeof half);
        return half;
    }
    u32 word = 0;
    std::memcpy(&word, array + element * sizeof word, sizeof word);
    return word;
}

inline void storeElement(std::byte* array, Storage storage, u32 element, u32 word) {
    if (storage == Storage::Bit) {
        const auto bit = static_cast<std::byte>(1 << (element % 8));
        array[element / 8] = word != 0 ? array[element / 8] | bit : array[element / 8] & ~bit;
    } else if (storage == Storage::Half) {
        const auto half = static_cast<u16>(word);
        std::memcpy(array + element * sizeof half, &half, sizeof half);
    } else {
        std::memcpy(array + element * sizeof word, &word, sizeof word);
    }
}

} // namespace woglac::ir
