#pragma once

#include "compiler/check/analysis.h"
#include "compiler/syntax/tree.h"

namespace woglac::check {

/// All files of a program as one text.
struct Sources {
    std::vector<const syntax::Statement*> statements; ///< Without the imports.
    std::unordered_set<std::string_view> lostNames;   ///< See `syntax::File`.
};

/// Turns statements into typed IR, and fills the program, settings and diagnostics of `analysis`, and its model if it
/// has one.
void check(const Sources& sources, const SourceOptions& options, Files& files, Analysis& analysis);

} // namespace woglac::check
