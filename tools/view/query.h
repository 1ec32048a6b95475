#pragma once

#include "compiler/support/types.h"

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace woglac::view {

/// The parameters of a call. Whatever finds one missing or out of range throws a `std::runtime_error` that names it.
class Query {
public:
    explicit Query(const std::multimap<std::string, std::string>& parameters) : parameters_(parameters) {}

    bool has(const std::string& name) const { return parameters_.contains(name); }
    std::vector<std::string> all(const std::string& name) const;
    const std::string& text(const std::string& name) const;
    i32 number(const std::string& name, i64 least, i64 most) const;
    i32 powerOfTwo(const std::string& name, i64 least, i64 most) const;

    /// Leaves room for any tile that starts there.
    i32 coordinate(const std::string& name) const { return number(name, -kFarthest, kFarthest); }
    /// `x` and `y`, which must be multiples of `side`.
    Int3 corner(i32 side) const;

private:
    static constexpr i64 kFarthest = 2'000'000'000;

    const std::multimap<std::string, std::string>& parameters_;
};

} // namespace woglac::view
