#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// The live fields, and then each live kernel as the values that it needs, operands first.
std::string toString(Draft& draft);

} // namespace woglac::passes
