#include "tests/compiler/front_end_support.h"

#include "stdlib/fold.h"
#include "stdlib/library.h"

#include <fmt/format.h>

#include <bit>

namespace woglac::test {

Analysis analyseText(const std::string& source, SourceOptions options, std::map<std::string, std::string> files) {
    options.sourceTexts.push_back({"test.woglac", source});
    options.readFile = [&](const std::string& path) {
        return files.contains(path) ? std::optional(files[path]) : std::nullopt;
    };
    return analyse(options);
}

Strings messagesOf(const Analysis& analysis) {
    Strings messages;
    for (const auto& [severity, span, message, hints, correction] : analysis.diagnostics.sorted())
        messages.push_back(fmt::format("{}:{}: {}: {}", span.line, span.column, nameOf(severity), message));
    return messages;
}

Strings messagesOf(const std::string& source) { return messagesOf(analyseText(source)); }

std::string hintsOf(const std::string& source) {
    std::string text;
    for (const Diagnostic& diagnostic : analyseText(source).diagnostics.sorted())
        for (const std::string& hint : diagnostic.hints)
            text += hint + '\n';
    return text;
}

testing::Matcher<Strings> isOnly(const std::string& text) { return testing::ElementsAre(testing::HasSubstr(text)); }

ir::Program programOf(const Analysis& analysis) {
    if (!analysis.program)
        throw std::runtime_error(analysis.diagnostics.toString());
    return *analysis.program;
}

ir::Program programOf(const std::string& source) { return programOf(analyseText(source)); }

std::string show(const ir::Program& program, ir::ExprId id) {
    const ir::Expr& expr = program.exprs[id];
    if (expr.kind == ir::ExprKind::Variable)
        return program.variables[expr.index].path;
    if (expr.kind == ir::ExprKind::BiomeParam)
        return program.biomeParams[expr.index].path;
    if (expr.kind == ir::ExprKind::Literal && expr.type == Type::Block)
        return program.blockUids[expr.index].uid;
    if (expr.kind == ir::ExprKind::Literal && expr.type == Type::Float)
        return fmt::to_string(std::bit_cast<float>(expr.index));
    if (expr.kind != ir::ExprKind::Call)
        return fmt::format("{}#{}", nameOf(expr.type), expr.index);
    Strings args(expr.args.size());
    std::ranges::transform(expr.args, args.begin(), [&](ir::ExprId arg) { return show(program, arg); });
    return fmt::format("{}({})", stdlib::library().signatures()[expr.index].name, fmt::join(args, ", "));
}

ir::ExprId valueOf(const ir::Program& program, std::string_view path) {
    const auto variable = std::ranges::find(program.variables, path, &ir::Variable::path);
    return program.variables.at(variable - program.variables.begin()).value;
}

std::string showV(const std::string& source) {
    const ir::Program program = programOf(source);
    return show(program, valueOf(program, "v"));
}

float fold(const std::string& expression) {
    const ir::Program program = programOf("Float v = " + expression + ";");
    return stdlib::Folder(program).numbers(valueOf(program, "v")).value()[0];
}

std::string repeated(std::string_view text, std::size_t count) {
    std::string result;
    while (count-- > 0)
        result += text;
    return result;
}

} // namespace woglac::test
