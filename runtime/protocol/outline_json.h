#pragma once

#include "runtime/world/outlines.h"

namespace woglac::protocol {

/// One item of the reply to `getStructures`.
std::string toJson(const Outline& outline);

} // namespace woglac::protocol
