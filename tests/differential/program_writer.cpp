#include "tests/differential/program_writer.h"

namespace woglac::test {

void ProgramWriter::write(const Grammar& scope, std::string_view pattern, Limits limits) {
    if (pattern == "}")
        --openBodies_;
    source_ += std::string(openBodies_, '\t') + scope.expand(pattern, limits, dice) + "\n";
    if (pattern.ends_with('{'))
        ++openBodies_;
}

std::string ProgramWriter::define(Grammar& scope, const Variable& variable) {
    std::string name = freshName(variable.stem);
    const std::string_view prefix = dice.chance(variable.exportPercent) ? "export " : "";
    write(scope, fmt::format("{}{} {} = {};", prefix, nameOf(variable.type), name, variable.pattern), variable.limits);
    scope.add({symbolOf(variable.type), 8, name, variable.limits.dim, variable.limits.samples});
    scope.add({variable.role, 10, name});
    return name;
}

} // namespace woglac::test
