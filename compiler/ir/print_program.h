#pragma once

#include "compiler/ir/program.h"

namespace woglac::ir {

/// Lists the expressions, each with its type and dimensionality, and then the tables that refer to them.
/// Literals and names stand where they are used; a call is `%ID`. `signatures` is indexed by `BuiltinId`.
std::string toString(const Program& program, std::span<const Signature> signatures);

} // namespace woglac::ir
