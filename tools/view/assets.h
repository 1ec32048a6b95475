#pragma once

#include <span>
#include <string_view>

namespace woglac::view {

struct Asset {
    const char* name;
    std::string_view bytes;
};

/// The files of the page, which the build compiles in.
std::span<const Asset> assets();

} // namespace woglac::view
