#pragma once

#include <string>
#include <vector>

namespace woglac::test {

/// A command, or a part of one.
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace woglac::test
