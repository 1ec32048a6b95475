#include "compiler/driver/compilation.h"
#include "compiler/support/lookalikes.h"
#include "tests/compiler/front_end_support.h"

namespace woglac::test {
namespace {

using testing::HasSubstr;

TEST(Lookalikes, AreNamedWithWhatToType) {
    for (const auto& [source, hint] : std::vector<std::pair<std::string, std::string>>{
             {"Float a\u00a0= 1;", "U+00A0 is a no-break space; type an ordinary space instead"},
             {"Float a = 1;\n\u200bFloat b = a;", "U+200B is a zero-width space, which cannot be seen; delete it"},
             {"Float a = 1;\ufeff", "U+FEFF is a byte order mark, which cannot be seen; delete it"},
             {"Float a = 3 \u2013 2;", "U+2013 is an en dash; type '-' instead"},
             {"Float a = \u22122;", "U+2212 is a minus sign; type '-' instead"},
             {"Float a = 3 \u00d7 2;", "U+00D7 is a multiplication sign; type '*' instead"},
             {"Float a = 3 \u00f7 2;", "U+00F7 is a division sign; type '/' instead"},
             {"Bool a = 3 \u2264 2;", "U+2264 is a less-or-equal sign; type '<=' instead"},
             {"Float a = 1\uff1b", "U+FF1B is a full-width character; type ';' instead"},
             {"Bool a = 3 !\uff1d 2;", "U+FF1D is a full-width character; type '=' instead"},
             {"import \u201cw\u201d;", "U+201C is a curly quote; type '\"' instead"},
             {"import \"w\u201d;", "U+201D is a curly quote; type '\"' instead"},
             {"import \u2018w\u2019;", "U+2018 is a curly quote; type '\"' instead"},
             {"import \u00abw\u00bb;", "U+00AB is an angle quote; type '\"' instead"},
             {"import 'w';", "U+0027 is a single quote; type '\"' instead"},
             {"Block a = block.\u00e9;", "only comments and file names may hold more than ASCII"}}) {
        EXPECT_THAT(messagesOf(source), isOnly("error")) << source;
        EXPECT_EQ(hintsOf(source), hint + '\n');
    }
}

TEST(Lookalikes, IncludeAllWhiteSpaceAndAllThatIsIgnorable) {
    using Runs = std::vector<std::pair<char32_t, char32_t>>;
    const auto expectPlain = [](const Runs& runs, const std::string& plain) {
        for (const auto& [first, last] : runs)
            for (char32_t code = first; code <= last; ++code)
                EXPECT_EQ(lookalikeOf(code).value().plain, plain) << u32{code};
    };
    expectPlain(
        {{0xa0, 0xa0}, {0x1680, 0x1680}, {0x2000, 0x200a}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}}, " ");
    expectPlain({{0x85, 0x85}, {0x2028, 0x2029}}, "\n");
    expectPlain(
        {{0xad, 0xad}, {0x200b, 0x200f}, {0x202a, 0x202e}, {0x2060, 0x206f}, {0xfe00, 0xfe0f}, {0xe0000, 0xe0fff}}, "");
}

TEST(Lookalikes, AreFineInCommentsAndInTheNamesOfFilesThatExist) {
    EXPECT_THAT(messagesOf(analyseText("// \u201ca\u00a0b\u201d\nimport \"a\u2013b\";", {}, {{"a\u2013b", ""}})),
                testing::IsEmpty());
}

TEST(Lookalikes, ExplainAFileThatIsNotFound) {
    EXPECT_THAT(hintsOf(R"(import "worlds\main.woglac";)"),
                HasSubstr("a backslash does not separate folders; type '/'"));
    EXPECT_THAT(hintsOf("import \"main\u00a0file\";"), HasSubstr("U+00A0 is a no-break space"));
    EXPECT_THAT(hintsOf("import \"Ann\u2019s\";"), HasSubstr("U+2019 is a curly quote; type \"'\" instead"));
}

TEST(Lookalikes, ExplainABadInputOrMapping) {
    const Compilation world({{.blockMappings = {"block.a=5\uff0cblock.b=6"}},
                             {.sourceTexts = {{"w", "input Float a = 1;"}}, .settings = {{"a", "\u22123"}}}});
    EXPECT_THAT(world.diagnostics().toString(), testing::AllOf(HasSubstr("type '-'"), HasSubstr("type ','")));
}

} // namespace
} // namespace woglac::test
