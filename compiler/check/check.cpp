#include "compiler/check/check.h"

#include "compiler/check/passes.h"

namespace woglac::check {
namespace {

void runPasses(Context& context, const Sources& sources, const SourceOptions& options, Analysis& analysis) {
    if (!declare(context, sources.statements))
        return;
    analysis.settings = readSettings(context, options.settings);
    resolve(context);
    takeEffect(context);
    assignBiomeSets(context);
    if (!analysis.diagnostics.hasErrors())
        findLayouts(context);
    traceDependencies(context);
    analysis.awaitingIds = judge(findKnownValues(context), context.program, {}, analysis.diagnostics);
    if (analysis.diagnostics.hasErrors())
        return;

    addBlockVariants(context);
    warnOfEmptyGroups(context);
    if (options.lint) {
        lint(context);
        lintEdition(context);
    }
    context.program.files = analysis.diagnostics.fileNames();
}

} // namespace

void check(const Sources& sources, const SourceOptions& options, Files& files, Analysis& analysis) {
    Context context(analysis.diagnostics, files, sources.lostNames);
    context.lints = options.lint;
    context.mentions.areWanted = analysis.model != nullptr;
    runPasses(context, sources, options, analysis);
    if (analysis.model)
        fillModel(context, *analysis.model);
    if (!analysis.diagnostics.hasErrors())
        analysis.program = std::move(context.program);
}

} // namespace woglac::check
