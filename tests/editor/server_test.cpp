// The protocol, the workspace, and sources in any state.

#include "tests/editor/editor.h"
#include "tests/support/cases.h"

#include <gmock/gmock.h>

#include <random>

namespace woglac::test {
namespace {

using namespace testing;
using Strings = std::vector<std::string>;

class Server : public Test {
protected:
    /// Each as the text that it marks, and its message.
    Strings messagesOn(const std::string& name) {
        Strings messages;
        for (const Json& each : editor.diagnostics(name))
            messages.push_back(editor.partOf(name, each["range"]) + ": " + each["message"].get<std::string>());
        return messages;
    }

    TempFolder folder;
    Editor editor{folder.path()};
};

TEST_F(Server, ReportsErrorsAndTheWarningsOfCheckWhereTheyAre) {
    editor.type("kůň 1.woglac", "\xef\xbb\xbf/* é 🌋 */ export Float v = heigth;\r\n/* 山 */ Float height = 1;");
    EXPECT_THAT(messagesOn("kůň 1.woglac"), ElementsAre("heigth: unknown name 'heigth'\nhint: did you mean 'height'?"));
    editor.type("kůň 1.woglac", "/* 🌋🌋 */ Float idle = 1;");
    EXPECT_THAT(messagesOn("kůň 1.woglac"), ElementsAre(StartsWith("idle: the variable 'idle' is never used")));
    EXPECT_EQ(editor.diagnostics("kůň 1.woglac")[0]["severity"], 2);
    editor.notify("textDocument/didClose", {{"textDocument", {{"uri", editor.uriOf("kůň 1.woglac")}}}});
    EXPECT_THAT(messagesOn("kůň 1.woglac"), IsEmpty());
}

TEST_F(Server, AppliesChangesByUnitsOfUtf16) {
    editor.type("a.woglac", "/* 🌋 */ export Float v = no;");
    const auto change = [](int first, int last, const char* text) {
        return Json{
            {"range", {{"start", {{"line", 0}, {"character", first}}}, {"end", {{"line", 0}, {"character", last}}}}},
            {"text", text}};
    };
    editor.notify("textDocument/didChange", {{"textDocument", {{"uri", editor.uriOf("a.woglac")}, {"version", 9}}},
                                             {"contentChanges", {change(3, 3, "é"), change(27, 29, "1")}}});
    EXPECT_THAT(messagesOn("a.woglac"), IsEmpty());
}

TEST_F(Server, ChecksAnImportedFileWithinItsProgram) {
    folder.write("world.woglac", "Float sea = 60; import \"parts/land.woglac\"; export Float v = land;");
    folder.write("parts/land.woglac", "");
    editor.type("parts/land.woglac", "Float land = sea + 1;");
    EXPECT_THAT(messagesOn("parts/land.woglac"), IsEmpty());
    EXPECT_EQ(
        editor.request("woglac/sources", {{"textDocument", {{"uri", editor.uriOf("parts/land.woglac")}}}})["result"],
        Json::array({folder.path() / "world.woglac"}));

    editor.type("parts/land.woglac", "Float ground = sea + 1;");
    EXPECT_THAT(messagesOn("world.woglac"), ElementsAre(StartsWith("land: unknown name")));
    folder.write("world.woglac", "import \"parts/land.woglac\"; export Float v = ground;");
    EXPECT_THAT(messagesOn("parts/land.woglac"), ElementsAre(StartsWith("sea: unknown name")));
    EXPECT_THAT(messagesOn("world.woglac"), IsEmpty());
}

TEST_F(Server, FollowsImportsOfBuffersThatWereNeverSavedEvenInACircle) {
    editor.type("a.woglac", "import \"b.woglac\"; export Float a = b;");
    EXPECT_THAT(messagesOn("a.woglac"), ElementsAre(HasSubstr("cannot find the file")));
    editor.type("b.woglac", "import \"a.woglac\"; Float b = c;");
    EXPECT_THAT(messagesOn("a.woglac"), IsEmpty());
    EXPECT_THAT(messagesOn("b.woglac"), ElementsAre(StartsWith("c: unknown name")));
}

TEST_F(Server, AnUnpairedBraceStopsTheCheckingOfItsOwnFileOnly) {
    editor.type("a.woglac", "namespace open {\n\tFloat inner = 1;\nFloat outer = 2;");
    editor.type("b.woglac", "import \"a.woglac\"; Bool b = outer + open.inner;");
    EXPECT_THAT(messagesOn("a.woglac"), ElementsAre("{: this '{' is never closed"));
    EXPECT_THAT(messagesOn("b.woglac"), ElementsAre(HasSubstr("must be a Bool")));
}

TEST_F(Server, TakesAProgramOfSeveralFilesFromItsFlags) {
    folder.write("first.woglac", "import \"sea.woglac\";");
    folder.write("library/sea.woglac", "input Float sea = 60;");
    folder.write("second.woglac", "");
    Editor told(folder.path(), {"-f", "first.woglac", "-f", "second.woglac", "-d", "library", "--set", "sea=7"});
    told.type("second.woglac", "export Float v^ = sea;");
    EXPECT_EQ(told.diagnostics("second.woglac"), Json::array());
    EXPECT_THAT(told.ask("hover").dump(), HasSubstr("C, 7"));
}

TEST_F(Server, AnswersWhatIsWrongWithAnErrorAndGoesOn) {
    EXPECT_EQ(editor.request("textDocument/nonsense", {})["error"]["code"], -32601);
    EXPECT_EQ(editor.request("textDocument/hover", {{"textDocument", 5}})["error"]["code"], -32602);
    EXPECT_TRUE(editor.request("textDocument/documentSymbol", {{"textDocument", {{"uri", editor.uriOf("absent")}}}})
                    .at("result")
                    .is_null());
    for (const auto& [text, code] : {std::pair<std::string, int>("{", -32700),
                                     {"[1]", -32600},
                                     {std::string(100'000, '[') + std::string(100'000, ']'), -32600}}) {
        editor.sendText(text);
        EXPECT_EQ(editor.receive()["error"]["code"], code);
    }
    EXPECT_TRUE(editor.request("shutdown", {}).at("result").is_null());
    editor.notify("exit", {});
    EXPECT_THAT(editor.server.wait(), FieldsAre(0, "", "", _));
}

TEST_F(Server, RefusesWhatIsNotTheProtocol) {
    EXPECT_THAT(runWoglac({"lsp"}, "hello\r\n\r\n"), FieldsAre(1, "", HasSubstr("no Content-Length"), _));
    EXPECT_THAT(runWoglac({"lsp"}, "Content-Length: 999999999\r\n\r\n").err, HasSubstr("limit of 128 MiB"));
    EXPECT_EQ(runWoglac({"lsp"}).status, 1);
}

Strings exampleSources() {
    Strings names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "examples"))
        if (entry.path().extension() == ".woglac")
            names.push_back(entry.path().lexically_relative(sourceFolder() / "examples"));
    std::ranges::sort(names);
    return names;
}

/// Each is edited in its place, within its program.
class Examples : public TestWithParam<std::string> {
protected:
    void expectAnswer(const std::string& what) {
        const Json answer = editor.ask(what, {{"newName", "renamed"}});
        ASSERT_TRUE(!answer.is_string() || what == "rename") << what << ": " << answer;
    }

    static constexpr std::array kRequests{
        "hover",      "completion", "signatureHelp",       "definition", "references", "documentSymbol",
        "codeAction", "inlayHint",  "semanticTokens/full", "formatting", "rename"};
    Editor editor{sourceFolder() / "examples", {"--pictures", "none"}};
};

TEST_P(Examples, SurviveBeingTyped) {
    const std::string whole = editor.textOf(GetParam());
    // All of them take a quarter of an hour.
    const std::size_t stride = std::getenv("WOGLAC_ALL_PREFIXES") != nullptr ? 1 : 7;
    for (std::size_t size = 0; size <= whole.size() && !HasFailure(); size += stride) {
        if ((whole[size] & 0xc0) == 0x80)
            continue;
        SCOPED_TRACE(size);
        editor.type(GetParam(), whole.substr(0, size));
        expectAnswer(kRequests[size % kRequests.size()]);
    }
    editor.type(GetParam(), whole);
    for (const Json& each : editor.diagnostics(GetParam()))
        EXPECT_EQ(each["severity"], 2) << each;
}

TEST_P(Examples, SurviveRandomEdits) {
    const std::string whole = editor.textOf(GetParam());
    const Strings pieces{"{",
                         "}",
                         "(",
                         ")",
                         ";",
                         "\"",
                         "/*",
                         "*/",
                         "\n",
                         "\r",
                         ".",
                         "::",
                         ",",
                         "=",
                         "->",
                         " ",
                         "🌋",
                         "é",
                         "block.",
                         "rule ",
                         "Float ",
                         "import ",
                         "component include \"a\" {",
                         "param ",
                         "node (0) "};
    std::mt19937 random(whole.size());
    const auto placeIn = [&](const std::string& text) {
        std::size_t offset = random() % (text.size() + 1);
        while ((text[offset] & 0xc0) == 0x80)
            --offset;
        return offset;
    };
    for (int round = 0; round < 40 && !HasFailure(); ++round) {
        std::string text = whole;
        for (int edits = 1 + round % 4; edits > 0; --edits) {
            const std::size_t first = placeIn(text);
            text.replace(first, placeIn(text.substr(first, random() % 3 == 0 ? 0 : text.find('\n', first) - first)),
                         pieces[random() % pieces.size()]);
        }
        SCOPED_TRACE(text);
        editor.type(GetParam(), text.insert(placeIn(text), "^"));
        for (const char* what : kRequests)
            expectAnswer(what);
    }
}

INSTANTIATE_TEST_SUITE_P(Lsp, Examples, ValuesIn(exampleSources()),
                         [](const auto& each) { return std::filesystem::path(each.param).stem().string(); });

} // namespace
} // namespace woglac::test
