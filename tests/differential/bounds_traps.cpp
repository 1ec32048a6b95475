#include "tests/differential/parts.h"

namespace woglac::test {
namespace {

/// An `$operand` is mostly from -2 to 2 near home, and narrow within a brick, so that its bounds decide something.
/// Ramps meet 0 and the whole numbers exactly, and a `$gate` is a zero over whole bricks and chunks.
const std::vector<Production> kOperands{
    {"ramp", 3, "((z - [4..44]) [/ 8|/ 16|/ -16|* [0.03..0.12]])"},
    {"ramp", 2, "(([x|y] - [2..30]) [/ 8|/ -8|* [0.05..0.15]])"},
    {"ramp", 2, "((z - 24 + $noise2D * [4..20]) / [12|-12])"},
    {"ramp", 1, "((x + y - z) / 16)"},
    {"gate", 4, "[max($ramp, 0)|max(0, $ramp)|min($ramp, -0)|clamp01($ramp)|smoothstep($ramp)|-clamp01($ramp)]"},
    {"gate", 2, "[($ramp < 0 ? [0|-0] : [1|$ramp])|floor(abs($ramp))|round($ramp)|ceil($ramp)|max($noise2D, 0)]"},
    {"gate", 1, "[exp($ramp * 200)|($ramp * 0)|($ramp * 1e-44)]"},
    {"operand", 10, "$ramp"},
    {"operand", 6, "([$noise3D|$noise3D|$noise2D] * [0.5..3.0][| + [-1.0..1.5]])"},
    {"operand", 4, "($ramp + $noise3D * [0.05..0.8])"},
    {"operand", 3, "[$gate|abs($ramp)|floor($ramp * 2)]"},
    {"operand", 3, "[sqrt($ramp)|log($ramp)|(1 / $ramp)|($ramp > [0.0..1.5] ? $special : $ramp)]"},
    {"operand", 1, "(rand[2D|3D]($seed) < 0.003 ? $special : $ramp)"},
    {"typical", 1, "[[0.05..1.5]|[0.05..1.5]|[-1.5..1.5]|[1|0.5|0|-1]]"},
};

/// The bodies of functions of `a`, `b` and `c`.
const std::vector<Production> kOperations{
    {"Op", 12, "[a|a|b|c]"},
    {"Op", 3, "([a|b] * [3|10|-7|50|100|1e4|1e9|1e-20|1e-40|2e38])"},
    {"Op", 1, "([a|b] + [1|-1|1000|8388608|1e-7])"},
    {"Op", 8, "pow($Op, [b|b|$Op|[-3..5]|[-3.0..3.0]|0.5|$special])"},
    {"Op", 2, "pow([2|0.5|1|-1|-2|[0.0..3.0]|$special], $Op)"},
    {"Op", 6, "[exp|log]($Op)"},
    {"Op", 6, "[sin|cos]($Op[| * [1.0..9.0]])"},
    {"Op", 5, "atan2([$Op, b|b, $Op|$Op, $number|[0|-0|$special], $Op])"},
    {"Op", 6, "[mod|mod|floorMod]([$Op, b|$Op, [-1.5..1.5]|$Op, [1|0.25|$special]|$number, $Op])"},
    {"Op", 6, "([$Op / b|b / $Op|1 / $Op|$Op / $special|$special / $Op])"},
    {"Op", 5, "($Op [+|-|*|*] [$Op|b|$special])"},
    {"Op", 6, "smooth[Min|Max]($Op, [b|b|$number], [c|[0.1..2.0]|[-2.0..2.0]|$special])"},
    {"Op", 6, "[min|max]([$Op, b|b, $Op|$Op, $typical|$typical, $Op|$Op, $special])"},
    {"Op", 4, "[clamp|mix]($Op, [b|$typical], [c|$typical])"},
    {"Op", 6, "[sqrt|abs|-|floor|ceil|round|fract|ffract|sign|clamp01|smoothstep]($Op)"},
    {"Op", 3, "[length(float2($Op, b))|lengthExp(float2($Op, b), [c|$metric])|normalize(float3($Op, b, c))::x()]"},
    {"Op", 2, "($Op [$compare|==|!=] [b|$typical] ? c : $Op)"},
};

/// A `$muted` value has a noise that matters only in places. Elsewhere it may still give its sign to a zero, or be NaN.
const std::vector<Production> kMutedNoises{
    {"loud", 4, "$noise3D"},
    {"loud", 2, "[abs($noise3D)|($noise3D + [2|-2|0.9])|($noise3D + $noise3D * 0.5)]"},
    {"loud", 1, "[sqrt($noise3D)|log($noise3D + 0.5)|exp($noise3D * 300)|(1 / floor($noise3D * 3))]"},
    {"muted", 6, "[($gate * $loud)|($loud * $gate)|($gate * $loud + [0|-0|$gate|$ramp])|($gate / $loud)]"},
    {"muted", 5, "[min|max]([$loud, $operand * 2|$operand * 2, $loud|$loud * $gate, [0|-0]|$gate, $loud * 0])"},
    {"muted", 2, "[($operand > 0 ? $loud : $gate)|($ramp * 2 > $loud ? $loud : $gate)]"},
    {"muted", 3, "[mix($loud, $loud, clamp01($ramp))|clamp($ramp * 3 + $loud, [0|-0|-1], 1)|pow($loud, $gate)]"},
    {"muted", 2, "smooth[Min|Max]($ramp * 3, $loud, [0.1..1.0])"},
};

/// Thresholds all over a noise's range, up to the rare peaks, at every scale.
const std::vector<Production> kNoiseTests{
    {"lone", 4, "perlin3D([$scale|~[1..40]], $seed)"},
    {"lone", 4, "osimplex3D([$anyScale|~[0.1..1.0]|~[1.0..12.0]], $seed)"},
    {"lone", 1, "fbm3D(~[1.0..9.0], $seed, [2..5])"},
    {"noiseTest", 4, "$lone $compare [[-0.3..0.3]|[-0.8..0.8]|0]"},
    {"noiseTest", 2, "abs($lone) [< [0.005..0.1]|> [0.4..0.9]]"},
    {"noiseTest", 2, "[$lone $compare $lone|$lone + $lone * 0.5 > $ramp * 0.3]"},
    {"noiseTest", 2, "sampleOffset($lone, $offset) $compare [-0.4..0.4]"},
    {"noiseTest", 1, "voronoi2D($scale, $seed, [0..2], [$metric|$operand]) $compare [0.4|0.5 + $ramp * 0.4]"},
    {"noiseTest", 1, "voronoi2DColored($scale, $seed, [10..12], $metric, $noise2D) $compare $ramp * 0.3"},
};

void exportTest(ProgramWriter& writer, Grammar& scope, const std::string& test) {
    const bool isBlock = writer.dice.chance(50);
    writer.define(scope, {.type = isBlock ? Type::Block : Type::Bool,
                          .stem = "test",
                          .pattern = isBlock ? fmt::format("({}) ? $material : block.air", test) : test,
                          .limits = {.depth = 0},
                          .exportPercent = 100});
}

/// The threshold is a value that the operation takes, so it cuts through the chunks whatever the operation's range is.
void writeOperationTrap(ProgramWriter& writer, Grammar& scope) {
    const std::string function = writer.freshName("op");
    writer.write(scope, fmt::format("Float {}(Float a, Float b, Float c) = $Op;", function),
                 {.depth = writer.dice.between(1, 2)});
    const std::string value =
        writer.define(scope, {.pattern = function + "($operand, $operand, $operand)", .exportPercent = 10});
    const std::string threshold = writer.dice.chance(75) ? function + "($typical, $typical, $typical)"
                                                         : fmt::format("sampleAt({}, $spot)", value);

    constexpr std::array kTests{"{0} $compare {1}",
                                "{0} $compare {1}",
                                "{0} $compare {1}",
                                "!({0} $compare {1})",
                                "{0} != {0} || {0} $compare {1}",
                                "[min|max]([{0}, $ramp|$ramp, {0}]) $compare $typical",
                                "sampleOffset({0}, $offset) $compare {1}",
                                "[{0} == {1}|{0} >= -1 / 0|abs({0}) < 1 / 0|1 / {0} < 0]"};
    exportTest(writer, scope, fmt::format(fmt::runtime(writer.dice.pick(kTests)), value, threshold));
}

void writeMutedNoiseTrap(ProgramWriter& writer, Grammar& scope) {
    constexpr std::string_view kSignOfZero = "[1 / $muted|atan2($muted, -1)|pow($muted, [-1|-3])|1 / sqrt($muted)]";
    if (writer.dice.chance(50))
        writer.define(scope, {.pattern = fmt::format("[$muted|$muted|{}]", kSignOfZero), .exportPercent = 100});
    else
        exportTest(writer, scope, fmt::format("[$muted + $ramp|{}] $compare 0", kSignOfZero));
}

} // namespace

void writeBoundsTraps(ProgramWriter& writer) {
    Grammar scope = writer.globals;
    for (const auto* productions : {&kOperands, &kOperations, &kMutedNoises, &kNoiseTests})
        scope.add(*productions);

    for (int i = 0; i < 8; ++i)
        writeOperationTrap(writer, scope);
    for (int i = 0; i < 3; ++i) {
        writeMutedNoiseTrap(writer, scope);
        exportTest(writer, scope, "$noiseTest");
    }
}

} // namespace woglac::test
