#include "tests/compiler/front_end_support.h"

#include <iterator>
#include <random>
#include <sstream>

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string parsed(const std::string& type, const std::string& expression) {
    return showV("Float a = 1; Float b = 2; Bool p = true; Bool q = false; " + type + " v = " + expression + ";");
}

TEST(Syntax, OperatorsAreCallsByPrecedence) {
    EXPECT_EQ(parsed("Float", "a - b - 3 * a / b"), "sub(sub(a, b), div(mult(3, a), b))");
    EXPECT_EQ(parsed("Bool", "p || !q && a + 1 <= b"), "logOr(p, logAnd(logNot(q), compLeq(add(a, 1), b)))");
    EXPECT_EQ(parsed("Float", "-+-a::min(b,)::abs()"), "inverse(inverse(abs(min(a, b))))");
}

TEST(Syntax, SelectGroupsToTheRightAndTakesBlocks) {
    EXPECT_EQ(parsed("Float", "p ? q ? 1 : 2 : q ? 3 : 4"), "select(p, select(q, 1, 2), select(q, 3, 4))");
    EXPECT_EQ(parsed("Block", "block.a ? : block.b_2.c"), "select(bool(block.a), block.a, block.b_2.c)");
}

TEST(Syntax, AMinusThatTouchesANumberIsPartOfItUnlessAnOperandPrecedes) {
    EXPECT_EQ(parsed("Float", "-3::abs()"), "abs(-3)");
    EXPECT_EQ(parsed("Float", "- 3::abs()"), "inverse(abs(3))");
    EXPECT_EQ(parsed("Float", "a -3::abs()"), "sub(a, abs(3))");
    EXPECT_EQ(parsed("Float", "a +-1"), "add(a, -1)");
    EXPECT_EQ(parsed("Float", "#-7 * ~.5"), "mult(-7, 0.5)");
}

TEST(Syntax, ANumberIsTheNearestFloat) {
    EXPECT_EQ(fold("16777217"), 16777216.0f);
    EXPECT_EQ(fold("16777217.0000000001"), 16777218.0f);
    EXPECT_EQ(fold("15E-4"), 15e-4f);
    EXPECT_EQ(fold("1e-45"), 1e-45f);
    EXPECT_EQ(fold("1e-60"), 0.0f);
    EXPECT_THAT(messagesOf("Float v = 3.5e38;"), isOnly("1:11: error: this number is beyond the range"));
}

TEST(Syntax, TextAsPeopleSaveIt) {
    EXPECT_EQ(showV("\xef\xbb\xbf// kůň /*\r\nFloat v = /* 山 /* / * */ + 7 */ 1\r\n+ 2;; // the end"), "add(1, 2)");
    EXPECT_THAT(messagesOf("\xef\xbb\xbf/* žž */ Float v = w;"), isOnly("1:20: error: unknown name 'w'"));
}

TEST(Syntax, NewWordsStayNames) {
    EXPECT_EQ(showV("Float import = 1; input Float input = 2; Float v = import + input;"), "add(import, input)");
}

TEST(Syntax, ErrorsNameTheTokenAtFault) {
    EXPECT_THAT(messagesOf("Float a = 1 * ;"), isOnly("1:15: error: expected an expression, found ';'"));
    EXPECT_THAT(messagesOf("Float a = min(1, ;"), isOnly("1:18: error: expected an argument or ')', found ';'"));
    EXPECT_THAT(messagesOf("Float a = 1"), isOnly("1:12: error: expected ';', but the file ends"));
    EXPECT_THAT(messagesOf("Float a = 1 $ 2;"), isOnly("1:13: error: stray character '$'"));
    EXPECT_THAT(messagesOf("Float a\u00a0= 1;"), isOnly("1:8: error: stray character U+00A0"));
    EXPECT_THAT(messagesOf("\n /* /* */"), isOnly("2:2: error: this comment is never closed"));
    EXPECT_THAT(messagesOf("import \"a;"), isOnly("1:8: error: this string is never closed"));
    EXPECT_THAT(messagesOf("rule r {\n{ }"), isOnly("1:8: error: this '{' is never closed"));
    EXPECT_THAT(messagesOf("rule r { } }"), isOnly("1:12: error: this '}' closes nothing"));
    EXPECT_THAT(messagesOf("\n// caf\xe9\n"), isOnly("2:7: error: byte 0xe9 is not valid UTF-8"));
    EXPECT_THAT(messagesOf("// \xe5\xb1"), isOnly("1:4: error: byte 0xe5"));
    EXPECT_THAT(messagesOf("component c { node (0, 0, 0) (x+ x-); }"), isOnly("must be perpendicular"));
}

TEST(Syntax, CommonSlipsGetAHint) {
    EXPECT_THAT(hintsOf("Float area = 1;"), HasSubstr("'area' is a reserved word"));
    EXPECT_THAT(hintsOf("Bool b = 1 < 2 < 3;"), HasSubstr("comparisons do not chain"));
    EXPECT_THAT(hintsOf("Float a = 1\nFloat b = 2;"), HasSubstr("is a ';' missing at the end of line 1?"));
}

TEST(Syntax, AnErrorCostsOneStatementAndNoFurtherMessage) {
    EXPECT_THAT(messagesOf("Float a = (1;\n"
                           "namespace r r { Float size = lost; }\n"
                           "Float b = a + r.size;\n"
                           "Bool c = 1;\n"
                           "rule s { condition true }\n"),
                ElementsAre("1:13: error: expected ')', found ';'", HasSubstr("2:13: error: expected "),
                            "4:6: error: 'c' must be a Bool, but the expression is a Float",
                            "5:25: error: expected ';', found '}'"));
}

TEST(Syntax, LimitsAreExact) {
    const auto brackets = [](int n) { return "Float v = " + repeated("(", n) + "1" + repeated(")", n) + ";"; };
    const auto scopes = [](int n) { return repeated("namespace n {", n) + repeated("}", n); };
    EXPECT_THAT(messagesOf(brackets(256) + scopes(256)), IsEmpty());
    EXPECT_THAT(messagesOf(brackets(257)), isOnly("more than 256 levels"));
    EXPECT_THAT(messagesOf(scopes(257)), isOnly("more than 256 levels"));
    for (const char* link : {"1 + ", "2 * 3 - ", "true ? 1 : ", "- "}) {
        EXPECT_THAT(messagesOf("Float v = " + repeated(link, 4096) + "1;"), IsEmpty()) << link;
        EXPECT_THAT(messagesOf("Float v = " + repeated(link, 4097) + "1;"), isOnly("more than 4096 operators")) << link;
    }
    EXPECT_THAT(messagesOf("Float v = " + repeated("true ? ", 50'000)), isOnly("more than 4096 operators"));
    EXPECT_THAT(messagesOf("Float v = f(" + repeated("1,", 1 << 19) + ");"), isOnly("1048576 tokens"));
}

TEST(Syntax, ASurrogateIsNotUtf8) {
    EXPECT_THAT(messagesOf("// \xed\x9f\xbf \xee\x80\x80"), IsEmpty());
    EXPECT_THAT(messagesOf("import \"\xed\xa0\x80\";"), isOnly("1:9: error: byte 0xed is not valid UTF-8"));
}

TEST(Diagnostics, ShowTheLineWithACaretAndHints) {
    EXPECT_EQ(analyseText("Float height = 4;\r\n\t/* é */ Float v = heigth;\r\n").diagnostics.toString(),
              "test.woglac:2:20: error: unknown name 'heigth'\n"
              "    \t/* é */ Float v = heigth;\n"
              "    \t                  ^~~~~~\n"
              "    hint: did you mean 'height'?\n");
}

TEST(Diagnostics, ClipLongLinesAndKeepControlCharactersOut) {
    const std::string padding = repeated(" ", 10'000);
    const std::string text = analyseText(padding + "Float v = w; // \x1b[2J" + padding).diagnostics.toString();
    EXPECT_LT(text.size(), 500);
    EXPECT_THAT(text, HasSubstr("Float v = w; //  [2J"));
}

TEST(Diagnostics, AFloodIsCapped) {
    const Analysis analysis = analyseText(repeated("$;\n", 5000));
    EXPECT_EQ(messagesOf(analysis).size(), Diagnostics::kMaxKept);
    EXPECT_THAT(analyseText(repeated("pragma p;", 101)).diagnostics.toString(),
                HasSubstr("only the first 100 warnings"));
}

TEST(Diagnostics, AnyDamageToAProgramGivesAProgramOrAnError) {
    std::istringstream text(
        "biome param Float h ?= 1 ; Float t = biome ( h , weighted , 2 ) ; Float u = rand2D ( 1 ) ; "
        "biome b { condition u = 0 +- 1 ; param h = f ( u ) ; } Float f ( Float u ) = - u ; "
        "component c { param Float u ?= t ; node ( 0 , u , 0 ) ( x+ ) n -> r { pragma adjacent ; } "
        "block ( worldPos ( n ) ) = block.a ; area ( 0 , 0 , 0 ) ( 1 , 1 , t ) ; } "
        "rule r { rule -> c :: n { param u = 2 ; } } extend rule r { rule -> void ; } "
        "export Block w = spawn2D ( r , 1 , 1 , t , u < 1 ) ?: block.b ;");
    const Strings words{std::istream_iterator<std::string>(text), {}};
    std::mt19937 random(7);
    for (int round = 0; round < 1500; ++round) {
        Strings damaged = words;
        for (int edits = round % 3; edits > 0; --edits)
            damaged[random() % words.size()] = random() % 4 == 0 ? "" : words[random() % words.size()];
        std::string source;
        for (const std::string& word : damaged)
            source += word + ' ';
        const Analysis analysis = analyseText(source, {.lint = true});
        ASSERT_NE(analysis.program.has_value(), analysis.diagnostics.toString().find(": error: ") != std::string::npos)
            << source;
        ASSERT_TRUE(analysis.program || damaged != words);
    }
}

} // namespace
} // namespace woglac::test
