#include "tests/differential/random_program.h"

#include <map>
#include <random>

namespace woglac::test {
namespace {

/// Expressions are made from patterns, in which `$` and a letter stand for a further expression:
///
///     F, V, W, B, K   a Float, Float2, Float3, Bool or Block
///     N               a 3D noise
///     c, s, k, o      a constant, a seed, a scale, a small whole offset
///     d               a varying offset that stays small, or is NaN
///     f, b, q         a Float, Bool or Block to be sampled, which may not sample in turn more than once
using Patterns = std::vector<std::string_view>;

struct Grammar {
    Patterns leaves, branches, samples;
};

const std::map<char, Grammar> kGrammar{
    {'c',
     {{"0", "-0", "1", "2", "3", "0.5", "0.1", "-0.3", "7", "16", "40", "-25", "96", "0.02", "1e-30", "1e30", "3e38"}}},
    {'s', {{"#1", "#2", "#77", "#-5", "#4000000000"}}},
    {'k', {{"1", "1", "2", "3", "5", "13.5", "300000000"}}},
    {'o', {{"0", "0", "1", "-1", "3", "-17", "16", "5.9"}}},
    {'d',
     {{"(rand2D($s) * 9 - 4)", "(rand3D($s) * 5)", "(perlin2D(2, $s) * 30)", "(randPC($s) * 40)"},
      {"clamp($F, -9, 9)"}}},
    {'N',
     {{"perlin3D($k, $s)", "perlin3D($k, $s)", "osimplex3D($k, $s)", "osimplex3D(0.3, $s)", "osimplex3D($c, $s)",
       "rand3D($s)", "fbm3D(2, $s, 2)"}}},
    {'F',
     {{"$c", "$c", "$N", "$N", "z", "z", "worldPos()::x()", "worldPos()::y()", "perlin2D($k, $s)", "osimplex2D($k, $s)",
       "rand2D($s)", "randPC($s)", "randC($s)", "(30 + perlin2D(3, $s) * 40)", "(rand2D($s) < 0.02 ? 0 / 0 : 5)",
       "(rand2D($s) < 0.02 ? 1 / 0 : 5)"},
      {"($F + $F)",
       "($F - $F)",
       "($F * $F)",
       "($F / $F)",
       "($F * $c)",
       "($F / $c)",
       "($F + $N * $c)",
       "($F - z + $N * 20)",
       "(-$F)",
       "abs($F)",
       "floor($F)",
       "ceil($F)",
       "round($F)",
       "fract($F)",
       "sqrt($F)",
       "min($F, $F)",
       "max($F, $F)",
       "clamp01($F)",
       "mix($F, $F, $F)",
       "smoothMin($F, $F, $c)",
       "mod($F, $c)",
       "floorMod($F, $F)",
       "pow($F, 2)",
       "pow($F, $c)",
       "pow($F, $F)",
       "sin($F)",
       "cos($F * $c)",
       "exp($F)",
       "log($F)",
       "atan2($F, $F)",
       "($B ? $F : $F)",
       "($B ? $F : $F)",
       "length($W)",
       "$V::y()",
       "$W::z()",
       "distanceTo($W)",
       "as2D($F)",
       "voronoi2D($k, $s, $o, $c)",
       "voronoi2D(2, $s, 1, $F)"},
      {"sampleOffset($f, float3($o, $o, $o))", "sampleOffset($f, float3($d, $o, $d))",
       "sampleOffset($f, float3(0, 0, $o))", "sampleAt($f, float3($c, $o, $d))",
       "sampleAt($f, float3(randPC($s) * 30, 3, 40))", "sampleAvg2D($f, $o)", "sampleGradient2D($f, 1)::x()",
       "minPC($f)", "maxPC($f)", "valueNoise2D(2, $s, $f)", "voronoi2DColored(3, $s, 11, 2, $f)",
       "voronoi2DColored(2, $s, 12, 1, randPC($s))"}}},
    {'V', {{"worldPos2D()", "float2($c, $c)"}, {"float2($F, $F)", "$W::xy()", "normalize($V)", "($V * $F)"}}},
    {'W',
     {{"worldPos()", "float3($c, $c, $c)"},
      {"float3($F, $F, $F)", "float3($V, $F)", "($W - $W)", "cross($W, $W)", "($B ? $W : $W)"}}},
    {'B',
     {{"(z < 20 + perlin2D(2, $s) * 30)", "(25 - z + $N * $c > 0)", "(z + $N * 12 + $N * 3 < 30)",
       "(abs($N) + abs($N) < 0.2)", "(pow($N, 2) + pow($N, 2) < 0.02)", "(rand2D($s) < 0.3)", "(z == 17)", "true"},
      {"($F < $F)", "($F > $c)", "($F <= $F)", "($F + $N * $c >= $F)", "(floor($F) == $c)", "($F != $F)", "($B && $B)",
       "($B || $B)", "(!$B)", "($B ? $B : $B)", "($K == $K)", "($B == $B)"},
      {"sampleOffset($b, float3($o, $o, $o))", "sampleOffset($b, float3(0, $d, $d))", "poissonDisc2DBool($s, 3)",
       "poissonDisc2DBool($s, 2 + rand2D($s) * 4)"}}},
    {'K',
     {{"block.air", "block.stone", "block.dirt", "block.undefined"},
      {"($B ? $K : $K)", "($B ? $K : $K)", "($B ? block.stone : $K)", "($K ?: $K)"},
      {"sampleOffset($q, float3($o, $o, $o))", "sampleAt($q, worldPos() + float3($d))"}}},
};

const std::map<char, std::string> kTypeNames{
    {'F', "Float"}, {'V', "Float2"}, {'W', "Float3"}, {'B', "Bool"}, {'K', "Block"}};

/// A value for each chunk column that is stored, since it is sampled, and that windows and routines also start from.
constexpr std::string_view kPerChunk =
    R"(Float pc = clamp(minPC($F) * 0.1 + valueNoisePC(2, $s, randPC($s)) * 4, 0.6, 7);
export Float fromPc = sampleOffset(pc, float3($o, 16, 0)) + sampleOffset($F, float3(pc, 0, $o)) + voronoi2D(2, $s, 0, pc);
)";

constexpr std::string_view kBiomes = R"(pragma biomeGridSize = 32;
Float heat = randPC($s) + $F * 0.001;
biome param Float lift ?= $F;
biome param Block soil ?= $K;
biome cold { condition heat = 0.2 +- 0.3; param lift = $F; param soil = $K; }
biome mild { condition heat = 0.5 +- 0.3; }
biome hot { condition heat = 0.8 +- 0.3; param lift = $F; }
)";

constexpr std::string_view kStructures = R"(component limb {
    param Float depth ?= 0;
    param Float grain ?= $F + localPos()::x();
    param Block bark;
    param depth = depth + 1;
    param grain = grain * 0.5 + randL(#3) + $F;
    condition depth < 3 && ($B || randL(#2) < 0.6);
    node (randL(#1) * 3, 0, sampleOffset(grain, float3(1, 0, 0)) > 0 ? 1 : 0) (x-) in;
    node (5, 1, 2) (y+) tip -> grow;
    block (0, -2, -2) (6, 2, randL(#1) * 9) = distanceTo(tip) + $F < 5 || grain > $c ? bark : $K;
    area (0, 0, 0) (3, 0, 0);
}
rule grow { rule -> limb::in { param bark = $K; } rule -> limb::in { param bark = block.log; } rule -> void !1 :30; }
Block trees = spawn2D(grow, 1, $s, 20 + $d, rand2D($s) < 0.006 && ($B || z < 9));
)";

class Generator {
public:
    explicit Generator(u32 seed) : random_(seed) {}

    RandomProgram program() {
        declareVariables(2);
        if (below(3) == 0) {
            source_ += expand(kBiomes, 2, 0);
            variables_['F'].insert(variables_['F'].end(), {"biome(lift, weighted, 2)", "biome(lift, weighted, 8)",
                                                           "biome(lift, weighted, z / 9)", "biome(lift, nearestSet)"});
            variables_['K'].emplace_back("biome(soil, nearest)");
        }
        if (below(4) == 0) {
            source_ += expand(kPerChunk, 1, 0);
            variables_['F'].emplace_back("pc");
        }
        if (below(4) == 0) {
            source_ += expand(kStructures, 1, 0);
            source_ += "export Block grown = trees ?: " + expand("$K;\n", 2, 0);
        }
        declareVariables(3);
        for (char kind : {'K', 'K', 'B', "FVW"[below(3)]})
            source_ += "export " + declaration(kind, 2);

        const auto near = [&](u32 chunks) { return 16 * (static_cast<i32>(below(chunks)) - 2); };
        constexpr std::array kFar{INT32_MIN, INT32_MAX - 15, 1 << 24, -1'000'000};
        const Int3 first{near(5), near(5), 16};
        return {source_,
                {first,
                 {first[0], first[1], near(12)},
                 {near(5), near(5), near(8)},
                 {kFar[below(4)], near(5), below(2) == 0 ? kFar[below(4)] : 16}}};
    }

private:
    u32 below(std::size_t count) { return random_() % count; }

    std::string declaration(char kind, int samples) {
        const std::string head = kTypeNames.at(kind) + " v" + std::to_string(++count_);
        return head + " = " + expression(kind, 3, samples) + ";\n";
    }

    void declareVariables(int count) {
        for (int i = 0; i < count; ++i) {
            const char kind = "FFFBBKW"[below(7)];
            source_ += declaration(kind, 0);
            variables_[kind].push_back("v" + std::to_string(count_));
        }
    }

    std::string expression(char kind, int depth, int samples) {
        if (const std::size_t sampled = std::string_view("fbq").find(kind); sampled != std::string_view::npos)
            return expression("FBK"[sampled], std::min(depth, 1), samples - 1);
        const Grammar& grammar = kGrammar.at(kind);
        const std::vector<std::string>& named = variables_[kind];
        const bool isLeaf = depth <= 0 || grammar.branches.empty() || below(6) == 0;
        if (isLeaf && !named.empty() && below(2) == 0)
            return named[below(named.size())];
        const Patterns& patterns = isLeaf                                                     ? grammar.leaves
                                   : samples > 0 && !grammar.samples.empty() && below(5) == 0 ? grammar.samples
                                                                                              : grammar.branches;
        return expand(patterns[below(patterns.size())], depth - 1, samples);
    }

    std::string expand(std::string_view pattern, int depth, int samples) {
        std::string text;
        for (std::size_t i = 0; i < pattern.size(); ++i)
            text += pattern[i] == '$' ? expression(pattern[++i], depth, samples) : std::string(1, pattern[i]);
        return text;
    }

    std::mt19937 random_;
    std::string source_ = "Float z = worldPos()::z();\n";
    std::map<char, std::vector<std::string>> variables_;
    int count_ = 0;
};

} // namespace

RandomProgram randomProgram(u32 seed) { return Generator(seed).program(); }

} // namespace woglac::test
