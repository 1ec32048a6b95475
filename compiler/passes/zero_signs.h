#pragma once

#include "compiler/passes/field_graph.h"

namespace woglac::passes {

/// Marks the values for which 0 and -0 may lead to different replies. Most cannot: a comparison, a conversion or an
/// absolute value takes both alike, and arithmetic passes the difference on only as the sign of another zero. It shows
/// in a divisor, in the bits of a float, in `pow` and `atan2`, and in whatever leaves the kernels.
IdVector<ValueId, u8> findVisibleZeroSigns(const Draft& draft, const FieldGraph& fields);

} // namespace woglac::passes
