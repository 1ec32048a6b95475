#include "tests/differential/parts.h"

namespace woglac::test {
namespace {

using enum Dim;

const std::vector<Production> kAdditions{
    {"at2D", 4, "worldPos2D() * [1|0.5|[-3.0..3.0]|float2([-4..4], [0.1..2.0])]"},
    {"at2D", 3, "worldPos2D() + float2(perlin2D($scale, $seed), osimplex2D($anyScale, $seed)) * [2..30]"},
    {"at2D", 1, "float2(worldPos2D()::x() * $number, $number)"},
    {"at3D", 4, "[worldPos()|float3(x, y, z)] * [1|0.5|[-3.0..3.0]|float3([-4..4], 1, [0.1..4.0])]"},
    {"at3D", 3, "worldPos() + float3(perlin3D($scale, $seed), osimplex2D($anyScale, $seed), 0.5) * [2..20]"},
    {"at3D", 1, "float3(x * $number, $number, z > 30 ? $number : z)"},
    {"noise2D", 8, "[perlin2D($scale|osimplex2D($anyScale|ridged2D($anyScale], $seed, $at2D)"},
    {"noise2D", 2, "[fbm2D($anyScale, $seed, [1..3]|voronoi2D($scale, $seed, [0..2], 2|rand2D($seed], $at2D)"},
    {"noise2D", 3, "(image($picture, $at2D + [0..120]) * 4 - 1)"},
    {"noise2D", 1, "(distanceTo(site2D([16|32|[5..70]], [0..2], $seed)) / 20 - 0.5)"},
    {"noise3D", 12, "[perlin3D($scale|perlin3D($scale|osimplex3D($anyScale], $seed, $at3D)"},
    {"noise3D", 4, "(voronoi3D([$anyScale|~[1.0..4.0]], $seed, [0|1|2|11][|, $at3D]) - 0.4)"},
    {"noise3D", 1, "(image($picture, xy($at3D) + z) * 4 - 1)"},
    {"picture", 1, "\"" WOGLAC_SOURCE_DIR "/examples/overworld/start.png\""},

    {"curve", 1, "[spline|smoothSpline]"},
    {"F Wave2D Wave3D", 8, "$curve($T, -0.4, $T, [-0.2..0.2], [-1.0..1.0][|, 0.3, $T|, 0.25, 0, 0.5, $number])"},
    {"F", 3, "[perlin2D($scale, $seed, $V)|perlin3D($scale, $seed, $W)|osimplex3D($anyScale, $seed, $W)]"},
    {"F", 2, "[rand3D($seed, $W)|voronoi3D($anyScale, $seed, [0..2], $W)|image($picture, $V * 9)]"},
    {"W", 3, "imageColor($picture, $V * 9)"},
    {"V W", 2, "mix($T, $T, $F)"},
    {"F V W B K", 2, "sampleOffset($T, float2($drift, $step))", Flat, 1},
    {"reach", 1, "[1|-1|[2..7]|[-7..-2]|[17|-16|-33]]"},
    {"F", 5, "stepsTo($B, $reach)", Solid, 1},
    {"F", 5, "(findZ($*B, $level + [[-9..50]|20 + $drift], $level + [[-9..50]|20 + $drift]) - $level)", Flat, 1},
    {"exposed", 4, "stepsTo(!$solid, $reach) [<= [1..4]|> 2]"},
    {"exposed", 3,
     "z > findZ([$solid, $level + 60, $level - 9|!$solid, $level + $height - 9, $level + 50]) - $level - 3"},
    {"lone", 5, "[perlin3D($scale, $seed, $at3D)|(voronoi3D(~[0.5..6.0], $seed, [0|1|2|11]) - 0.4)]"},
    {"Op", 8, "$curve($Op, -1, [b|0], [-0.5..0.5], [c|1|$special], 1, [-2.0..2.0])"},

    {"material", 6, "block.[stair\\[facing=[x+|y-|z+], hinge=[left|right]]|log\\[axis=[x|z]]]"},
    {"K", 4, "base($K)"},
    {"B", 2, "(base($K) == block.[stair|log])"},
};

} // namespace

void writeAdditions(ProgramWriter& writer) {
    writer.usesAdditions = true;
    writer.write("pragma edition = [1|2|2];");
    writer.globals.add(kAdditions);
}

void writeBiomeSet(ProgramWriter& writer) {
    const std::string set = writer.freshName("set");
    writer.write(fmt::format("namespace {} {{", set));
    writer.write("pragma biomeSet;");
    writer.write("Float damp = $noise2D;");
    writer.write("Float deep = [z / 30 - 0.8|$noise3D|$noise2D];");
    writer.write("biome param Float swell ?= [0|$noise3D];");
    writer.write("biome param Block rock ?= $material;");
    for (int left = writer.dice.between(1, 4); left > 0; --left)
        writer.write(fmt::format("biome kind{} {{ [|condition $B;] [|condition damp = [-0.5..0.5] +- [0.1..0.5];] "
                                 "condition deep = [-0.9..-0.1][| .. [0.0..0.5]] +- [0.1..0.5]; "
                                 "[|param swell = [[-1.0..1.0]|$noise3D];] [|param rock = $material;] }}",
                                 left),
                     {.depth = 0});
    writer.write("}");

    const auto define = [&](Type type, const char* pattern) {
        return writer.define({type, "local", fmt::format(fmt::runtime(pattern), set), {}, 60});
    };
    writer.globals.add({"noise3D", 10, define(Type::Float, "biome({}.swell, weighted, [0|1|3|[0.1..9.0]|$number])")});
    writer.globals.add({"material", 5, define(Type::Block, "biome({}.rock, [nearest|nearestSet])"), Solid});
    define(Type::Bool, "biome({}.kind1)");
}

} // namespace woglac::test
