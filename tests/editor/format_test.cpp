#include "compiler/syntax/format.h"

#include "compiler/driver/front_end.h"
#include "compiler/ir/print_program.h"
#include "compiler/syntax/parser.h"
#include "stdlib/library.h"
#include "tests/differential/random_program.h"
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <random>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

std::optional<std::string> formatted(std::string_view text) {
    Diagnostics diagnostics;
    return syntax::format(text, 0, diagnostics);
}

TEST(Format, HasOneStyle) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"export  Float v=- a . b+# -1*~ 2 :: min ( 3 , ) ? : ! c?1:2 ;",
         "export Float v = -a.b + #-1 * ~2::min(3,) ?: !c ? 1 : 2;\n"},
        {"Float f (Float a,Float b)=(a -1)*biome (p,nearest);",
         "Float f(Float a, Float b) = (a - 1) * biome(p, nearest);\n"},
        {"Float a=-3::abs();Float b=-  3::abs();", "Float a = -3::abs();\nFloat b = - 3::abs();\n"},
        {"Block b=block.s [ facing = x+ ,half=top ];", "Block b = block.s[facing=x+, half=top];\n"},
        {"biome b{condition h=-1..2+ - 3;}", "biome b { condition h = -1 .. 2 +- 3; }\n"},
        {"rule r\n{\n\nrule->c :: n ! -1 : 5\n;rule->void{ }\n\n\n\n  pragma p=~ 3;\n\n}",
         "rule r {\n\trule -> c::n !-1 :5;\n\trule -> void {}\n\n\tpragma p = ~3;\n}\n"},
        {"component c{node(0,0,0)( = | - x + z - )n->r;\narea(a)(b)( # ! ? );block(a)=b;}",
         "component c {\n\tnode (0, 0, 0) (=|- x+ z-) n -> r;\n\tarea (a) (b) (#!?);\n\tblock (a) = b;\n}\n"},
        {"component include\"a\"{1..3,5->block b;*->node(y -);}",
         "component include \"a\" { 1 .. 3, 5 -> block b; * -> node (y-); }\n"},
        {"Float v =\na +\n   f(\nb,\ng(c,\nd)\n);", "Float v =\n\ta +\n\tf(\n\t\tb,\n\t\tg(c,\n\t\t\td)\n\t);\n"},
        {"\n\n//a  \n{//b\n/*c*/Float v=1/*d*/+//e\n2;   //f\n      //g\n}/*h\n  i */",
         "//a\n{ //b\n\t/*c*/ Float v = 1 /*d*/ + //e\n\t\t2; //f\n\t//g\n} /*h\n  i */\n"},
        {"\xef\xbb\xbf"
         "Float v=1;//é\r\n/*\n*/\r\n",
         "\xef\xbb\xbf"
         "Float v = 1; //é\r\n/*\r\n*/\r\n"},
        {"//a\rFloat v=1;", "//a\nFloat v = 1;\n"},
        {" \n", ""}};
    for (const auto& [before, after] : cases) {
        EXPECT_EQ(formatted(before), after);
        EXPECT_EQ(formatted(after), after);
    }
}

TEST(Format, TheEssenceIgnoresLayoutAndNothingElse) {
    using syntax::essenceOf;
    EXPECT_EQ(essenceOf("Block b=a -1?block.s[b=1, a=2]:c;//x"),
              essenceOf("/**/Block b = a - 1 ? block.s[a=2,b=1] : c;\r\n"));
    EXPECT_NE(essenceOf("Float v = -3::abs();"), essenceOf("Float v = - 3::abs();"));
    EXPECT_NE(essenceOf("Float v = -3::abs();"), essenceOf("Float v = -/**/3::abs();"));
    EXPECT_NE(essenceOf("import \"a b\";"), essenceOf("import \"a  b\";"));
    EXPECT_EQ(essenceOf("Float v = - 3;"), std::string("Float\0v\0=\0-\0 3\0;\0", 17));
}

/// The typed IR, or else the messages without their places.
std::string meaningOf(const fs::path& path, const std::string& text) {
    const Analysis analysis =
        analyse({.lookupDirectories = {path.parent_path(), path.parent_path() / "vox"}, .sourceTexts = {{path, text}}});
    std::string messages;
    for (const Diagnostic& diagnostic : analysis.diagnostics.sorted())
        messages += diagnostic.message + '\n';
    return analysis.program ? toString(*analysis.program, stdlib::library().signatures()) : messages;
}

std::vector<std::string> commentsIn(const std::string& text) {
    Diagnostics diagnostics;
    std::vector<std::string> comments;
    const syntax::File file = syntax::parse(text, 0, diagnostics, syntax::Keep::TokensToo);
    for (const syntax::Token& token : file.tokens)
        if (token.kind == syntax::TokenKind::Comment)
            std::erase_if(comments.emplace_back(token.text),
                          [](char each) { return each == ' ' || each == '\r' || each == '\t'; });
    return comments;
}

/// Puts blanks, line breaks and comments between tokens, and so may part a minus from its number.
std::string scattered(const std::string& text, u32 seed) {
    constexpr std::array kGaps{" ", "\n", "\n\n\n", "\t", " /* a */", " // b\n", "\n// c\n", "\n/* d\n*/ "};
    std::mt19937 random(seed);
    Diagnostics diagnostics;
    std::string result;
    const char* copied = text.data();
    const syntax::File file = syntax::parse(text, 0, diagnostics, syntax::Keep::TokensToo);
    for (const syntax::Token& token : file.tokens) {
        result.append(copied, token.begin()).append(random() % 6 == 0 ? kGaps[random() % kGaps.size()] : "");
        copied = token.begin();
    }
    return result.append(copied, text.data() + text.size());
}

/// Gives whether it was free of syntax errors.
bool expectHarmless(const fs::path& path, const std::string& text) {
    const std::optional<std::string> once = formatted(text);
    if (!once) {
        EXPECT_FALSE(analyse({.sourceTexts = {{path, text}}}).program);
        return false;
    }
    EXPECT_EQ(formatted(*once), once);
    EXPECT_EQ(commentsIn(*once), commentsIn(text));
    EXPECT_EQ(meaningOf(path, *once), meaningOf(path, text));
    return true;
}

TEST(Format, LeavesTheMeaningOfEveryConformanceCase) {
    int count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(sourceFolder() / "tests/conformance/cases")) {
        if (entry.path().extension() != ".woglac")
            continue;
        SCOPED_TRACE(entry.path());
        const std::string text = readFile(entry.path());
        if (!expectHarmless(entry.path(), text))
            continue;
        EXPECT_TRUE(expectHarmless(entry.path(), scattered(text, ++count)));
    }
    EXPECT_GT(count, 150);
}

TEST(Format, LeavesTheMeaningOfRandomPrograms) {
    for (const u32 seed : seedsOfGroup(0, 1)) {
        SCOPED_TRACE(seed);
        const std::string text = randomProgram(seed).source;
        EXPECT_TRUE(expectHarmless("random.woglac", text));
        EXPECT_TRUE(expectHarmless("random.woglac", scattered(text, seed)));
    }
}

TEST(FormatCommand, ChecksOrRewritesAndLeavesErrorsAlone) {
    const TempFolder folder;
    const std::string untidy = folder.write("a.woglac", "Float v=unknown;"),
                      broken = folder.write("b.woglac", "Float  v=;");
    EXPECT_THAT(runWoglac({"fmt", "--check", untidy}), FieldsAre(1, untidy + " is not formatted\n", "", _));
    EXPECT_EQ(readFile(untidy), "Float v=unknown;");

    EXPECT_THAT(
        runWoglac({"fmt", broken, "absent", untidy}),
        FieldsAre(1, "", AllOf(HasSubstr("b.woglac:1:10: error"), HasSubstr("cannot find the file 'absent'")), _));
    EXPECT_EQ(readFile(broken), "Float  v=;");
    EXPECT_EQ(readFile(untidy), "Float v = unknown;\n");
    EXPECT_THAT(runWoglac({"fmt", "--check", untidy}), FieldsAre(0, "", "", _));
    EXPECT_THAT(runWoglac({"fmt", "-"}, "rule r{}"), FieldsAre(0, "rule r {}\n", "", _));
}

} // namespace
} // namespace woglac::test
