#pragma once

#include "compiler/support/types.h"

#include <string>

/// What typed IR and plans say of structures in the same way.
namespace woglac::ir {

/// Structure params are known by name and type, wherever they are declared or set.
struct Param {
    std::string name;
    Type type;
};

enum class ExpansionKind : u8 { Void, Rule, Component };

} // namespace woglac::ir
