#pragma once

#include "compiler/check/source_options.h"
#include "compiler/plan/block_mapping.h"
#include "compiler/support/switches.h"

namespace woglac {

struct CompileOptions : HostOptions {
    SourceOptions source;
    Switches switches;
    bool explains = false, verifies = false; ///< See `passes::PlanOptions`.
};

} // namespace woglac
