#include "compiler/ir/print_program.h"
#include "stdlib/library.h"
#include "tests/compiler/front_end_support.h"

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string irOf(const std::string& source) { return ir::toString(programOf(source), stdlib::library().signatures()); }

Strings paintOrder(const std::string& source) {
    const ir::Program program = programOf(source);
    Strings values;
    for (const ir::BlockStatement& block : program.components.at(0).blocks)
        values.push_back(show(program, block.value));
    return values;
}

TEST(Scopes, TheInnermostNameWinsEvenBeforeItsDefinition) {
    const ir::Program program = programOf(R"(
        Float k = 1;
        namespace a { Float early = k; Float k = 2; }
        namespace a.b { Float detached = k; }
        extend namespace a { Float reopened = k; }
        Float a.outside = k;)");
    EXPECT_EQ(show(program, valueOf(program, "a.early")), "a.k");
    EXPECT_EQ(show(program, valueOf(program, "a.b.detached")), "k");
    EXPECT_EQ(show(program, valueOf(program, "a.reopened")), "a.k");
    EXPECT_EQ(show(program, valueOf(program, "a.outside")), "k");
}

TEST(Scopes, WhatReceivesADefinitionIsFoundAmongTheNamesSoFar) {
    EXPECT_EQ(showV("namespace n; { Float n.x = 1; namespace n; } Float v = n.x;"), "n.x");
    EXPECT_THAT(messagesOf("Float n.x = 1; namespace n; Float v = n.x;"), isOnly("1:7: error: unknown name 'n'"));
    EXPECT_THAT(messagesOf("rule r -> void; rule r;"), isOnly("1:6: error: unknown name 'r'"));
    EXPECT_THAT(messagesOf("component c block (0, 0, 0) = block.a; component c;"), IsEmpty());
}

TEST(Scopes, LocalsStayWithTheirOwner) {
    EXPECT_THAT(messagesOf("rule r { Float a = 1; { condition a > 0; } }"), IsEmpty());
    EXPECT_THAT(messagesOf("rule r { Float a = 1; } rule r condition r.a > 0;"), isOnly("is local to the rule 'r'"));
    EXPECT_THAT(hintsOf("rule r { param Float a; rule -> void { condition a > 0; } }"), HasSubstr("'param Float a;'"));
    EXPECT_THAT(messagesOf("component c { node (0, 0, 0) { Float a = 1; } }"), isOnly("a node cannot hold a variable"));
}

TEST(Scopes, OneMistakeGivesOneMessage) {
    EXPECT_THAT(messagesOf("namespace n { Float a = 1; } namespace n { Float b = a; } Float v = n.b;"),
                isOnly("1:40: error: 'n' is defined twice"));
    EXPECT_THAT(messagesOf("namespace n { Float a = 1; } extend rule n { Float b = a; } Float v = n.b;"),
                isOnly("'n' is a namespace, not a rule"));
    EXPECT_THAT(messagesOf("Float a = nope; export Float v = perlin2D(a, abs(a) + 1);"), isOnly("unknown name 'nope'"));
    EXPECT_THAT(messagesOf("Float v = frob(nope) + min(1, true);"),
                ElementsAre(HasSubstr("unknown function 'frob'"), HasSubstr("unknown name 'nope'"),
                            HasSubstr("no overload of 'min' takes (Float, Bool)")));
}

TEST(Statements, BelongToTargetsOfTheRightKind) {
    EXPECT_THAT(messagesOf("biome b { area (0, 0, 0) (1, 1, 1); }"), isOnly("an area belongs to a component"));
    EXPECT_THAT(messagesOf("rule r { component condition true; }"), isOnly("is for a component"));
    EXPECT_THAT(messagesOf("namespace n { condition true; }"), isOnly("not to the namespace 'n'"));
    EXPECT_THAT(messagesOf("rule r { rule -> void { rule param Float a; rule -> void; } }"),
                isOnly("an expansion belongs to a rule, not to an expansion"));
    EXPECT_THAT(messagesOf("component c { node (0, 0); }"), isOnly("three Floats or one Float3"));
    EXPECT_THAT(messagesOf("biome param Float p;"), isOnly("needs a default"));
}

TEST(Statements, BiomeParamsAreReadThroughBiome) {
    const std::string param = "biome param Float p ?= 1;";
    EXPECT_EQ(showV(param + "biome b; Float v = biome(p, weighted, 2,);"), "biomeParam_weighted(p, 2)");
    EXPECT_THAT(messagesOf(param + "Float v = biome(p, nearest);"), isOnly("has no biome"));
    EXPECT_THAT(messagesOf(param + "biome b; Float v = biome(p, closest);"), isOnly("'closest' is no way"));
    EXPECT_THAT(messagesOf("Float v = biomeParam_nearest(1);"), isOnly("cannot be called by name"));
}

TEST(Statements, BecomeTables) {
    EXPECT_EQ(irOf(R"(
        component c {
            param Float h ?= randL(#1);
            node (0, 0, h) (=|- z-) n -> r;
            node (0, 0, h) (x+ y-) n { pragma allowRotation; }
            area (0, 0, h) (0, 0, h) (#?) zone;
            block (0, 0, h) = block.a;
        }
        pragma c.allowMirroring;
        rule r { rule -> c::n !2 :5 { pragma priority = 3; param h = 1; param h = 2; } rule -> void; })"),
              "%1: Float C frame = randL(1)\n"
              "%4: Float3 C frame = float3(0, 0, param h)\n"
              "rule r\n"
              "  -> c::[c.n_2, c.n] !3 :5\n"
              "    param h = 2\n"
              "  -> void !999 :100\n"
              "component c allowMirroring\n"
              "  param Float h ?= %1\n"
              "  node c.n_2 at %4 (x+ y-) allowRotation\n"
              "  node c.n at %4 (z- x+) allowRotation !adjacent horizontalEdge verticalEdge -> r\n"
              "  area %4, %4 (#?) zone\n"
              "  block %4, %4 = block.a\n");
}

TEST(Statements, PragmasAreChecked) {
    EXPECT_EQ(programOf("pragma biomeGridSize = 32; { pragma biomeGridSize = 8192; }").biomeGridSize, 8192);
    EXPECT_TRUE(programOf("pragma seedStructures;").seedStructures);
    EXPECT_THAT(messagesOf("pragma biomeGridSize = 48;"), isOnly("error: the pragma 'biomeGridSize' takes a power"));
    EXPECT_THAT(messagesOf("component c { pragma allowMirroring = yes; }"), isOnly("takes true or false"));
    EXPECT_THAT(messagesOf("rule r { pragma depthFirstProbability; }"), isOnly("takes a number"));
    EXPECT_THAT(messagesOf("rule r { rule -> void :-1; }"), isOnly("cannot be negative"));
    EXPECT_THAT(messagesOf("rule r { pragma priority = 1; }"), isOnly("warning: the pragma 'priority' is unknown on"));
}

TEST(Statements, HarmlessOnesOnlyWarn) {
    EXPECT_THAT(messagesOf("{ export Float a = randL(1); }"), isOnly("warning: 'a' cannot be requested"));
    EXPECT_THAT(messagesOf("component c; rule r { rule -> c::door; }"), isOnly("warning: the component 'c' has no"));
}

TEST(OrderOfEffect, WaitingStatementsComeFirstAndThenWhatTheyDefineDepthFirst) {
    EXPECT_THAT(paintOrder(R"(
        component wall {
            block (0, 0, 0) = second;
            block (0, 0, 0) = grandchild;
            block (0, 0, 0) = first;
            block (0, 0, 0) = source;
            block (0, 0, 0) = block.now;
        }
        Block grandchild = first;
        Block first = source;
        Block second = source;
        Block source = block.a;)"),
                ElementsAre("block.now", "source", "first", "grandchild", "second"));
}

TEST(OrderOfEffect, AnExpansionJoinsWhenItsDestinationIsDeclared) {
    EXPECT_THAT(irOf("rule r { rule -> late; rule -> early; rule -> void; } rule early; rule late;"),
                HasSubstr("rule r\n  -> void !999 :100\n  -> early !1 :100\n  -> late !1 :100\n"));
}

TEST(OrderOfEffect, TheLastSettingToTakeEffectCounts) {
    EXPECT_THAT(irOf("biome param Float p ?= 0; biome b { param p = late; param p = 4; } Float late = 3;"),
                HasSubstr("biome b\n  param p = late\n"));
}

TEST(OrderOfEffect, AFunctionHoldsUpItsCallersOnlyByWhatItNames) {
    EXPECT_THAT(paintOrder(R"(
        component c { block (0, 0, 0) = g(); block (0, 0, 0) = f(); block (0, 0, 0) = block.now; }
        Block f() = block.f;
        Block g() = late;
        Block late = block.g;)"),
                ElementsAre("block.f", "block.now", "late"));
}

TEST(Expressions, AreTheSameOnlyAsWritten) {
    const ir::Program program = programOf(
        "Float s = 1; Float a = randL(#1); Float b = randL(1.0); Float c = randL(s); Float d = randL(0 + 1);");
    EXPECT_EQ(valueOf(program, "a"), valueOf(program, "b"));
    EXPECT_NE(valueOf(program, "a"), valueOf(program, "c"));
    EXPECT_NE(valueOf(program, "a"), valueOf(program, "d"));
}

TEST(Expressions, HaveTheDeclaredDimensionality) {
    const auto dimOf = [](const std::string& expression) {
        const ir::Program program = programOf("Float v = " + expression + "; Float x = worldPos()::x();" +
                                              "biome param Float p ?= 1; biome b { param p = x; }");
        return program.exprs[valueOf(program, "v")].dim;
    };
    EXPECT_EQ(dimOf("x * 0"), Dim::Solid);
    EXPECT_EQ(dimOf("sampleAt(x, float3(1))"), Dim::Constant);
    EXPECT_EQ(dimOf("maxPC(x) + 1"), Dim::PerChunk);
    EXPECT_EQ(dimOf("biome(p, nearest)"), Dim::Flat);
}

TEST(Expressions, NeedAFrameOnlyInStructures) {
    const std::string framed = "Float f = randL(1); rule r; biome param Float p ?= 0; biome b { param p = f; }\n";
    EXPECT_THAT(messagesOf(framed + "rule r condition biome(p, nearest) > f;"), IsEmpty());
    EXPECT_THAT(messagesOf(framed + "export Float v = biome(p, nearest);"), isOnly("2:14: error: the export 'v'"));
    EXPECT_THAT(messagesOf(framed + "biome b condition f = 0 +- 1;"), isOnly("a biome's condition depends"));
    EXPECT_THAT(messagesOf(framed + "export Block v = spawn2D(r, 1, 1, f, true);"), isOnly("'spawnZ' of spawn2D"));
}

TEST(Cycles, EachIsShownOnce) {
    EXPECT_THAT(messagesOf("Float user = a; Float a = b; Float b = a;\nFloat c = c;"),
                ElementsAre("1:23: error: these definitions form a cycle: a -> b -> a", HasSubstr("cycle: c -> c")));
    EXPECT_THAT(messagesOf("component c { node (worldPos(n)) n; }"), isOnly("cycle: c.n -> c.n"));
}

TEST(Cycles, ThroughBiomes) {
    const std::string param = "biome param Float p ?= 1; biome param Float q ?= 1;\nFloat v = biome(p, nearest);\n";
    EXPECT_THAT(messagesOf(param + "biome b { param q = v; }"), IsEmpty());
    EXPECT_THAT(messagesOf(param + "biome b { param p = v; }"), isOnly("2:7: error: a cycle through a biome"));
    EXPECT_THAT(messagesOf(param + "biome b { condition v = 0 +- 1; }"), isOnly("2:7: error: a cycle through a biome"));
    EXPECT_THAT(messagesOf(param + "biome b { param p = biome(p, nearest); }"), isOnly("3:11: error: a cycle"));
}

TEST(Cycles, ThroughStructures) {
    const std::string world = R"(
        Block world = spawn2D(rand2D(1) < 0.5 ? plain : start, 1, 1, 0, true);
        rule plain;
        rule start { rule -> start; rule -> part::n; }
        rule reader { condition bool(world); }
        component other { node (0, 0, world ? 1 : 2) mark; }
        component part { node (0, 0, 0) n -> start; )";
    EXPECT_THAT(messagesOf(world + "condition reader != start; } Block second = spawn2D(reader, 1, 1, 0, true);"),
                IsEmpty());
    for (const char* use : {"block (0, 0, 0) = world;", "node (0, 0, 0) -> reader;", "param paint = world;",
                            "condition distanceTo(other.mark) > 1;", "param mark = other.mark;"})
        EXPECT_THAT(messagesOf(world + use + "}"), isOnly("2:23: error: a structure reads its own spawn2D")) << use;
}

TEST(Cycles, ThroughANodeInAParam) {
    const std::string part = "component c { param ComponentNode m; node (worldPos(m)) n; node (0, 0, 0) o; ";
    EXPECT_THAT(messagesOf(part + "param m = m; } rule r { param m = c.o; }"), IsEmpty());
    EXPECT_THAT(messagesOf(part + "param m = n; }"), isOnly("a node's position depends on itself"));
}

TEST(Tables, ThatMultiplyAreHeldToTheLimits) {
    const auto scopes = [](std::size_t length) {
        return "namespace a { namespace " + repeated("b", length - 2) + " { Float member = 1; } }";
    };
    EXPECT_THAT(messagesOf(scopes(4096)), IsEmpty());
    EXPECT_THAT(messagesOf(scopes(4097)), isOnly("more than 4096 characters in the path of a scope"));

    std::string biomes;
    for (int i = 0; i < 4100; ++i)
        biomes += fmt::format("biome b{0}; biome param Float p{0} ?= 0;", i);
    EXPECT_THAT(messagesOf(biomes), isOnly("more than 16777216 pairs of a biome and a biome param"));
    EXPECT_THAT(messagesOf("component c {" + repeated("node (0, 0, 0) n;", 4096) + "} rule r {" +
                           repeated("rule -> c::n;", 4100) + "}"),
                isOnly("more than 16777216 pairs of an expansion and a node"));
}

TEST(KnownValues, AreHeldToTheLimits) {
    const auto spawn = [](const std::string& radius) {
        return "rule r; Block v = spawn2D(r, " + radius + ", 1, 0, true);";
    };
    EXPECT_THAT(messagesOf("Float s = 3 - 2.5; Float v = perlin2D(s, 1);"),
                isOnly("1:30: error: the argument 'scale'"));
    EXPECT_THAT(messagesOf("Float v = perlin2D(randC(1), 1) + osimplex2D(0.5, 1);"), IsEmpty());
    EXPECT_THAT(messagesOf(spawn("64.9")), IsEmpty());
    EXPECT_THAT(messagesOf(spawn("5 * 13")), isOnly("the limit of 64"));
    EXPECT_THAT(messagesOf("Float v = fbm2D(1, 1, 2.5);"), isOnly("whole number from 1 to 16"));
    EXPECT_THAT(messagesOf("Float v = fbm2D(1, 1, randC(1));"), isOnly("whole number from 1 to 16"));
    EXPECT_THAT(messagesOf("component c { block (1, 1, 1) (1024, 1024, 256) = block.a; }"), IsEmpty());
    EXPECT_THAT(messagesOf("component c { block (1, 1, 1) (1024, 1024, 257) = block.a; }"), isOnly("2^28"));
}

TEST(KnownValues, FollowALongChainOfVariables) {
    std::string source = "Float v = perlin2D(a0 - 10000, 1); Float a10000 = 0;";
    for (int i = 0; i < 10'000; ++i)
        source += fmt::format("Float a{} = a{} + 1;", i, i + 1);
    EXPECT_THAT(messagesOf(source), isOnly("'scale' of perlin2D is 0"));
}

} // namespace
} // namespace woglac::test
