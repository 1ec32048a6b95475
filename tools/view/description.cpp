#include "tools/view/json.h"
#include "tools/world/choices.h"
#include "tools/world/info.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

#include <set>

namespace woglac::view {
namespace {

Json describe(const std::vector<render::Material>& materials) {
    constexpr std::array kFormNames{"solid", "foliage", "liquid", "pane", "slight"};
    Json list = Json::array();
    for (const auto& [name, colour, form] : materials)
        list.push_back({{"name", name},
                        {"colour", {colour.red, colour.green, colour.blue, colour.alpha}},
                        {"form", kFormNames[static_cast<int>(form)]}});
    return list;
}

Json describe(const ir::Program& program, const passes::Wanted& subject) {
    const Type type = subject.expr ? program.exprs[*subject.expr].type : Type::Float;
    return {{"path", subject.name},
            {"type", subject.expr ? nameOf(type) : "biome"},
            {"components", componentCount(type)},
            {"hasHeight", dimOf(program, subject) == Dim::Solid}};
}

Json variablesOf(const ir::Program& program) {
    std::map<std::string_view, int> counts;
    for (const ir::Variable& variable : program.variables)
        ++counts[variable.path];
    Json list = Json::array();
    for (const ir::Variable& variable : program.variables) {
        const std::string line = counts[variable.path] > 1 ? fmt::format(":{}", variable.span.line) : "";
        if (isSubject(program, variable))
            list.push_back(describe(program, {variable.path + line, variable.value}));
    }
    for (const passes::Wanted& biome : biomeSubjects(program))
        list.push_back(describe(program, biome));
    return list;
}

Json inputsOf(World& world) {
    const Json values = Json::parse(infoOf(world))["inputs"];
    Json list = Json::array();
    for (const ir::Variable& variable : world.program().variables)
        if (variable.isInput)
            list.push_back({{"path", variable.path},
                            {"type", nameOf(world.program().exprs[variable.value].type)},
                            {"value", values.value(variable.path, Json())}});
    return list;
}

/// Each is called after the rules that it starts with.
std::vector<std::string> spawnsOf(Snapshot& snapshot) {
    std::vector<std::string> names;
    if (!snapshot.mainBlocks())
        return names;
    const ir::Plan& plan = snapshot.blocks().engine().plan();
    for (const ir::FieldId spawn : plan.outputs[0].spawns) {
        std::vector<std::string_view> rules;
        for (const u32 rule : plan.fields[spawn].as<ir::Spawn>()->entryRules)
            rules.emplace_back(plan.structures.rules[rule].frame.path);
        names.push_back(fmt::to_string(fmt::join(rules, ", ")));
    }
    return names;
}

/// What to suggest for a search.
std::set<std::string> landmarksOf(Snapshot& snapshot) {
    const ir::Program& program = snapshot.world().program();
    std::set<std::string> paths;
    for (const ir::Biome& biome : program.biomes)
        paths.insert(biome.path);
    for (const ir::Component& component : program.components)
        paths.insert(component.body.path);
    if (snapshot.mainBlocks()) {
        const ir::Plan& plan = snapshot.blocks().engine().plan();
        for (const ir::FieldId spawn : plan.outputs[0].spawns)
            for (const u32 rule : plan.fields[spawn].as<ir::Spawn>()->entryRules)
                paths.insert(plan.structures.rules[rule].frame.path);
    }
    return paths;
}

Json heatRamp() {
    constexpr int kSteps = 255;
    Json ramp = Json::array();
    for (int step = 0; step <= kSteps; ++step) {
        const render::Colour colour = render::heatColour(static_cast<float>(step) / kSteps);
        ramp.push_back({colour.red, colour.green, colour.blue, colour.alpha});
    }
    return ramp;
}

} // namespace

Reply statusCall(Studio& studio, const Query& query) {
    Choices choices;
    if (query.has("seed")) {
        choices.seed = seedOf(query.text("seed"));
        if (!choices.seed)
            throw std::runtime_error(fmt::format("the seed {:?} is not a 64-bit integer", query.text("seed")));
    }
    for (const std::string& text : query.all("set")) {
        const std::optional<Setting> setting = settingOf(text);
        if (!setting)
            throw std::runtime_error(fmt::format("set: {:?} is not NAME=VALUE", text));
        choices.inputs[setting->name] = setting->value;
    }
    const Studio::Status status = studio.statusOf(choices);
    return replyOf({{"id", status.id}, {"messages", status.messages}, {"hasErrors", status.hasErrors}});
}

Reply worldCall(Snapshot& snapshot, const Query&) {
    World& world = snapshot.world();
    return replyOf({{"id", snapshot.id()},
                    {"title", std::filesystem::path(world.options().source.sourceFiles.front()).filename().string()},
                    {"seed", std::to_string(world.options().seed)},
                    {"settings", world.options().source.lastSettings()},
                    {"threads", snapshot.threads()},
                    {"main", snapshot.mainBlocks() ? Json(snapshot.mainBlocks()->name) : Json()},
                    {"blocks", describe(snapshot.blockMaterials())},
                    {"variables", variablesOf(world.program())},
                    {"inputs", inputsOf(world)},
                    {"spawns", spawnsOf(snapshot)},
                    {"landmarks", landmarksOf(snapshot)},
                    {"heat", heatRamp()}});
}

Reply valuesCall(Snapshot& snapshot, const Query& query) {
    return replyOf(describe(snapshot.materialsOf(subjectAt(snapshot.world().program(), query.text("path")))));
}

} // namespace woglac::view
