#include "tools/world/info.h"

#include "runtime/world/sampling.h"
#include "tools/world/subject.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace woglac {
namespace {

using Json = nlohmann::json;

/// With the fewest digits that give the same float again, and null if it is not finite.
Json numberOf(float number) { return std::isfinite(number) ? Json::parse(fmt::to_string(number)) : Json(); }

Json valueOf(const World& world, const passes::Wanted& input, engine::Worker& worker, const ir::Output& output) {
    if (output.dim != Dim::Constant)
        return nullptr;
    const auto word = [&](int component) { return Words(worker, output, {}, component)[0]; };
    if (output.type == Type::Bool)
        return word(0) != 0;
    if (output.type == Type::Block)
        return valueNames(world, input)->at(word(0));
    Json numbers = Json::array();
    for (int component = 0; component < componentCount(output.type); ++component)
        numbers.push_back(numberOf(asFloat(word(component))));
    return numbers.size() == 1 ? numbers[0] : numbers;
}

Json inputsOf(World& world) {
    std::vector<passes::Wanted> inputs;
    for (const ir::Variable& variable : world.program().variables)
        if (variable.isInput && !world.program().exprs[variable.value].usesFrame)
            inputs.push_back({variable.path, variable.value});
    Json values = Json::object();
    if (const std::unique_ptr<engine::Engine> engine = world.start(inputs)) {
        engine::Worker worker(*engine);
        for (std::size_t i = 0; i < inputs.size(); ++i)
            values[inputs[i].name] = valueOf(world, inputs[i], worker, engine->plan().outputs[i]);
    }
    return values;
}

} // namespace

std::string infoOf(World& world, const BlockMapping& moreBlocks) {
    const ir::Program& program = world.program();
    Json exports = Json::array(), biomes = Json::array();
    for (const auto& [name, id] : program.exports) {
        const ir::Expr& expr = program.exprs[id];
        exports.push_back({{"name", name},
                           {"type", nameOf(expr.type)},
                           {"records", recordBytes(expr.type) > 0 ? recordCount(expr.dim) : 0}});
    }
    for (const ir::Biome& biome : program.biomes)
        biomes.push_back(biome.path);
    return Json{{"version", WOGLAC_VERSION}, {"seed", world.options().seed},
                {"exports", exports},        {"blocks", withFixedBlocks(world.mapping(), moreBlocks)},
                {"inputs", inputsOf(world)}, {"biomes", biomes}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace woglac
