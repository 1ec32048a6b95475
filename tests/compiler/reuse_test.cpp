#include "compiler/check/prelude.h"
#include "compiler/driver/function_list.h"
#include "stdlib/library.h"
#include "tests/compiler/front_end_support.h"

#include <fmt/format.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

Strings lintOf(const std::string& source) { return messagesOf(analyseText(source, {.lint = true})); }

TEST(Functions, AreInlined) {
    EXPECT_EQ(showV("Float ridge(Float scale, Float seed) = 1 - abs(perlin2D(scale, seed)); Float v = 4::ridge(#7);"),
              "sub(1, abs(perlin2D(4, 7)))");
}

TEST(Functions, SeeTheNamesWhereTheyAreWritten) {
    EXPECT_EQ(
        showV("Float k = 1; Float x = 2; Float v = k::n.f(); namespace n { Float k = 3; Float f(Float x) = x * k; }"),
        "mult(k, n.k)");
    EXPECT_THAT(messagesOf("rule r { param Float p; Float f() = p; } Float v = r.f();"), isOnly("'r.f' is local"));
}

TEST(Functions, OverloadAndHideBuiltinsButNotOperators) {
    EXPECT_EQ(showV("Float f(Float a) = 1; Float f(Bool a) = 2; Float f = 3; Float v = f(true) + f(f);"), "add(2, 1)");
    EXPECT_EQ(showV("Float sqrt(Float a) = 9; Float add(Float a, Float b) = 0; Float v = sqrt(4) + add(1, 1);"),
              "add(9, 0)");
    EXPECT_EQ(showV("Float abs(Bool b) = abs(-1); Float v = abs(true);"), "abs(-1)");
    EXPECT_THAT(messagesOf("Float f(Float a) = 1; Bool f(Float b) = true;"), isOnly("1:28: error: the function 'f'"));
    EXPECT_EQ(hintsOf("Float f(Float a) = 1; Float v = f();"), "there is Float f(Float a)\n");
}

TEST(Functions, AreCheckedOnceWhetherCalledOrNot) {
    EXPECT_THAT(messagesOf("Float f(Float a) = a + true;"), isOnly("1:22: error: '+' cannot be applied"));
    EXPECT_THAT(messagesOf("Float f(Bool a) = a; Float v = f(true) + f(false);"), isOnly("'f' must give a Float"));
    EXPECT_THAT(messagesOf("Float f(Float a, Float a) = a;"), isOnly("two parameters are named 'a'"));
    EXPECT_THAT(messagesOf("Float f(Float s) = perlin2D(s, 1) + perlin2D(s, 2);\nFloat v = f(0);"),
                isOnly("2:11: error: the argument 'scale'"));
}

TEST(Functions, CannotRecur) {
    EXPECT_THAT(messagesOf("Float v = f(1); Float f(Float a) = g(a); Float g(Float a) = f(a) + f(a);"),
                isOnly("recursion is not allowed; these calls form a cycle: f -> g -> f"));
    EXPECT_THAT(messagesOf("Float f() = v; Float v = f();"), isOnly("cycle: v -> f -> v"));
}

TEST(Functions, ThatDoubleAtEachLevelAreRefusedUnlessTheCopiesAreTheSame) {
    const auto levels = [](const char* body) {
        std::string source = "Float f0(Float x) = x + 1; Float v = f60(1);";
        for (int level = 1; level <= 60; ++level)
            source += fmt::format("Float f{}(Float x) = {};", level, fmt::format(fmt::runtime(body), level - 1));
        return source;
    };
    EXPECT_THAT(messagesOf(levels("f{0}(x) + f{0}(x)")), IsEmpty());
    EXPECT_THAT(messagesOf(levels("f{0}(f{0}(x))")), isOnly("1:38: error: calls of functions unfold to more than"));
}

TEST(Imports, StandWhereTheyAreFirstWritten) {
    const Analysis analysis =
        analyseText(R"(export Float a = 1; import "lib/b.woglac"; import "lib/./b.woglac"; export Float d = c;)", {},
                    {{"lib/b.woglac", R"(import "c.woglac"; export Float b = 1;)"},
                     {"lib/c.woglac", R"(import "b.woglac"; import "../test.woglac"; export Float c = 1;)"}});
    Strings exports;
    for (const ir::Export& entry : programOf(analysis).exports)
        exports.push_back(entry.name);
    EXPECT_THAT(exports, ElementsAre("a", "c", "b", "d"));
    EXPECT_THAT(analysis.program->files, ElementsAre("test.woglac", "lib/b.woglac", "lib/c.woglac"));
}

TEST(Imports, AreNotReadAgainAsSources) {
    const Analysis analysis =
        analyseText("", {.sourceFiles = {"a", "b"}}, {{"a", R"(import "b";)"}, {"b", "Float once = 1;"}});
    EXPECT_EQ(programOf(analysis).variables.size(), 1);
}

TEST(Imports, ThatFailGiveOneMessage) {
    EXPECT_THAT(messagesOf(R"(import "gone"; Float v = fromThere;)"),
                isOnly("1:8: error: cannot find the file 'gone'"));
    EXPECT_THAT(messagesOf(R"(namespace n { import "test.woglac"; })"), isOnly("must stand outside all braces"));
}

Analysis withSettings(std::vector<Setting> settings) {
    return analyseText(R"(input Float sea = 96; Float plain = 1;
                          namespace n { input Float3 at = float3(0); input Bool wet = true; input Block top = block.a; })",
                       {.settings = std::move(settings)});
}

TEST(Inputs, TakeTheHostsValues) {
    const Analysis analysis = withSettings(
        {{"sea", "1"}, {"sea", " -8e1 "}, {"n.at", "float3(1, 2.0, 3)"}, {"n.wet", "false"}, {"n.top", "block.b"}});
    const ir::Program program = programOf(analysis);
    EXPECT_EQ(show(program, valueOf(program, "sea")), "-80");
    EXPECT_EQ(show(program, valueOf(program, "n.at")), "float3(1, 2, 3)");
    EXPECT_EQ(show(program, valueOf(program, "n.wet")), "Bool#0");
    EXPECT_EQ(show(program, valueOf(program, "n.top")), "block.b");
    EXPECT_THAT(analysis.settings, ElementsAre(Pair("n.at", "1,2,3"), Pair("n.top", "block.b"), Pair("n.wet", "false"),
                                               Pair("sea", "-80")));
    EXPECT_THAT(withSettings({{"sea", "96.0"}}).settings, IsEmpty());
}

TEST(Inputs, RefuseWhatTheyCannotTake) {
    EXPECT_THAT(withSettings({{"see", "1"}}).diagnostics.toString(),
                HasSubstr("error: cannot set 'see': the program has no such input\n    hint: did you mean 'sea'?"));
    EXPECT_THAT(withSettings({{"plain", "1"}}).diagnostics.toString(), HasSubstr("write 'input' before its type"));
    for (const Setting& bad : {Setting{"sea", "deep"},
                               {"sea", ""},
                               {"sea", "nan"},
                               {"sea", "1e99"},
                               {"sea", "1,2"},
                               {"n.at", "1,2"},
                               {"n.wet", "1"},
                               {"n.top", "stone"},
                               {"n.top", "block.a; x"}})
        EXPECT_THAT(messagesOf(withSettings({bad})), isOnly("cannot set '" + bad.name + "' to '" + bad.value + "'"));
    EXPECT_THAT(messagesOf("rule r { input Float a = 1; }"), isOnly("an input must be global"));
    EXPECT_THAT(messagesOf("rule r; input Rule a = r;"), isOnly("an input cannot be a Rule"));
}

TEST(Prelude, Computes) {
    EXPECT_EQ(fold("smoothstep(10, 14, 11)"), 0.15625f);
    EXPECT_EQ(fold("smoothstep(10, 14, 99) + smootherstep(0, 2, 1)"), 1.5f);
    EXPECT_EQ(fold("3::remap(1, 2, 10, 20)"), 30);
    EXPECT_EQ(fold("3::remapClamped(1, 2, 10, 20)"), 20);
    EXPECT_EQ(fold("terrace(-1, 4)"), -4);
    EXPECT_EQ(fold("terrace(5, 4, 0.5) + terrace(7, 4, 0.5)"), 4 + 6);
    EXPECT_EQ(fold("isBetween(2, 1, 2) ? sign(-7) : 5"), -1);
    EXPECT_FLOAT_EQ(fold("rotate(float2(2, 0), radians(90))::y()"), 2);
    EXPECT_EQ(fold("distanceToSegment(float2(1, 2), float2(0), float2(4, 0))"), 2);
    EXPECT_EQ(fold("distanceToSegment(float3(7, 0, 4), float3(0), float3(4, 0, 0))"), 5);
    EXPECT_EQ(fold("distanceToSegment(float2(3, 4), float2(0), float2(0))"), 5);
    EXPECT_EQ(fold("distanceToBox(float2(5, 6), float2(2), float2(0))"), 5);
    EXPECT_EQ(showV("Float v = ridged2D(2, 3);"), "sub(1, abs(osimplex2D(2, 3)))");
}

TEST(Prelude, IsHiddenByAUsersFunctionButNotChangedByIt) {
    EXPECT_EQ(showV("Float unmix(Float a, Float b, Float c) = 7; Float v = unmix(1, 2, 3) + remap(1, 2, 3, 4, 5);"),
              "add(7, mix(4, 5, div(sub(1, 2), sub(3, 2))))");
}

TEST(Prelude, EveryOverloadChecksAndIsListed) {
    const std::string list = functionList();
    for (const PreludeFunction& function : prelude()) {
        EXPECT_EQ(stdlib::library().find(function.name), nullptr) << function.name;
        EXPECT_TRUE(function.description.ends_with('.')) << function.name;
        for (const syntax::Function* overload : function.overloads) {
            Strings names;
            for (const syntax::Parameter& parameter : overload->parameters)
                names.emplace_back(parameter.name.text);
            const std::string wrapper = fmt::format("namespace n; {} n.call{} = {}({});", nameOf(overload->result),
                                                    overload->signature().substr(overload->signature().find('(')),
                                                    function.name, fmt::join(names, ", "));
            EXPECT_THAT(messagesOf(wrapper), IsEmpty()) << wrapper;
            EXPECT_THAT(list, HasSubstr('\n' + overload->signature() + '\n'));
        }
    }
    EXPECT_THAT(list, HasSubstr("## `perlin2D`\n\n```woglac\nFloat perlin2D(Float scale, Float seed)\n"
                                "Float perlin2D(Float scale, Float seed, Float2 at)\n```\n\n"));
    EXPECT_THAT(list, HasSubstr("```\n\n1 for a positive number, -1 for a negative one, and otherwise 0.\n"));
}

TEST(Lint, UnusedVariables) {
    const std::string source = "Float idle = 1; Float _kept = 2; Float used = 3; export Float v = used;";
    EXPECT_THAT(lintOf(source), isOnly("1:7: warning: the variable 'idle' is never used"));
    EXPECT_THAT(messagesOf(source), IsEmpty());
}

TEST(Lint, ValuesThatChangeWithHeightButAreReadAtOne) {
    const auto spawn = [](const std::string& rest) {
        return lintOf("rule r; Float3 _p = worldPos() / 4; export Block v = spawn2D(r, 1, " + rest + ");");
    };
    EXPECT_THAT(spawn("#1, _p::x(), _p::xy() == 0"), IsEmpty());
    EXPECT_THAT(spawn("#1, _p::z(), true"), isOnly("'spawnZ' of spawn2D is 3D, but is read only at z = 0"));
    EXPECT_THAT(spawn("#1, 0, rand3D(1) < 0.5"), isOnly("'condition' of spawn2D is 3D, but is read only at z & 15"));
    EXPECT_THAT(spawn("rand2D(1), 0, true"), isOnly("'seed' of spawn2D is 2D, but is read only at (0, 0, 0)"));
    EXPECT_THAT(
        lintOf("Float n = rand3D(1); biome param Float p ?= 0;\nbiome b { condition n = 0 +- 1; param p = n; }"),
        ElementsAre(HasSubstr("2:21: warning: a biome's condition is 3D"), HasSubstr("value of 'p' is 3D")));
}

TEST(Lint, BlockStatementsOutOfTextOrder) {
    const std::string wall = "component c { block (0, 0, 0) = paint; block (0, 0, 0) = block.air; }";
    EXPECT_THAT(lintOf("Block paint = block.a;" + wall), IsEmpty());
    EXPECT_THAT(lintOf(wall + "Block paint = block.a;"), isOnly("1:15: warning: this block statement paints after"));
}

TEST(Lint, ParamsThatMayBeMissing) {
    const std::string start = "component c { param Float h; node (0, 0, 0) n; } rule relay { rule -> c::n; }"
                              "export Block v = spawn2D(r, 1, 1, 0, true); pragma seedStructures;"
                              "rule r { rule -> relay { param h = 1; }";
    EXPECT_THAT(lintOf(start + "}"), IsEmpty());
    EXPECT_THAT(lintOf(start + "param Float h ?= 2; rule -> relay; }"), IsEmpty());
    EXPECT_THAT(lintOf(start + "rule -> relay { param h = true; } }"), isOnly("1:27: warning: the param 'h' may be"));
}

} // namespace
} // namespace woglac::test
