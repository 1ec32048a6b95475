#pragma once

#include "compiler/plan/plan.h"

#include <span>

namespace woglac::engine {

/// Gives each cell of a column's tile its value of `area()`. The boxes are those within reach, in painting order.
void measureAreas(const ir::Areas& areas, std::span<const Box> boxes, Int3 origin, float* values);

} // namespace woglac::engine
