#include "compiler/check/check.h"

#include "compiler/check/passes.h"

namespace woglac::check {

void check(const Sources& sources, const SourceOptions& options, Files& files, Analysis& analysis) {
    Context context(analysis.diagnostics, sources.lostNames);
    if (!declare(context, sources.statements, files))
        return;
    analysis.settings = readSettings(context, options.settings);
    resolve(context);
    takeEffect(context);
    traceDependencies(context);
    analysis.awaitingIds = judge(findKnownValues(context, options.lint), context.program, {}, analysis.diagnostics);
    if (analysis.diagnostics.hasErrors())
        return;

    warnOfEmptyGroups(context);
    if (options.lint)
        lint(context);
    context.program.files = analysis.diagnostics.fileNames();
    analysis.program = std::move(context.program);
}

} // namespace woglac::check
