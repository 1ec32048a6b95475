#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Notes for `explain` which variables each field computes, and shares out its cost among them. An operation counts
/// towards the innermost variable that needs it. Two variables that lower to one value are told apart by the source: a
/// field gets only those that its users name. Expects the stages to be chosen, and not yet read.
void attributeVariables(Draft& draft);

} // namespace woglac::passes
