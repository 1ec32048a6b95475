#include "tests/editor/editor.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using namespace testing;
using Strings = std::vector<std::string>;

constexpr const char* kMain = "main.woglac";
constexpr std::string_view kVillage = R"(
rule Start { param size = 3; rule -> hut::door; }
component hut {
	param Float size;
	node (0, 0, 0) (x+) door;
	node (size, 0, 0) (x-) door;
	block (worldPos(door_2)) = block.stone;
	area (0, 0, 0) (size, 1, 1) pad;
}
component barn { node (0, 0, 0) door; }
Block huts = spawn2D(Start, 1, #1, 0, rand2D(#2) < 0.01);
export Float near = area(huts, pad, distance, 8);
)";

/// With the mark just after the first `lead`.
std::string markedAt(std::string text, const std::string& lead) {
    return text.insert(text.find(lead) + lead.size(), "^");
}

class Features : public Test {
protected:
    Json ask(const std::string& what, const std::string& text, const Json& more = Json::object()) {
        editor.type(kMain, text);
        return editor.ask(what, more);
    }

    std::string hover(const std::string& text) {
        const Json found = ask("hover", text);
        return found.is_null() ? "" : found.at("contents").at("value");
    }

    Strings offered(const std::string& text) {
        Strings labels;
        for (const Json& item : ask("completion", text))
            labels.push_back(item.at("label"));
        return labels;
    }

    /// Each as the file's name and the line, from 0.
    Strings placesOf(const std::string& what, const std::string& text, const Json& more = Json::object()) {
        Strings places;
        for (const Json& location : ask(what, text, more))
            places.push_back(fmt::format("{}:{}", location.at("uri").get<std::string>().substr(editor.uriOf("").size()),
                                         location["range"]["start"]["line"].get<int>()));
        return places;
    }

    /// The new text, or why not.
    std::string renamed(const std::string& text, const std::string& name) {
        const Json edit = ask("rename", text, {{"newName", name}});
        return edit.is_string() ? edit.get<std::string>()
                                : editor.edited(kMain, edit.at("changes").at(editor.uriOf(kMain)));
    }

    TempFolder folder;
    Editor editor{folder.path()};
};

TEST_F(Features, DidYouMeanIsAQuickFix) {
    const Json fixes =
        ask("codeAction", "namespace hills { Float height = 1; }\n/* 🌋 */ export Float v = hills . heigth + flor(1);");
    ASSERT_EQ(fixes.size(), 2);
    Json edits;
    for (const Json& fix : fixes)
        edits.push_back(fix["edit"]["changes"][editor.uriOf(kMain)][0]);
    EXPECT_THAT(editor.edited(kMain, edits), EndsWith("v = hills . height + floor(1);"));
}

TEST_F(Features, HoverGivesTheTypeTheDimensionalityTheRangeAndTheComment) {
    const std::string source = "// Not this.\n\n/// Above the sea,\n/// in <b>blocks</b>.\n"
                               "export Float height = 64 + perlin2D(~8, #1) * 30;\n"
                               "export Float2 pair = float2(abs(height - worldPos()::z()), 2); // Two numbers.\n";
    EXPECT_THAT(hover(markedAt(source, "abs(hei")),
                StartsWith("```woglac\nexport Float height\n```\n\n2D, from 42.7 to "
                           "85.3\n\nAbove the sea,\nin \\<b>blocks\\</b>.\n\n![]"));
    EXPECT_THAT(hover(markedAt(source, "Float2 p")), HasSubstr(", y 2\n\nTwo numbers."));
    EXPECT_THAT(hover(markedAt(source, "Float2 p")), HasSubstr("3D, x from 0 to"));
    EXPECT_THAT(hover(markedAt(source, "per")),
                AllOf(HasSubstr("Float perlin2D(Float scale, Float seed)"), HasSubstr("gradient noise")));
    EXPECT_THAT(hover("Float v = smooth^step(0.5);"),
                AllOf(HasSubstr("smoothstep(Float t)"), HasSubstr("C, 0.5"), HasSubstr("S-curve")));
    EXPECT_THAT(hover("pragma edi^tion = 2;"), HasSubstr("1 or 2"));
    EXPECT_THAT(hover("Float v^ = localPos()::x();"), EndsWith("3D, in a structure's frame"));
    EXPECT_EQ(hover("Float v = 1 ^+ 2;"), "");
}

TEST_F(Features, HoverShowsAFieldAndTheNoiseUnderTheCursor) {
    const auto picture = [&](const std::string& text) {
        const std::string all = hover(text);
        return all.substr(std::min(all.find("![]"), all.size()));
    };
    const std::string noise = picture("Float v^ = perlin2D(~2, #1);");
    EXPECT_THAT(noise,
                AllOf(StartsWith("![](data:image/png;base64,iVBORw0KGgo"), EndsWith("128 and 2048 blocks across")));
    EXPECT_EQ(picture("Float v = rand3D(#5) + perl^in2D(~2, #1);"), noise);
    EXPECT_NE(picture("Float v^ = perlin2D(~2, #2);"), noise);
    EXPECT_THAT(picture("Block v^ = perlin3D(~2, #1) > 0 ? block.stone : block.air;"), HasSubstr("Cut at y = 0"));
    EXPECT_EQ(picture("Float v^ = 3;"), "");
}

TEST_F(Features, ATerminalGetsAPictureOfCharacters) {
    Editor plain(folder.path(), {}, {{"textDocument", {{"hover", {{"contentFormat", {"plaintext"}}}}}}});
    plain.type(kMain, "Float v^ = worldPos2D()::x() < 0 ? 0 : 1;");
    const Json contents = plain.ask("hover").at("contents");
    EXPECT_EQ(contents["kind"], "plaintext");
    EXPECT_THAT(contents["value"].get<std::string>(),
                AllOf(StartsWith("Float v\n\n2D, from 0 to 1\n\n"), HasSubstr("\n                ████████████████ ")));
}

TEST_F(Features, KeepWorkingOnWhatIsHalfWritten) {
    const std::string above = "Float flat = perlin2D(~1, #1);\n";
    EXPECT_THAT(hover(above + "Float v = fl^at + \nFloat w = 1;"), HasSubstr("Float flat\n```\n\n2D"));
    EXPECT_THAT(hover(above + "Float v = \nFloat w = flat; Float u = w^;"), EndsWith("2D"));
    EXPECT_THAT(hover("Float v = (; Float w^ = v;"), EndsWith("Float w\n```"));
    EXPECT_THAT(hover("rule r oops {\n\tFloat inner = 1;\n\tcondition in^ner > 0;\n}"), HasSubstr("Float r.inner"));
    EXPECT_THAT(hover("namespace open {\n\tFloat a = 1;\nFloat b^ = open.a;"), HasSubstr("Float b\n```\n\nC"));
    EXPECT_THAT(hover("import \"missing\";\n" + above + "Float v = flat^;"), EndsWith("2D"));
}

TEST_F(Features, DefinitionsAndReferences) {
    folder.write(
        "lib.woglac",
        "\nnamespace lib { Float twice(Float v) = v * 2; Float2 twice(Float2 v) = v * 2; }\nFloat _x = lib.twice(1);");
    const std::string source =
        "import \"lib.woglac\";\nFloat v = 1;\nexport Float a = lib.twice(v);\n{ Float v = 2; Float _w = v; }";
    EXPECT_THAT(placesOf("definition", markedAt(source, "lib.tw")), ElementsAre("lib.woglac:1"));
    EXPECT_THAT(placesOf("definition", markedAt(source, "import \"l")), ElementsAre("lib.woglac:0"));
    EXPECT_THAT(placesOf("definition", markedAt(source, "_w = ")), ElementsAre("main.woglac:3"));
    EXPECT_THAT(placesOf("references", markedAt(source, "twice(v")), ElementsAre("main.woglac:1", "main.woglac:2"));
    EXPECT_THAT(placesOf("references", markedAt(source, "lib.tw"), {{"context", {{"includeDeclaration", false}}}}),
                ElementsAre("lib.woglac:2", "main.woglac:2"));
    EXPECT_EQ(ask("documentHighlight", markedAt(source, "twice(v")).size(), 2);

    const std::string village(kVillage);
    EXPECT_THAT(placesOf("definition", markedAt(village, "hut::")), ElementsAre("main.woglac:4", "main.woglac:5"));
    EXPECT_THAT(placesOf("definition", markedAt(village, "worldPos(d")), ElementsAre("main.woglac:5"));
    EXPECT_THAT(placesOf("definition", markedAt(village, "{ param s")), ElementsAre("main.woglac:3"));
}

TEST_F(Features, TheOutlineNests) {
    const Json outline = ask("documentSymbol", std::string(kVillage));
    ASSERT_EQ(outline.size(), 5);
    EXPECT_EQ(outline[1]["children"].size(), 3);
    EXPECT_EQ(editor.partOf(kMain, outline[2]["range"]), "component barn { node (0, 0, 0) door; }");
    EXPECT_EQ(editor.partOf(kMain, outline[2]["children"][0]["selectionRange"]), "door");
}

TEST_F(Features, RenameFollowsParamsNodeGroupsAndAreas) {
    const std::string village(kVillage);
    EXPECT_THAT(renamed(markedAt(village, "node (si"), "width"),
                AllOf(HasSubstr("param width = 3"), HasSubstr("param Float width"), Not(HasSubstr("size"))));
    EXPECT_THAT(renamed(markedAt(village, "hut::"), "gate"),
                AllOf(HasSubstr("hut::gate"), HasSubstr("(x-) gate;"), HasSubstr("(gate_2)"),
                      HasSubstr("barn { node (0, 0, 0) door")));
    EXPECT_THAT(renamed(markedAt(village, "huts, p"), "plot"), AllOf(HasSubstr("1) plot;"), HasSubstr("huts, plot")));
    EXPECT_EQ(renamed("namespace a { Float f(Float x) = x; } extend namespace a^ {} Float a.v = a /**/ . f(1);", "b"),
              "namespace b { Float f(Float x) = x; } extend namespace b {} Float b.v = b /**/ . f(1);");
    EXPECT_EQ(renamed("Float x = 1; Float f(Float x) = x^ * x; Float v = f(x);", "t"),
              "Float x = 1; Float f(Float t) = t * t; Float v = f(x);");
    EXPECT_EQ(renamed("biome param Float p^ ?= 1; biome b { param p = 2; } Float v = biome(p, nearest);", "lift"),
              "biome param Float lift ?= 1; biome b { param lift = 2; } Float v = biome(lift, nearest);");
}

TEST_F(Features, RenameReachesEveryProgramThatSharesTheFile) {
    folder.write("lib.woglac", "\xef\xbb\xbf"
                               "Float sea = 60;");
    folder.write("other.woglac", "import \"lib.woglac\"; namespace n { Float level = 1; Float v = sea; }");
    const std::string source = "import \"lib.woglac\"; export Float v = sea^;";
    const Json changes = ask("rename", source, {{"newName", "tide"}}).at("changes");
    EXPECT_THAT(editor.edited("other.woglac", changes.at(editor.uriOf("other.woglac"))), HasSubstr("v = tide;"));
    EXPECT_EQ(changes.at(editor.uriOf("lib.woglac"))[0]["range"]["start"]["character"], 6);
    EXPECT_THAT(renamed(source, "level"), HasSubstr("the world would change"));
}

TEST_F(Features, RenameRefusesToChangeTheWorld) {
    const std::vector<std::array<std::string, 3>> cases{
        {"Float a = 1; namespace n { Float b^ = 2; Float c = a + b; }", "a", "the world would change"},
        {"Float f^(Float v) = v; Float a = f(abs(-1));", "abs", "the world would change"},
        {"component c { node (0, 0, 0) a^; node (1, 0, 0) b; } rule r { rule -> c::b; }", "b",
         "the world would change"},
        {"rule r { param a^ = 1; rule -> s; } rule s { param Float b ?= 2; }", "b", "the world would change"},
        {"export Float a^ = 1;", "b", "the world would change"},
        {"Float a^ = 1; Float b = 2;", "b", "defined twice"},
        {"Float a^ = 1; Float b = ;", "c", "until this error is fixed"},
        {"Float a = abs^(1);", "b", "a part of the language"},
        {"Float a = 1^;", "b", "nothing to rename"},
        {"Float a^ = 1;", "rule", "is no name"},
        {"Float a^ = 1;", "b.c", "is no name"},
        {"Float a^ = 1;", "", "is no name"}};
    for (const auto& [source, name, message] : cases)
        EXPECT_THAT(renamed(source, name), HasSubstr(message)) << source;
}

TEST_F(Features, CompletionKnowsWhatMayFollow) {
    const std::string lead =
        "namespace caves { Float roof = 1; Float bend(Float v) = v; }\nbiome param Float lift ?= 1;\n"
        "Block b = block.oak.log[axis=x];" +
        std::string(kVillage);
    EXPECT_THAT(offered(lead + "Float f(Float mine) = 1 + p^\nFloat later = 1;"),
                AllOf(IsSupersetOf({"mine", "caves", "later", "perlin2D", "smoothstep"}), Not(Contains("roof")),
                      Not(Contains("size")), Not(Contains("lift")), Not(Contains("area_floor"))));
    EXPECT_THAT(offered(lead + "Float v = caves.^"), ElementsAre("roof", "bend"));
    EXPECT_THAT(offered(lead + "extend namespace caves {\n\tFloat v = r^\n"), Contains("roof"));
    EXPECT_THAT(offered(lead + "Float v = near::a^"), AllOf(Contains("abs"), Not(Contains("near"))));
    EXPECT_THAT(offered(lead + "rule r { rule -> hut::^ }"), ElementsAre("door"));
    EXPECT_THAT(offered(lead + "rule r { rule -> ^ }"),
                AllOf(IsSupersetOf({"hut", "Start", "void"}), Not(Contains("near"))));
    EXPECT_THAT(offered(lead + "rule r { param s^ }"), Contains("size"));
    EXPECT_THAT(offered(lead + "biome hills { param ^ }"), Contains("lift"));
    EXPECT_THAT(offered(lead + "Float v = biome(lift, ^"), ElementsAre("nearest", "nearestSet", "weighted"));
    EXPECT_THAT(offered(lead + "Float v = area(huts, ^"), ElementsAre("pad"));
    EXPECT_THAT(offered(lead + "Block v = block.oa^"),
                ElementsAre("block.air", "block.undefined", "block.oak.log", "block.stone"));
    EXPECT_THAT(offered(lead + "rule r { pragma ^ }"), ElementsAre("depthFirstProbability"));
    EXPECT_THAT(offered(lead + "pragma hut.^"), Contains("allowMirroring"));
    EXPECT_THAT(offered(lead + "component c { ^ }"), IsSupersetOf({"node", "Float"}));
    EXPECT_THAT(offered(lead + "// Float v = ^"), IsEmpty());
    EXPECT_THAT(offered(lead + "Float v = 1.^"), IsEmpty());
}

TEST_F(Features, CompletionFindsFiles) {
    for (const char* name : {"parts/trees.woglac", "parts/hut.vox", "map.png"})
        folder.write(name, "");
    EXPECT_THAT(offered("import \"^"), ElementsAre("parts"));
    EXPECT_THAT(offered("component c { component include \"parts/^\" {} }"), ElementsAre("hut.vox"));
    EXPECT_THAT(offered("Float importance = image(\"m^"), UnorderedElementsAre("parts", "map.png"));
    const Json items = ask("completion", "import \"parts/tr^\";");
    EXPECT_EQ(editor.edited(kMain, Json::array({items.at(0).at("textEdit")})), "import \"parts/trees.woglac\";");
}

TEST_F(Features, SignatureHelpPointsAtTheArgument) {
    const auto parameter = [&](const std::string& text) -> std::string {
        const Json help = ask("signatureHelp", text);
        if (help.is_null())
            return "";
        return help["signatures"][help["activeSignature"].get<int>()]["parameters"][help["activeParameter"].get<int>()]
                   ["label"];
    };
    EXPECT_EQ(parameter("Float v = perlin2D(max(1, 2), (3 + ^"), "Float seed");
    EXPECT_EQ(parameter("Float f(Float a, Bool b) = a; Float v = 1::f(^"), "Bool b");
    EXPECT_EQ(parameter("Float v = smoothstep(0.5^);"), "Float t");
    EXPECT_EQ(parameter("Float v = biome(p, weighted, ^"), "Float exponent");
    EXPECT_EQ(parameter("Float v = abs(1) ^"), "");
}

TEST_F(Features, InlayHintsAndColours) {
    const std::string source = "/* é\r\n🌋 */ Float a = 1; Float b = abs(a) * worldPos()::z(); Float c = nothing;";
    const Json hints = ask("inlayHint", source);
    EXPECT_EQ(hints, Json::parse(R"([{"position": {"line": 1, "character": 13}, "label": ": C", "kind": 1},
                                     {"position": {"line": 1, "character": 26}, "label": ": 3D", "kind": 1}])"));

    const Json legend = editor.capabilitiesOfServer["semanticTokensProvider"]["legend"];
    const std::vector<int> data = editor.ask("semanticTokens/full").at("data");
    Strings colours;
    for (int line = 0, column = 0, i = 0; i < std::ssize(data); i += 5) {
        line += data[i];
        column = data[i + 1] + (data[i] == 0 ? column : 0);
        std::string& colour = colours.emplace_back(
            editor.partOf(kMain, {{"start", {{"line", line}, {"character", column}}},
                                  {"end", {{"line", line}, {"character", column + data[i + 2]}}}}));
        colour += ' ' + legend["tokenTypes"][data[i + 3]].get<std::string>();
        for (std::size_t bit = 0; bit < legend["tokenModifiers"].size(); ++bit)
            colour += (data[i + 4] >> bit & 1) != 0 ? ' ' + legend["tokenModifiers"][bit].get<std::string>() : "";
    }
    EXPECT_THAT(colours, IsSupersetOf({"/* é comment", "🌋 */ comment", "Float type", "1 number", "a variable readonly",
                                       "b variable declaration solid", "abs function defaultLibrary"}));
}

TEST_F(Features, FormattingLeavesSyntaxErrorsAlone) {
    const Json edits = ask("formatting", "Float  v=1;// 🌋\nrule r{\nrule->void;}");
    EXPECT_EQ(editor.edited(kMain, edits), "Float v = 1; // 🌋\nrule r {\n\trule -> void;\n}\n");
    EXPECT_EQ(ask("formatting", "Float  v=;"), Json::array());
}

} // namespace
} // namespace woglac::test
