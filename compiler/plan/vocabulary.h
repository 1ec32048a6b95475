#pragma once

#include "compiler/support/types.h"

#include <string>

/// What typed IR and plans say in the same way.
namespace woglac::ir {

/// Structure params are known by name and type, wherever they are declared or set.
struct Param {
    std::string name;
    Type type;
};

/// A biome's condition scores the distance from this range, in deviations.
struct BiomeFit {
    float low, high, deviation;
};

enum class ExpansionKind : u8 { Void, Rule, Component };

} // namespace woglac::ir
