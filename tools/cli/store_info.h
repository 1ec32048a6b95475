#pragma once

#include "runtime/region/maintenance.h"

namespace woglac::cli {

/// What `store info` prints, for people and for programs.
std::string toText(const region::StoreInfo& info);
std::string toJson(const region::StoreInfo& info);

} // namespace woglac::cli
