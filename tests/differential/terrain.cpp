#include "tests/differential/parts.h"

namespace woglac::test {
namespace {

/// Noises, reshaped in ways that keep them at about -1 to 1.
const std::vector<Production> kWaves{
    {"Wave2D", 1, "$noise2D"},
    {"Wave3D", 1, "$noise3D"},
    {"Wave2D Wave3D", 12, "$T"},
    {"Wave2D Wave3D", 5, "[abs($T)|(0.5 - abs($T))|($T * $T)|length(float2($T, $T))]"},
    {"Wave2D Wave3D", 4, "[[min|max]($T, [$T|[-0.3..0.3]])|clamp($T * 3, -1, 1)|mix($T, $T, clamp01($T))]"},
    {"Wave2D Wave3D", 3, "[pow(abs($T), [0.4..3.0])|pow($T, [2|3])|pow(max($T, 0), 1.5)]"},
    {"Wave2D Wave3D", 3, "[[sin|cos]($T * [2.0..9.0])|(exp($T) - 1)|log($T + 1.6)|(atan2($T, $T) / 3)]"},
    {"Wave2D Wave3D", 2, "[smooth[Min|Max]($T, $T, [0.05..0.8])|smoothstep(-0.2, 0.3, $T)]"},
    {"Wave2D Wave3D", 2, "[terrace($T, 0.25[|, 0.4])|[fract|ffract|round]($T * 2)|mod($T, 0.4)|($T / ($T + 1.5))]"},
    {"Wave2D Wave3D", 1, "[($T > 0.2 ? $T : 0)|sqrt($T + 0.6)]"},
};

const std::vector<Production> kTerrain{
    {"depth", 1, "($height - z)"},
    {"fade", 1, "[clamp01($depth / [4..30])|smoothstep([-20..10], [12..40], z)|exp(-pow((z - [-20..30]) / 12, 2))]"},
    {"bumps", 1, "$Wave3D * [2..14][| + $Wave3D * [1.0..4.0]| * $fade]"},

    {"ground", 6, "$depth + $bumps"},
    {"ground", 1, "$depth * [0.03..0.2] + $Wave3D"},
    {"ground", 1, "(exp($depth * [0.03..0.2]) - 1 + $Wave3D * 0.4) * 10"},
    {"ground", 1, "(0.5 - pow([(z + 40)|max(z + 9, 0)] / ($height + 30), [1.5..3.0]) * 0.5 + $Wave3D * 0.2) * 30"},
    {"ground", 2, "[max|min]($depth + $bumps, [$depth + [-9..9] + $bumps|[6..14] - abs(z - [20..50]) + $bumps])"},
    {"ground", 1, "smooth[Min|Max]($depth + $bumps, [8..20] - distanceTo($spot) + $bumps, [1.0..8.0])"},
    {"ground", 1, "sampleAt($height, worldPos() + $warp) - z + $bumps"},
    {"ground", 1, "$depth + sin(z * [0.2..0.7] + $Wave3D * 3) * 3"},

    {"warp", 3, "float3($noise3D, $noise3D, [0|$noise3D]) * [2..12]"},
    {"warp", 2, "float3($noise2D, $noise2D, [0|$noise2D]) * [2..20]"},
    {"near", 6, "float3(0, 0, [1|1|-1|[-7..7]])"},
    {"near", 2, "float3([-2..2], [-2..2], [-1..1])"},
    {"near", 3, "float3(0, 0, [rand2D($seed)|$noise2D|rand3D($seed)] * [-9..9])"},
    {"near", 1, "[$warp|$offset]"},
    {"reshaped", 3, "sampleOffset($density, [$warp|$warp|$near])"},
    {"reshaped", 2, "sampleAt($density, worldPos() + $warp)"},
    {"reshaped", 2, "$density + sampleOffset($noise3D, $warp) * [2..9]"},
    {"reshaped", 1, "[sampleAvg2D($density, [1..5])|min($density, sampleOffset($density, $near) + 2)]"},

    {"hollow", 3, "$Wave3D > [0.2..0.6][| + $fade * 0.4]"},
    {"hollow", 2, "abs($noise3D) < [0.04..0.2] && abs($noise3D) < [0.04..0.2]"},
    {"hollow", 2, "length(float2($noise3D, $noise3D)) < [0.1..0.3][| * $fade]"},
    {"hollow", 1, "pow($noise3D, 2) + pow($noise3D, 2) < [0.01..0.06]"},
    {"hollow", 2, "smoothMin(z + [10..25] + $Wave2D * 8, [-4..8] - z + $Wave2D * 8, 4) + $bumps > 0"},
    {"hollow", 1, "voronoi2D(~[1..3], $seed, [0|1], $metric) * 20 < 4 + $Wave3D * 3 + z * 0.05"},

    {"deposit", 3, "osimplex3D(~[0.3..1.0], $seed) > [[0.4..0.8]|1 - $fade * 0.6]"},
    {"deposit", 2, "abs($noise3D) < [0.02..0.1] && [$noise3D > 0.1|rand3D($seed) < 0.5]"},
    {"deposit", 2, "floorMod(z + $Wave2D * 9[| + $Wave3D * 4], [5..30]) < [1..4]"},
    {"deposit", 1, "isBetween(z, [-30..-5], [0..20]) && [rand3D($seed) < 0.05|$B]"},
    {"deposit", 1, "$density > [3..30] + $Wave3D * 4"},

    {"exposed", 4, "!sampleOffset($solid, $near)[| || !sampleOffset($solid, $near)]"},
    {"exposed", 3, "sampleOffset($density, $near) <= 0"},
    {"exposed", 1, "$density < 3 && length(sampleGradient2D($density, [1|2])) < [0.3..1.5]"},
    {"exposed", 1, "$depth < [1..5] + $noise2D * 2"},
    {"exposed", 1, "!sampleAt($solid, float3(worldPos2D(), $level + $height + [-3..3])) && $density < 5"},

    {"growth", 3, "sampleOffset($solid, $near)[| && rand2D($seed) < 0.3] ? $material"},
    {"growth", 2, "sampleOffset($land, $near) [== block.stone|!= block.air] ? $material"},
    {"growth", 1, "rand2D($seed) < 0.2 ? sampleOffset($land, $near)"},
};

} // namespace

void writeHeight(ProgramWriter& writer) {
    writer.globals.add(kWaves);
    writer.define({.stem = "height",
                   .pattern = "[|floor]([18..30] + $Wave2D * [4..22][| + $Wave2D * [1.0..5.0]])",
                   .limits = {.depth = 1, .dim = Dim::Flat},
                   .exportPercent = 15,
                   .role = "height"});
}

std::string writeTerrain(ProgramWriter& writer) {
    Dice& dice = writer.dice;
    writer.globals.add(kTerrain);
    const auto define = [&](Type type, const std::string& role, const std::string& pattern, u32 exportPercent) {
        return writer.define({type, role, pattern, {.depth = 1}, exportPercent, role});
    };

    for (int left = dice.between(0, 2); left > 0; --left)
        writer.globals.add({"noise3D", 10, define(Type::Float, "shared", "$noise3D", 0)});
    std::string density = define(Type::Float, "density", "$ground", 25);
    if (dice.chance(35))
        density = define(Type::Float, "density", "$reshaped", 25);
    if (dice.chance(30))
        density = define(Type::Float, "density", fmt::format("min({}, ([0.2..0.5] - $Wave3D) * 20)", density), 25);
    for (int left = dice.between(1, 2); left > 0; --left)
        define(Type::Bool, "cave", "$hollow", 15);
    const std::string solid = define(Type::Bool, "solid", density + " > 0[| && !$cave| && !$cave && !$cave]", 30);

    std::string rock = "block.stone";
    for (int left = dice.between(1, 3); left > 0; --left)
        rock = define(Type::Block, "rock", fmt::format("$deposit ? $material : {}", rock), 10);
    for (int left = dice.between(0, 2); left > 0; --left)
        rock = define(Type::Block, "soil", fmt::format("$exposed ? $material : {}", rock), 10);
    std::string land =
        define(Type::Block, "land", fmt::format("{} ? {} : [|z < [8..24] ? block.water : ]block.air", solid, rock), 40);

    define(Type::Float, "measure",
           fmt::format("[clamp({0}, -[1..6], [1..6])|max({0}, 0) * $Wave3D|{1} ? $Wave3D : [0|{0}]|"
                       "[min|max]({0}, $Wave3D * 4)|clamp01(sampleOffset({0}, $near))]",
                       density, solid),
           100);
    if (dice.chance(50))
        return land;
    return define(Type::Block, "world", fmt::format("{} ? {} : $growth : {}", solid, land, land), 0);
}

} // namespace woglac::test
