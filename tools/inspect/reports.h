#pragma once

#include "runtime/world/crew.h"
#include "tools/inspect/census.h"
#include "tools/inspect/explain.h"

/// The two parts of what `explain` prints.
namespace woglac::inspect {

std::string structureReport(const World& world, const ir::Plan& plan, Census census);

/// Generates the area, and says where the time went.
std::string timeReport(engine::Engine& engine, const Box& area, const TimeOptions& options);

} // namespace woglac::inspect
