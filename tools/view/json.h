#pragma once

#include "tools/view/calls.h"

#include <nlohmann/json.hpp>

namespace woglac::view {

using Json = nlohmann::json;

/// A message may quote a file that is not UTF-8.
inline Reply replyOf(const Json& json) {
    return {json.dump(-1, ' ', false, Json::error_handler_t::replace), "application/json"};
}

} // namespace woglac::view
