#include "tests/differential/parts.h"

namespace woglac::test {
namespace {

struct BiomeParam {
    std::string name;
    Type type;
    Dim dim;      ///< Of its default.
    bool isNoise; ///< Whether its values are fit for terrain.
};

const std::vector<Production> kValues{
    {"blended", 10, "[[-1.0..1.0]|[-1.0..1.0]|0|-0]"},
    {"blended", 1, "$special"},
    {"blended", 8, "$noise2D * [-1.5..1.5]", Dim::Flat},
    {"blended", 16, "[$noise3D|abs($noise3D)] * [-1.5..1.5]", Dim::Solid},
    {"exponent", 12, "[1|2|2|3|4|8|1.5]"},
    {"exponent", 2, "[0|40|200|-1|$number]"},
    {"exponent", 2, "2 + $noise2D * 3", Dim::Flat},
    {"exponent", 1, "z / 9", Dim::Solid},
};

std::string valueOf(const BiomeParam& param) { return param.isNoise ? "$blended" : anyOf(param.type); }

void writeBiome(ProgramWriter& writer, const std::vector<std::string>& climates,
                const std::vector<BiomeParam>& params) {
    writer.write(fmt::format("biome {} {{", writer.freshName("land")));
    for (const std::string& climate : climates)
        if (writer.dice.chance(85))
            writer.write(fmt::format("condition {} = {} +- [0.1..0.5];", climate,
                                     writer.usesAdditions ? "[0.0..0.5][| .. [0.5..1.0]]" : "[0.0..1.0]"));
    if (writer.usesAdditions && writer.dice.chance(40))
        writer.write("condition $B;", {.depth = 0});
    for (const BiomeParam& param : params) {
        // A 3D value over a 2D default is read at z = 0.
        const Dim dim = writer.dice.chance(20) ? Dim::Solid : param.dim;
        if (writer.dice.chance(60))
            writer.write(fmt::format("param {} = {};", param.name, valueOf(param)), {.depth = 1, .dim = dim});
    }
    writer.write("}");
}

void writeReading(ProgramWriter& writer, const BiomeParam& param) {
    const bool isWeighted = param.type <= Type::Float3 && writer.dice.chance(75);
    const std::string_view method = isWeighted ? "weighted, $exponent" : "[nearest|nearestSet]";
    const std::string name = writer.define({.type = param.type,
                                            .stem = "local",
                                            .pattern = fmt::format("biome({}, {})", param.name, method),
                                            .limits = {.dim = param.dim},
                                            .exportPercent = 30});
    if (param.isNoise)
        writer.globals.add({param.dim == Dim::Solid ? "noise3D" : "noise2D", 25, name});
    if (param.type == Type::Block)
        writer.globals.add({"material", 5, name, param.dim});
}

} // namespace

void writeBiomes(ProgramWriter& writer) {
    Dice& dice = writer.dice;
    writer.globals.add(kValues);
    writer.write("pragma biomeGridSize = [16|16|32|32|64|256];");

    std::vector<std::string> climates(dice.between(1, 2));
    for (std::string& climate : climates)
        climate = writer.define({.stem = "climate", .pattern = "[randPC($seed)|0.5 + $noise2D|0.5 + $noise3D]"});

    std::vector<BiomeParam> params{{writer.freshName("lift"), Type::Float, Dim::Flat, true},
                                   {writer.freshName("relief"), Type::Float, Dim::Solid, true},
                                   {writer.freshName("cover"), Type::Block, Dim::Flat, false}};
    for (int left = dice.between(0, 2); left > 0; --left)
        params.push_back({writer.freshName("trait"), dice.pick(kValueTypes), dice.chance(50) ? Dim::Solid : Dim::Flat});
    for (const BiomeParam& param : params) {
        const std::string value = param.isNoise && param.dim == Dim::Solid ? "$noise3D" : valueOf(param);
        writer.write(fmt::format("biome param {} {} ?= {};", nameOf(param.type), param.name, value),
                     {.depth = 1, .dim = param.dim});
    }

    const int most = dice.chance(15) ? 14 : 5;
    for (int left = dice.between(2, most); left > 0; --left)
        writeBiome(writer, climates, params);
    for (const BiomeParam& param : params)
        writeReading(writer, param);
}

} // namespace woglac::test
