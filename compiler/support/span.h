#pragma once

#include "compiler/support/types.h"

namespace woglac {

/// A place in a source file. Lines and columns count from 1; columns and lengths count code points.
struct Span {
    u32 file = 0; ///< Index into the program's files.
    u32 line = 0;
    u32 column = 0;
    u32 length = 0;
};

} // namespace woglac
