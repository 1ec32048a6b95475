#include "tools/lsp/features.h"
#include "tools/lsp/paths.h"

#include <fmt/format.h>

namespace woglac::lsp {
namespace {

Report reportOf(const Diagnostic& diagnostic, const Text& text) {
    std::string message = diagnostic.message;
    for (const std::string& hint : diagnostic.hints)
        message += "\nhint: " + hint;
    return {text.rangeOf(text.partAt(diagnostic.span)),
            diagnostic.severity == Severity::Error ? Report::Severity::Error : Report::Severity::Warning, message};
}

/// Of the names in a path that are spelt alike, the first that means nothing is the wrong one.
const Token* misspeltToken(const Source& source, const Diagnostic& diagnostic) {
    const std::string_view part = source.document.text.partAt(diagnostic.span);
    for (auto token = tokenFrom(source.tokens, diagnostic.span);
         token != source.tokens.end() && token->end() <= part.data() + part.size(); ++token)
        if (token->text == diagnostic.correction->written && (token->text == part || !source.model.mentionOf(*token)))
            return &*token;
    return nullptr;
}

} // namespace

std::map<std::string, std::set<Report>> reportsOf(const std::vector<SharedProgram>& programs) {
    std::map<std::string, std::set<Report>> reports;
    for (const SharedProgram& program : programs) {
        for (const Document& document : program->documents)
            reports[document.uri];
        // What has no place goes to the start of the first file.
        for (const Diagnostic& diagnostic : program->diagnostics) {
            const Document unread{{}, uriOf(program->options.source.sourceFiles[0]), Text("", false)};
            const Document& document = program->documents.empty() ? unread : program->documents[diagnostic.span.file];
            reports[document.uri].insert(reportOf(diagnostic, document.text));
        }
    }
    return reports;
}

std::vector<CodeAction> quickFixesIn(const Source& source, Range range) {
    std::vector<CodeAction> fixes;
    for (const Diagnostic& diagnostic : source.program->diagnostics) {
        if (!diagnostic.correction || diagnostic.span.file != source.file || diagnostic.span.line == 0)
            continue;
        const Report report = reportOf(diagnostic, source.document.text);
        const Token* token = misspeltToken(source, diagnostic);
        if (!token || range.end < report.range.start || report.range.end < range.start)
            continue;
        const std::string& meant = diagnostic.correction->meant;
        CodeAction& fix = fixes.emplace_back(CodeAction{fmt::format("Change to '{}'", meant), {report}});
        fix.edit.changes[source.document.uri] = {{source.document.text.rangeOf(token->text), meant}};
    }
    return fixes;
}

} // namespace woglac::lsp
