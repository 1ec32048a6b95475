#pragma once

#include "runtime/world/crew.h"
#include "tools/inspect/census.h"
#include "tools/world/world.h"

/// The two parts of what `explain` prints.
namespace woglac::inspect {

std::string structureReport(const World& world, const ir::Plan& plan, Census census);

/// Generates the area, and says where the time went.
std::string timeReport(engine::Engine& engine, const Box& area, unsigned threads);

} // namespace woglac::inspect
