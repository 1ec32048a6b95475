#pragma once

#include "compiler/support/types.h"

namespace woglac {

/// A place in a source file. Lines and columns count from 1; columns and lengths count code points.
struct Span {
    u32 file = 0; ///< Index into the program's files.
    u32 line = 0;
    u32 column = 0;
    u32 length = 0;

    /// Orders places by file, and then as in the text.
    std::array<u32, 3> start() const { return {file, line, column}; }
};

/// From the start of one span to that of another, both included.
struct Stretch {
    Span first, last;

    bool contains(Span place) const { return first.start() <= place.start() && place.start() <= last.start(); }
};

} // namespace woglac
