#include "tools/inspect/probe.h"

#include "compiler/support/table.h"
#include "runtime/world/sampling.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

#include <cmath>

namespace woglac::inspect {
namespace {

/// In the fewest digits that give the same floats again.
std::string numbersAt(engine::Worker& worker, const ir::Output& output, Int3 position) {
    std::vector<float> parts(componentCount(output.type));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const float number = Words(worker, output, chunkOrigin(position), i).number(cellOf(position));
        parts[i] = std::isnan(number) ? NAN : number; // The sign of a NaN means nothing in the language.
    }
    return parts.size() == 1 ? fmt::to_string(parts[0]) : fmt::format("({})", fmt::join(parts, ", "));
}

} // namespace

std::vector<passes::Wanted> probedSubjects(const ir::Program& program, const std::vector<std::string>& paths) {
    std::vector<passes::Wanted> subjects(paths.size());
    std::ranges::transform(paths, subjects.begin(), [&](const std::string& path) { return subjectAt(program, path); });
    for (const ir::Variable& variable : program.variables)
        if (paths.empty() && isSubject(program, variable))
            subjects.push_back({variable.path, variable.value});
    for (const passes::Wanted& biome : biomeSubjects(program))
        if (std::ranges::count(paths, biome.name) == 0)
            subjects.push_back(biome);
    return subjects;
}

std::vector<Reading> readingsAt(const World& world, std::span<const passes::Wanted> subjects, engine::Worker& worker,
                                Int3 position) {
    std::vector<Reading> readings;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const ir::Output& output = worker.engine().plan().outputs[i];
        const bool isBiome = !subjects[i].expr;
        std::string value;
        if (const auto names = valueNames(world, subjects[i])) {
            const Words words(worker, output, chunkOrigin(position));
            value = names->at(nameIndexOf(output.type, words[cellOf(position)]));
        } else {
            value = numbersAt(worker, output, position);
        }
        readings.push_back({output.name, isBiome ? "" : std::string(nameOf(output.type)),
                            std::string(nameOf(output.dim)), std::move(value)});
    }
    return readings;
}

std::optional<std::string> probe(World& world, Int3 position, const std::vector<std::string>& paths) {
    const std::vector<passes::Wanted> subjects = probedSubjects(world.program(), paths);
    const std::unique_ptr<engine::Engine> engine = world.start(subjects);
    if (!engine)
        return std::nullopt;
    engine::Worker worker(*engine);
    std::vector<Row> rows;
    for (const auto& [name, type, dim, value] : readingsAt(world, subjects, worker, position))
        rows.push_back({name, type, dim, value});
    return tabulate(rows, "<<<<");
}

} // namespace woglac::inspect
