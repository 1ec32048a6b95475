#pragma once

#include "compiler/check/symbols.h"

namespace woglac::check {

class Context;

struct Pragma {
    std::string_view name;
    Kind target;
    Type type;
    /// `index` is the target's, and a Bool is 0 or 1.
    void (*apply)(Context& context, u32 index, float value);
    std::string_view demand = {};
    bool (*accepts)(float value) = nullptr;

    /// What it takes, in words.
    std::string_view values() const { return accepts ? demand : type == Type::Bool ? "true or false" : "a number"; }
};

std::span<const Pragma> pragmas();

} // namespace woglac::check
