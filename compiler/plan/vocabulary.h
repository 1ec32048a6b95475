#pragma once

#include "compiler/support/span.h"

#include <map>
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

struct BlockUid {
    std::string uid;
    Span firstUse;
    std::optional<u32> base;   ///< The same without its states, if `base` may be asked for that.
    std::map<u32, u32> turned; ///< By the number of each turn that changes it, and that a structure may paint it in.
    bool needsId = true;       ///< Otherwise only `base` gives it, and only to be compared.
};

enum class ExpansionKind : u8 { Void, Rule, Component };

} // namespace woglac::ir
