#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Notes for `explain` which variables each field computes. Two variables that lower to one value are told apart by the
/// source: a field gets only those that its users name. Expects the stages to be chosen, and not yet read.
void attributeVariables(Draft& draft);

/// Shares out a scheduled kernel among those variables. `sources` has the value that each instruction serves, if any.
/// An operation counts towards the innermost variable that needs it.
std::vector<VariableUse> shareOut(Draft& draft, FieldId field,
                                  const IdVector<Register, std::optional<ValueId>>& sources);

} // namespace woglac::passes
