#include "tests/differential/parts.h"

#include <fmt/ranges.h>

namespace woglac::test {
namespace {

using enum Dim;

const std::vector<Production> kLiterals{
    {"number", 20, "[0|1|2|0.5|-1|[-4..9]|[-2.0..2.0]|[-2.0..2.0]|[-40.0..40.0]]"},
    {"number", 1, "$special"},
    {"special", 3, "[(0 / 0)|(1 / 0)|(-1 / 0)|0|-0]"},
    {"special", 1, "[1e-45|1e-40|1e-20|-1e-30|1e30|3.4e38|-3e38]"},
    {"special", 1, "[0.49999997|8388607.5|16777216|2147483520|2147483648|-2147483648|4294967296]"},
    {"material", 10, "block.[stone|dirt|sand|clay|log|moss|iron|gold]"},
    {"compare", 1, "[<|>|<=|>=]"},

    {"seed", 20, "#[-3..60]"},
    {"seed", 1, "[#4000000000|(randC(#1) * 99)|$special]"},
    {"scale", 20, "~[1|1|2|2|3|4|5|8|13.5]"},
    {"scale", 2, "[~64|~1000|~300000000|(randC($seed) * 5)]"},
    {"anyScale", 12, "[$scale|$scale|~[0.3..3.0]]"},
    {"anyScale", 2, "[~0.05|~0.125|~0.2|~-2|~-0.6|$number]"},
    {"metric", 1, "[2|2|2|1|1.5|2.5|[0.4..5.0]]"},
};

/// These are roughly from -1 to 1.
const std::vector<Production> kNoises{
    {"noise2D", 16, "perlin2D($scale, $seed)"},
    {"noise2D", 10, "[osimplex2D|osimplex2D|ridged2D]($anyScale, $seed)"},
    {"noise2D", 3, "fbm2D($anyScale, $seed, [1..4])"},
    {"noise2D", 2, "valueNoise[2D|2D|PC]($scale, $seed, randPC($seed))"},
    {"noise2D", 3, "voronoi2D($scale, $seed, [0..2], $metric)"},
    {"noise2D", 1, "voronoi2DColored($scale, $seed, [10..12], $metric, randPC($seed))"},
    {"noise3D", 14, "perlin3D($scale, $seed)"},
    {"noise3D", 14, "osimplex3D($anyScale, $seed)"},
    {"noise3D", 2, "ridged3D($anyScale, $seed)"},
    {"noise3D", 4, "fbm3D($anyScale, $seed, [1..4])"},
};

const std::vector<Production> kLeaves{
    {"F", 16, "$number"},
    {"F", 2, "randC($seed)"},
    {"F", 3, "randPC($seed)", PerChunk},
    {"F", 10, "$noise2D", Flat},
    {"F", 4, "[rand2D($seed)|worldPos2D()::[x|y]()]", Flat},
    {"F", 1, "(rand2D($seed) < 0.02 ? $special : $number)", Flat},
    {"F", 10, "$noise3D", Solid},
    {"F", 10, "[x|y|z|z|rand3D($seed)]", Solid},
    {"V", 4, "float2($number, $number)"},
    {"V", 6, "[worldPos2D()|float2($noise2D, $noise2D)]", Flat},
    {"V", 4, "float2([x|y], z)", Solid},
    {"W", 4, "float3($number, $number, $number)"},
    {"W", 4, "float3(worldPos2D(), $noise2D)", Flat},
    {"W", 8, "[worldPos()|float3(x, y, z)]", Solid},
    {"B", 1, "[true|false|(randC($seed) < 0.5)]"},
    {"B", 3, "(randPC($seed) < 0.5)", PerChunk},
    {"B", 8, "[(rand2D($seed) < 0.3)|($noise2D $compare [-0.2..0.3])]", Flat},
    {"B", 8, "(z + [$noise2D|$noise3D] * [2..30] $compare [5..40])", Solid},
    {"B", 6, "[($noise3D $compare [-0.3..0.4])|(abs($noise3D) + abs($noise3D) < 0.3)|(z == [0..40])]", Solid},
    {"K", 12, "$material"},
    {"K", 4, "block.[air|undefined]"},
};

const std::vector<Production> kPointwise{
    {"F V W B K R N", 12, "($B ? $T : $T)"},

    {"F V W", 24, "($T [+|+|-|-|*|*|/] [$T|$F])"},
    {"F V W", 8, "($T [+|-|*|/] $number)"},
    {"V W", 3, "($F [+|-|*|/] $T)"},
    {"F V W", 12, "[-|abs|abs|floor|ceil|round|fract|ffract|sqrt|clamp01]($T)"},
    {"F V W", 10, "[min|max]($T, $T)"},
    {"F V W", 4, "[mod|floorMod]($T, [$T|$number])"},
    {"F V W", 4, "[clamp|mix]($T, $T, $T)"},

    {"F", 4, "smooth[Min|Max]($F, $F, [$F|[0.1..9.0]])"},
    {"F", 5, "pow($F, [2|0.5|3|1|1.5|-1|$number|$F])"},
    {"F", 8, "[sin|cos|exp|log]($F)"},
    {"F", 2, "[sign|radians|smoothstep|smootherstep]($F)"},
    {"F", 3, "[atan2|atan2|terrace]($F, $F)"},
    {"F", 2, "[smoothstep|smootherstep|unmix]($number, $F, $F)"},
    {"F", 1, "[[remap|remapClamped]($F, $number, $number, $F, $number)|terrace($F, $number, [0.1..1.0])]"},
    {"F", 6, "[[x|y|length|manhattanLength]([$V|$W])|z($W)]"},
    {"F", 3, "[distance|manhattanDistance|dot]([$V, $V|$W, $W])"},
    {"F", 1, "lengthExp([$V|$W], [$metric|$F])"},
    {"F", 2, "[distanceToLine($W, $W, $W)|[distanceToSegment|distanceToBox]([$V, $V, $V|$W, $W, $W])]"},
    {"F", 1, "[distanceTo($V)|distanceTo2D($W)]", Flat},
    {"F", 2, "distanceTo([$W|$spot])", Solid},
    {"F", 1, "voronoi2D($scale, $seed, [0|1|2|3|$number], $F)", Flat},

    {"V", 24, "[float2($F, $F)|float2($F, $F)|float2($F)|xy($W)|rotate($V, $F)]"},
    {"W", 24, "[float3($F, $F, $F)|float3($F, $F, $F)|float3($F)|float3($V, $F)|cross($W, $W)]"},
    {"V W", 6, "[normalize($T)|normalize($T)|nearestOnSegment($T, $T, $T)]"},

    {"B", 30, "($F $compare [$F|$F|$number])"},
    {"B", 24, "([$B && $B|$B || $B])"},
    {"B", 5, "(!$B)"},
    {"B", 8, "([floor($F) == [-1..2]|$F != $F|$B == $B|$B != $B|$K == $K|$K != $K|$V == $V|$W != $F])"},
    {"B", 4, "[bool($K)|isBetween($F, $number, $F)]"},

    {"K", 20, "($B ? $material : $K)"},
    {"K", 8, "(($B ? $K : block.undefined) ?: $K)"},
    {"K", 3, "[($K ?: $K)|($K ? $K : $K)]"},
};

/// Offsets stay small, or are so large that they wrap alike: a chunk must not read thousands of others.
const std::vector<Production> kSamples{
    {"step", 30, "[0|0|0|1|-1|[-4..4]|[-20..20]|[16|-16|1.9|-0.9]]"},
    {"step", 1, "[$special|1000|-70000]"},
    {"drift", 4, "$step"},
    {"drift", 2, "(rand[C|PC]($seed) * [-40..40])", PerChunk},
    {"drift", 6, "([$noise2D|rand2D($seed)] * [-12..12])", Flat},
    {"drift", 6, "([$noise3D|$noise3D|rand3D($seed)] * [-9..9])", Solid},
    {"drift", 3, "clamp($F, -[1..9], [1..9])"},
    {"offset", 5, "float3([0, 0|$step, $step], $step)"},
    {"offset", 4, "float3([0, 0, $drift|$drift, $drift, 0|$drift, $step, $drift])"},

    {"F V W B K R N", 14, "sampleOffset($T, $offset)", Flat, 1},
    {"F V W B K", 4, "sampleAt($T, worldPos() + $offset)", Solid, 1},
    {"F V W B K", 1, "sampleAt($T, floor(worldPos() / [4|8]) * 4)", Solid, 1},
    {"F V W B K", 3, "sampleAt($*T, float3(worldPos2D(), $level + [0..40] + $drift))", Flat, 1},
    {"F V W B K", 2, "[as2D($*T)|sampleAt($*T, worldPos2D() + float2($drift, $step))]", Flat, 1},
    {"F V W B K", 2, "sampleAt($*T, $spot[| + $offset])", Constant, 1},
    {"F V W", 3, "sampleAvg2D($T, [1|2|$drift])", Flat, 1},
    {"V", 10, "sampleGradient2D($F, [1|2|$drift])", Flat, 1},
    {"F", 3, "[minPC|maxPC]($*F)", PerChunk, 1},
    {"F", 1, "valueNoisePC($scale, $seed, $F)", PerChunk, 1},
    {"F", 2, "[valueNoise2D($scale, $seed, $F)|voronoi2DColored($scale, $seed, [10..12], $metric, $F)]", Flat, 1},
    {"B", 3, "poissonDisc2DBool($seed, [[2.0..9.0]|5 + $noise2D * 4])", Flat, 1},
};

std::string relative(char axis, i32 home) {
    return home == 0 ? fmt::format("Float {0} = worldPos()::{0}();", axis)
                     : fmt::format("Float {0} = worldPos()::{0}() - {1};", axis, home);
}

} // namespace

void writePreamble(ProgramWriter& writer, Int3 home) {
    for (const auto* productions : {&kLiterals, &kNoises, &kLeaves, &kPointwise, &kSamples})
        writer.globals.add(*productions);
    writer.globals.add({"level", 1, std::to_string(home[2])});
    writer.globals.add(
        {"spot", 1, fmt::format("(float3({}) + float3([0..31], [0..31], [0..47]))", fmt::join(home, ", "))});
    for (int axis = 0; axis < 3; ++axis)
        writer.write(relative("xyz"[axis], home[axis]));
}

void writeFunctions(ProgramWriter& writer, int count) {
    for (int i = 0; i < count; ++i) {
        const std::string name = writer.freshName("f");
        const Type result = writer.dice.pick(kValueTypes);
        const Type second = writer.dice.pick(kValueTypes);
        const Limits limits{.samples = writer.dice.between(0, 1), .dim = writer.dice.pick(kDims)};

        Grammar body = writer.globals;
        body.add({symbolOf(result), 60, "a"});
        body.add({symbolOf(second), 60, "b"});
        body.add({"seed", 20, "s"});
        writer.write(
            body,
            fmt::format("{0} {1}({0} a, {2} b, Float s) = {3};", nameOf(result), name, nameOf(second), anyOf(result)),
            limits);
        const std::string call = fmt::format("[{0}($T, |($T)::{0}(]{1}, $seed)", name, anyOf(second));
        writer.globals.add({symbolOf(result), 20, call, limits.dim, limits.samples});
    }
}

void writeVariables(ProgramWriter& writer, int count, u32 exportPercent) {
    for (int i = 0; i < count; ++i) {
        const Type type = writer.dice.pick(kValueTypes);
        const Limits limits{writer.dice.between(2, 3), writer.dice.between(0, 2), writer.dice.pick(kDims)};
        writer.define({.type = type, .limits = limits, .exportPercent = limits.dim == Constant ? 0 : exportPercent});
    }
}

void writePerChunkValue(ProgramWriter& writer) {
    const std::string value =
        writer.define({.stem = "perChunk",
                       .pattern = "clamp(minPC($*F) * 0.1 + valueNoisePC(2, $seed, randPC($seed)) * 4, 0.6, 7)",
                       .limits = {1, 1, PerChunk}});
    writer.define({.pattern = fmt::format("sampleOffset({0}, float3($step, 16, 0)) + voronoi2D(2, $seed, 0, {0})"
                                          " + sampleOffset($F, float3({0}, 0, $step))",
                                          value),
                   .limits = {1, 1},
                   .exportPercent = 100});
}

} // namespace woglac::test
