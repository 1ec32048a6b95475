#include "compiler/check/prelude.h"

#include "compiler/support/text.h"
#include "compiler/syntax/parser.h"

#include <cassert>

namespace woglac {
namespace {

syntax::File parsePrelude() {
    Diagnostics diagnostics;
    syntax::File file = syntax::parse(preludeText(), 0, diagnostics);
    assert(!diagnostics.hasErrors());
    return file;
}

/// Joins the `///` lines at the end of `lines`.
std::string docComment(std::span<const std::string_view> lines) {
    constexpr std::string_view kMark = "/// ";
    std::string text;
    for (auto line = lines.rbegin(); line != lines.rend() && line->starts_with(kMark); ++line)
        text = fmt::format("{}{}{}", line->substr(kMark.size()), text.empty() ? "" : " ", text);
    return text;
}

std::vector<PreludeFunction> listFunctions(const syntax::File& file) {
    const std::vector<std::string_view> lines = splitLines(preludeText());
    std::vector<PreludeFunction> functions;
    for (const syntax::Statement& statement : file.statements) {
        const auto& function = std::get<syntax::Function>(statement.form);
        if (functions.empty() || functions.back().name != function.name.text)
            functions.push_back({function.name.text, docComment(std::span(lines).first(statement.span.line - 1))});
        functions.back().overloads.push_back(&function);
    }
    return functions;
}

} // namespace

std::span<const PreludeFunction> prelude() {
    static const syntax::File kFile = parsePrelude();
    static const std::vector<PreludeFunction> kFunctions = listFunctions(kFile);
    return kFunctions;
}

const PreludeFunction* findInPrelude(std::string_view name) {
    const auto found = std::ranges::find(prelude(), name, &PreludeFunction::name);
    return found == prelude().end() ? nullptr : &*found;
}

} // namespace woglac
