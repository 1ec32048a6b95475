#include "compiler/support/text.h"

#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;

TEST(Text, EndsWhereItsUtf8IsIllFormed) {
    EXPECT_EQ(validUtf8Bytes("aé山\U0010ffff"), 10);
    // Cut short, a lone tail, overlong, half a surrogate pair, and past the last code point.
    for (const char* bad : {"\xe5\xb1", "\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
        EXPECT_EQ(validUtf8Bytes(std::string("é") + bad + "z"), 2);
        EXPECT_TRUE(codePointsOf(std::string("é") + bad + "z") == U"é");
    }
}

TEST(Text, IsCutBetweenCodePoints) {
    EXPECT_EQ(firstCodePoints("é山a", 2), "é山");
    EXPECT_EQ(firstCodePoints("é山a", 0), "");
    EXPECT_EQ(shortened("é山a", 6), "é山a");
    EXPECT_EQ(shortened("é山a", 4), "é...");
}

TEST(Text, SplitsIntoItemsAndLines) {
    EXPECT_THAT(splitAtCommas(" a b ,, c,"), ElementsAre("a b", "", "c", ""));
    EXPECT_THAT(splitAtCommas(""), ElementsAre(""));
    EXPECT_THAT(splitLines("a\r\n b\n"), ElementsAre("a", " b", ""));
}

} // namespace
} // namespace woglac::test
