#pragma once

#include "tools/inspect/stats.h"
#include "tools/render/chart.h"

namespace woglac::inspect {

std::string statsAsText(const Stats& stats);
/// The same table, with shares from 0 to 1.
std::string statsAsCsv(const Stats& stats);
render::Chart statsAsChart(const Stats& stats);

} // namespace woglac::inspect
