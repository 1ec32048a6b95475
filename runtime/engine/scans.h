#pragma once

#include "runtime/engine/tiles.h"

/// The fields that go along z through a stored mask. They compute no brick of it that they do not need.
namespace woglac::engine {

/// A tile of `findZ`.
const std::byte* searchHeights(Worker& worker, ir::FieldId field, Int3 origin, const Frame* frame,
                               const Allocator& allocate);

/// A tile of `stepsTo`.
const std::byte* countSteps(Worker& worker, ir::FieldId field, Int3 origin, const Frame* frame,
                            const Allocator& allocate);

} // namespace woglac::engine
