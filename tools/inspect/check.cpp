#include "tools/inspect/check.h"

#include "compiler/support/table.h"
#include "compiler/support/text.h"
#include "tools/world/subject.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace woglac::inspect {
namespace {

using Json = nlohmann::ordered_json;

struct Described {
    const ir::Variable& variable;
    const ir::Expr& value;
    std::vector<std::string_view> traits;
};

std::vector<Described> variablesOf(const World& world) {
    if (!world.isValid())
        return {};
    const ir::Program& program = world.program();
    std::vector<Described> all;
    for (const ir::Variable& variable : program.variables) {
        Described& one = all.emplace_back(Described{variable, program.exprs[variable.value], {}});
        for (const auto& [holds, trait] : {std::pair(variable.isInput, "input"), std::pair(!variable.isGlobal, "local"),
                                           std::pair(one.value.usesFrame, "frame")})
            if (holds)
                one.traits.emplace_back(trait);
    }
    for (const ir::Export& exported : program.exports)
        all[program.exprs[exported.expr].index].traits.emplace_back("export");
    return all;
}

Json locationOf(const Diagnostics& diagnostics, Span span) {
    if (span.line == 0)
        return nullptr;
    return {{"file", diagnostics.fileNames()[span.file]},
            {"line", span.line},
            {"column", span.column},
            {"length", span.length}};
}

} // namespace

std::string checkAsText(const World& world, bool listsVariables) {
    std::vector<Row> rows;
    if (listsVariables)
        for (const auto& [variable, value, traits] : variablesOf(world))
            rows.push_back({variable.path, std::string(nameOf(value.type)), std::string(nameOf(value.dim)),
                            fmt::to_string(fmt::join(traits, ", ")), lineOf(world.program(), variable.span)});
    return fmt::format("{}{}, {}\n", tabulate(rows, "<<<<<"),
                       counted(world.diagnostics().count(Severity::Error), "error"),
                       counted(world.diagnostics().count(Severity::Warning), "warning"));
}

std::string checkAsJson(const World& world, bool listsVariables) {
    const Diagnostics& diagnostics = world.diagnostics();
    Json report{{"errors", diagnostics.count(Severity::Error)},
                {"warnings", diagnostics.count(Severity::Warning)},
                {"diagnostics", Json::array()}};
    for (const Diagnostic& diagnostic : diagnostics.sorted())
        report["diagnostics"].push_back({{"severity", nameOf(diagnostic.severity)},
                                         {"message", diagnostic.message},
                                         {"hints", diagnostic.hints},
                                         {"location", locationOf(diagnostics, diagnostic.span)}});
    if (listsVariables) {
        Json& variables = report["variables"] = Json::array();
        for (const auto& [variable, value, traits] : variablesOf(world))
            variables.push_back({{"path", variable.path},
                                 {"type", nameOf(value.type)},
                                 {"dimensionality", nameOf(value.dim)},
                                 {"traits", traits},
                                 {"location", locationOf(diagnostics, variable.span)}});
    }
    // A file's name need not be UTF-8.
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace woglac::inspect
