#pragma once

#include "compiler/assets/files.h"

namespace woglac::inspect {

/// A model's size, and an include for it with a line for each palette index. Throws a `std::runtime_error`.
std::string describeModel(const LoadedFile& file, u32 edition);

} // namespace woglac::inspect
