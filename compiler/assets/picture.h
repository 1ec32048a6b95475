#pragma once

#include "compiler/support/raster.h"

#include <stdexcept>

/// PNG files, read as data: no gamma or colour profile is applied, and alpha is left out.
namespace woglac::picture {

constexpr u64 kMaxPixels = u64{1} << 26;

enum class Reading : u8 {
    Grey,   ///< One channel of 16 bits. A colour gives its luma, with the weights of Rec. 709.
    Colour, ///< Red, green and blue, of 8 bits each.
};

/// Says what is wrong with a file, in words that can follow its name and a colon.
struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The bottom row is the first. Throws `FormatError`.
Raster read(std::string_view bytes, Reading reading);

} // namespace woglac::picture
