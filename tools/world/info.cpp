#include "tools/world/info.h"

#include "runtime/world/sampling.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace woglac {
namespace {

using Json = nlohmann::json;

/// With the fewest digits that give the same float again, and null if it is not finite.
Json numberOf(float number) { return std::isfinite(number) ? Json::parse(fmt::to_string(number)) : Json(); }

Json valueOf(const Servable& world, engine::Worker& worker, const ir::Output& output) {
    if (output.dim != Dim::Constant)
        return nullptr;
    const auto word = [&](int component) { return Words(worker, output, {}, component)[0]; };
    if (output.type == Type::Bool)
        return word(0) != 0;
    if (output.type == Type::Block)
        return uidsById(world.blocks().mapping).at(word(0));
    Json numbers = Json::array();
    for (int component = 0; component < componentCount(output.type); ++component)
        numbers.push_back(numberOf(asFloat(word(component))));
    return numbers.size() == 1 ? numbers[0] : numbers;
}

Json inputsOf(Servable& world) {
    Json values = Json::object();
    if (const std::unique_ptr<engine::Engine> engine = world.startInputs()) {
        engine::Worker worker(*engine);
        for (const ir::Output& input : engine->plan().outputs)
            values[input.name] = valueOf(world, worker, input);
    }
    return values;
}

} // namespace

std::string infoOf(Servable& world, const BlockMapping& moreBlocks) {
    const ir::Synopsis synopsis = world.synopsis();
    Json exports = Json::array();
    for (const auto& [name, type, dim] : synopsis.exports)
        exports.push_back(
            {{"name", name}, {"type", nameOf(type)}, {"records", recordBytes(type) > 0 ? recordCount(dim) : 0}});
    return Json{{"version", WOGLAC_VERSION}, {"seed", world.seed()},
                {"exports", exports},        {"blocks", withFixedBlocks(world.blocks().mapping, moreBlocks)},
                {"inputs", inputsOf(world)}, {"biomes", synopsis.biomes}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace woglac
