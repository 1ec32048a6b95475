#include "tools/world/subject.h"

#include "compiler/support/spelling.h"

#include <fmt/format.h>

namespace woglac {
namespace {

const ir::Variable& variableAt(const ir::Program& program, std::string_view path) {
    std::vector<const ir::Variable*> matches;
    std::vector<std::string> choices;
    SpellingHint spelling(path);
    for (const ir::Variable& variable : program.variables) {
        std::string exact = fmt::format("{}:{}", variable.path, variable.span.line);
        if (path == variable.path || path == exact) {
            matches.push_back(&variable);
            choices.push_back(std::move(exact));
        } else if (variable.isGlobal) {
            spelling.consider(variable.path);
        }
    }
    if (matches.size() == 1)
        return *matches[0];
    if (!matches.empty())
        throw std::runtime_error(
            fmt::format("several variables are called {:?}; write one of {}", path, fmt::join(choices, ", ")));

    std::string_view guess = spelling.best();
    for (const ir::Variable& variable : program.variables)
        if (variable.isGlobal && variable.path.ends_with(fmt::format(".{}", path)))
            guess = variable.path;
    throw std::runtime_error(
        fmt::format("there is no variable {:?}; {}", path,
                    guess.empty() ? "'woglac check --verbose' lists them" : fmt::format("did you mean '{}'?", guess)));
}

template <class Item, class NameOf>
std::vector<std::string> namesOf(const std::vector<Item>& items, NameOf nameOf) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), std::ref(nameOf));
    return names;
}

} // namespace

std::vector<passes::Wanted> biomeSubjects(const ir::Program& program) {
    std::vector<passes::Wanted> subjects;
    for (u32 set = 0; set < program.biomeSets.size(); ++set)
        if (!program.biomeSets[set].biomes.empty())
            subjects.push_back({fmt::format("{}{}{}", program.biomeSets[set].path, set == 0 ? "" : ".", kBiomePath),
                                std::nullopt, set});
    return subjects;
}

passes::Wanted subjectAt(const ir::Program& program, std::string_view path) {
    const std::vector<passes::Wanted> biomes = biomeSubjects(program);
    if (const auto found = std::ranges::find(biomes, path, &passes::Wanted::name); found != biomes.end())
        return *found;
    if (path == kBiomePath)
        throw std::runtime_error(biomes.empty()
                                     ? "the program has no biomes"
                                     : fmt::format("all biomes are in sets; name one, such as '{}'", biomes[0].name));
    const ir::Variable& variable = variableAt(program, path);
    if (!isSubject(program, variable))
        throw std::runtime_error(fmt::format("'{}' ({}) {}, so it has a value only inside a structure", variable.path,
                                             lineOf(program, variable.span),
                                             variable.isGlobal ? "uses a frame" : "is local to a rule or a component"));
    return {variable.path, variable.value};
}

std::optional<passes::Wanted> mainBlocks(const ir::Program& program) {
    std::optional<passes::Wanted> found;
    for (const auto& [name, expr] : program.exports)
        if (program.exprs[expr].type == Type::Block && (!found || found->name != "resultBlock"))
            found = {name, expr};
    return found;
}

std::optional<std::vector<std::string>> valueNames(const World& world, const passes::Wanted& subject) {
    const ir::Program& program = world.program();
    if (!subject.expr)
        return namesOf(program.biomes, &ir::Biome::path);
    switch (program.exprs[*subject.expr].type) {
    case Type::Bool: return std::vector<std::string>{"false", "true"};
    case Type::Block: return uidsById(world.mapping());
    case Type::Rule: return namesOf(program.rules, [](const ir::Rule& rule) { return rule.body.path; });
    case Type::ComponentNode: return namesOf(program.nodes, &ir::Node::path);
    default: return std::nullopt;
    }
}

} // namespace woglac
