#pragma once

#include "tests/support/cases.h"
#include "tests/support/standalone.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {

inline std::string testedSystem() {
    const char* name = std::getenv("WOGLAC_SYSTEM");
    return name != nullptr ? name : "linux-x64";
}

} // namespace woglac::test
