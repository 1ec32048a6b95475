#pragma once

#include "compiler/passes/expressions.h"

namespace woglac::passes {

/// Gives every rule, expansion, component and entry node its point kernels, and every block statement and
/// field-valued param that needs one its field.
void lowerStructures(Draft& draft, Lowering& lowering);

} // namespace woglac::passes
