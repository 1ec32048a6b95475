#pragma once

#include "compiler/check/analysis.h"

namespace woglac {

/// Reads, parses and checks a program. Every mistake in the input becomes a diagnostic. Any thread may call it.
Analysis analyse(const SourceOptions& options);

} // namespace woglac
