#include "tests/support/cases.h"
#include "tests/tools/author_support.h"

#include <png.h>

namespace woglac::test {
namespace {

constexpr u32 kBackground = 0x181b23, kSky = 0xc6def5, kColdest = 0x440154, kHottest = 0xfde725;
constexpr u32 kRed = 0xff0000, kGreen = 0x00ff00, kBlue = 0x0000ff;

struct Png {
    explicit Png(const std::filesystem::path& path) {
        png_image image{.version = PNG_IMAGE_VERSION};
        if (png_image_begin_read_from_file(&image, path.c_str()) == 0)
            throw std::runtime_error(image.message);
        image.format = PNG_FORMAT_RGB;
        bytes.resize(PNG_IMAGE_SIZE(image));
        png_image_finish_read(&image, nullptr, bytes.data(), 0, nullptr);
        size = {image.width, image.height};
    }

    u32 at(u32 x, u32 y) const {
        const u8* pixel = &bytes.at(3 * (y * size.first + x));
        return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
    }

    std::pair<u32, u32> size;
    std::vector<u8> bytes;
};

class Render : public Author {
protected:
    Render() { folder.write("rgb.txt", "r #f00\ng #0f0\nb #00f\n"); }

    Png draw(const std::string& flags) {
        legend = output("render -o out.png " + flags);
        return Png(folder.path() / "out.png");
    }

    std::string legend;
};

const std::string kAxes = "Float x = worldPos()::x(); Float y = worldPos()::y(); Float z = worldPos()::z();\n";
const std::string kQuarters =
    kAxes + "export Block w = z > 70 ? block.air : y >= 0 ? block.b : x < 0 ? block.r : block.g;";

TEST_F(Render, AMapHasXToTheRightAndYUp) {
    write(kQuarters);
    const Png png = draw("--palette rgb.txt --from 19,9 --to -20,-10 --scale 2");
    EXPECT_EQ(png.size, std::pair(80u, 40u));
    EXPECT_EQ(png.at(39, 19), kBlue);
    EXPECT_EQ(png.at(39, 20), kRed);
    EXPECT_EQ(png.at(40, 20), kGreen);
    EXPECT_THAT(legend, HasSubstr("block.b #0000ff // 50.0%\n block.g #00ff00 // 25.0%\n block.r #ff0000 // 25.0%\n"));
}

TEST_F(Render, EachViewAtAStepIsThatOfAWorldSoManyTimesSmaller) {
    const std::string hills =
        "export Block w = z > 9 + x / 4 ? block.air : y >= 0 ? block.b : x < 0 ? block.r : block.g;";
    write(kAxes + hills);
    const Png slice = draw("--view slice --from -20,1,0 --to 19,1,31"),
              iso = draw("--view iso --from -20,-10,0 --to 19,9,31");
    write("Float x = worldPos()::x() / 8; Float y = worldPos()::y() / 8; Float z = worldPos()::z() / 8;" + hills);
    EXPECT_TRUE(draw("--view slice --from -160,8,0 --to 159,8,255 --step 8").bytes == slice.bytes);
    EXPECT_TRUE(draw("--view iso --from -160,-80,0 --to 159,79,255 --step 8").bytes == iso.bytes);
}

TEST_F(Render, ALargeMapPicksItsStepAndStillFindsEachHeight) {
    write(kAxes + "export Block w = z == 71 && x < 0 ? block.r : z < 3 ? block.g : block.air;");
    const Png png = draw("--palette rgb.txt --from -16384,0 --to 16383,4095");
    EXPECT_THAT(legend, HasSubstr("step 32, 1024 x 128 pixels"));
    EXPECT_EQ(png.at(500, 60), kRed);
    EXPECT_EQ(png.at(600, 60), kGreen);
}

TEST_F(Render, ABareViewHasNoStructures) {
    write(kAxes + R"(component c { node (0, 0, 0) n; block (0, 0, 0) (9, 9, 0) = block.r; } rule s { rule -> c::n; }
        export Block w = spawn2D(s, 1, #1, 5, worldPos2D() == 0) ?: z < 3 ? block.g : block.air;)");
    for (const std::string flags :
         {"--palette rgb.txt --from 0,0 --to 7,7", "--palette rgb.txt --from 0,0 --to 7,7 --step 2"}) {
        EXPECT_EQ(draw(flags).at(0, 0), kRed);
        EXPECT_EQ(draw(flags + " --bare").at(0, 0), kGreen);
    }
}

TEST_F(Render, SeedsStandSideBySide) {
    write("export Float v = perlin2D(1, #1);");
    const std::string flags = "--field v --from 0,0 --to 19,9 --scale 1 ";
    const Png both = draw(flags + "--seeds 7,-1");
    EXPECT_THAT(legend, HasSubstr("out.png: seed -1, top view"));
    const Png first = draw(flags + "-s 7"), second = draw(flags + "-s -1");
    ASSERT_EQ(both.size, std::pair(48u, 10u));
    for (u32 x = 0; x < 20; ++x)
        EXPECT_EQ(std::pair(both.at(x, 4), both.at(28 + x, 4)), std::pair(first.at(x, 4), second.at(x, 4)));
    EXPECT_NE(first.bytes, second.bytes);
}

TEST_F(Render, AMapShowsShadowsAndTheDepthOfWater) {
    write(kAxes + "export Block w = z < (x == 8 && y == 8 ? 9 : x > 20 ? 20 - x : 0) ? block.r :"
                  "z < 0 ? block.water : block.air;");
    const Png png = draw("--palette rgb.txt --from 0,0 --to 31,15 --scale 1");
    EXPECT_EQ(png.at(5, 4), kRed);
    EXPECT_LT(png.at(11, 10), kRed);
    EXPECT_LT(png.at(21, 0) & 255, png.at(26, 0) & 255);
}

TEST_F(Render, ASliceTellsCavesFromTheSky) {
    write(kAxes + "export Block w = z > 5 || (z == 2 && y == 1) ? block.air : x == 3 ? block.r : block.g;");
    const Png png = draw("--view slice --palette rgb.txt --from 3,-2,0 --to 3,5,7 --scale 1");
    EXPECT_EQ(png.size, std::pair(8u, 8u));
    EXPECT_EQ(png.at(0, 1), kSky);
    EXPECT_EQ(png.at(0, 2), kRed);
    EXPECT_EQ(png.at(3, 5), kBackground);
}

TEST_F(Render, AnIsometricViewLooksFromHighXAndLowY) {
    write(kQuarters);
    const Png png = draw("--view iso --palette rgb.txt --from -1,-1,70 --to 0,0,70 --scale 8");
    EXPECT_EQ(png.size, std::pair(32u, 24u));
    EXPECT_EQ(png.at(0, 0), kBackground);
    EXPECT_EQ(png.at(16, 4), kBlue);
    EXPECT_EQ(png.at(8, 8), kRed);
    EXPECT_EQ(png.at(16, 12), kGreen);
    EXPECT_EQ(png.at(12, 18), 0x00c700);
    EXPECT_EQ(png.at(20, 18), 0x009900);
}

TEST_F(Render, SkippingEmptyChunksLosesNoBlock) {
    write(kAxes + "export Block w = floorMod(worldPos(), 37) == float3(0) ? block.r : block.air;");
    const Png png = draw("--view iso --palette rgb.txt --from -3,-5,-2 --to 80,78,81 --scale 2");
    for (u32 x : {0, 37, 74})
        for (u32 y : {0, 37, 74})
            for (u32 z : {0, 37, 74})
                EXPECT_NE(png.at(2 * (x + 3 + y + 5) + 2, x + 3 + 78 - y + 2 * (81 - z) + 1), kBackground);
}

TEST_F(Render, TheSurfaceIsFoundAtAnyHeightAndUnderARoof) {
    write(kAxes + "export Block w = z <= -700 || z > 900 ? block.stone : block.air;");
    draw("--view slice");
    EXPECT_THAT(legend, HasSubstr("from -256,0,-764 to 255,0,-684"));
    write("export Block w = worldPos()::z() > 5000 ? block.stone : block.air;");
    draw("--from 0,0 --to 3,3");
    EXPECT_THAT(legend, HasSubstr("no surface was found"));
}

TEST_F(Render, NumbersAreAHeatMapWithItsRange) {
    write("namespace n { Float v = 12 / worldPos2D()::x(); } Float2 p = worldPos2D();");
    const Png png = draw("--field n.v --from 0,0 --to 4,0 --scale 1");
    EXPECT_THAT(legend, HasSubstr("n.v ranges from 3 to 12"));
    EXPECT_THAT(legend, HasSubstr("inf #ffffff // 20.0%"));
    EXPECT_EQ(png.at(1, 0), kHottest);
    EXPECT_EQ(png.at(4, 0), kColdest);

    const Png relief = draw("--field n.v --view slice --from 1,0,0 --to 4,0,9 --scale 1");
    EXPECT_EQ(relief.at(0, 0), kHottest);
    EXPECT_EQ(relief.at(3, 8), kSky);
    EXPECT_EQ(relief.at(3, 9), kColdest);

    EXPECT_EQ(draw("--field p --from 0,5 --to 3,7 --scale 1").size, std::pair(16u, 3u));
    EXPECT_THAT(legend, HasSubstr("p::y() ranges from 5 to 7"));
}

TEST_F(Render, BiomesTruthValuesAndRulesAreDrawnByName) {
    write("Float x = worldPos2D()::x(); Bool isEast = x >= 0; Rule which = isEast ? A : B; rule A; rule B;"
          "biome r { condition x = -2000 +- 900; } biome g { condition x = 2000 +- 900; }");
    const Png png = draw("--field biome --palette rgb.txt --from -1500,0 --to 1500,0");
    EXPECT_EQ(png.at(0, 0), kRed);
    EXPECT_EQ(png.at(3000, 0), kGreen);
    draw("--field isEast --from -1,0 --to 2,0");
    EXPECT_THAT(legend, HasSubstr("true #f0b43c // 75.0%\n false none // 25.0%"));
    draw("--field which --from -1,0 --to 2,0");
    EXPECT_THAT(legend, testing::ContainsRegex("A #...... // 75.0%"));
}

TEST_F(Render, ColoursAreGuessedFromTheWordsOfAName) {
    write("input Block b = block.air; export Block w = b;");
    const auto colourOf = [&](const std::string& name) {
        return draw("--from 0,0 --to 0,0 --set b=block." + name).at(0, 0);
    };
    EXPECT_EQ(colourOf("core.oak_log"), colourOf("oakLog"));
    EXPECT_EQ(colourOf("oaklog"), colourOf("LOGS"));
    EXPECT_NE(colourOf("goldOre"), colourOf("coalOre"));
    EXPECT_NE(colourOf("stairs"), kBackground);
    EXPECT_EQ(colourOf("cave_air"), kBackground);

    for (const auto& [name, like] : {std::pair("oak_slab", "oak_planks"),
                                     {"oak_stairs.east", "oak_stairs.north"},
                                     {"oak_stairs[facing=x+]", "oak_planks"},
                                     {"xyzzy.east", "xyzzy.up"},
                                     {"cobblestone_wall", "cobble"},
                                     {"stairs.stair_goldblock", "gold_block"},
                                     {"dolomite", "limestone"},
                                     {"icicle", "ice"},
                                     {"lily_pad", "waterlily"},
                                     {"default.aspen_tree", "birch_log"}})
        EXPECT_EQ(colourOf(name), colourOf(like)) << name;
    const auto channels = [&](const std::string& name) {
        const auto rgb = static_cast<int>(colourOf(name));
        return std::array{rgb >> 16, rgb >> 8 & 255, rgb & 255};
    };
    for (const auto& [name, strongest] :
         {std::pair("crimson_leaves", 0), {"spruce_slab", 0}, {"bamboo", 1}, {"lily_pad", 1}, {"icicle", 2}})
        EXPECT_EQ(channels(name)[strongest], std::ranges::max(channels(name))) << name;
    for (const char* grey : {"tuff", "calcite", "rail"})
        EXPECT_LT(std::ranges::max(channels(grey)) - std::ranges::min(channels(grey)), 30) << grey;
}

TEST_F(Render, APaletteMayBeWrittenInManyWays) {
    write("export Block w = block.core.x;");
    for (const char* text : {"block.core.x #ff8800", "\xef\xbb\xbf# Mine\r\n\r\n  core.x = #F80  # caf\xe9\r\n",
                             "core.x: rgb(255, 136, 0); // orange", "\"block.core.x\",\"255,136,0\"\n,\n",
                             "core.x\t0xFF8800", "core.x red\ncore.x;ff8800", "core.x rgba(100% 136 0 / 1.0)"}) {
        folder.write("p.txt", text);
        EXPECT_EQ(draw("--palette p.txt --from 0,0 --to 0,0").at(0, 0), 0xff8800) << text;
    }
    folder.write("p.txt", legend.substr(legend.find('\n')));
    EXPECT_EQ(draw("--palette p.txt --from 0,0 --to 0,0").at(0, 0), 0xff8800);
}

TEST_F(Render, APalettesMistakesNameTheirLine) {
    write("export Block w = block.stone;");
    folder.write("p.txt", "a #12345\n\nb 1 0.5 0\nc\nd 256 0 0\nstoen red\n");
    const std::string errors = refusal("render -o out.png --palette p.txt");
    for (const char* message : {"p.txt:1:3: error: \"#12345\" is not a colour", "p.txt:3:3: error",
                                "p.txt:4:1: error: expected a name and a colour", "p.txt:5:3: error",
                                "p.txt:6:1: warning", "did you mean 'stone'?"})
        EXPECT_THAT(errors, HasSubstr(message));
    EXPECT_FALSE(exists(folder.path() / "out.png"));
}

TEST_F(Render, WhatCannotBeDrawnIsRefusedAndNothingIsLost) {
    write("Float height = 1; Float local = randL(#1); component c { Float own = 2; }");
    folder.write("out.png", "old");
    for (const auto& [flags, message] : std::initializer_list<std::pair<std::string, const char*>>{
             {"", "exports no Block"},
             {"--field heigth", "did you mean 'height'?"},
             {"--field local", "uses a frame"},
             {"--field c.own", "is local"},
             {"--field biome", "has no biomes"},
             {"--from 0,0", "go together"},
             {"--from 0,0 --to 1,1,1", "in both"},
             {"--from -2147483648,0 --to 2147483647,0", "1048576 samples along x, above the limit of 4096"},
             {"--from 0,0 --to 4096,0 --step 1", "4097 blocks along x, above the limit of 4096"},
             {"--view iso --from 0,0,0 --to 1000,1000,1000 --step 1", "limit of 2^28"},
             {"--step 3", "not a power of two"},
             {"--seeds 1,,2", "--seeds: \"\" is not"},
             {"--scale 64", "limit of 8192"}})
        EXPECT_THAT(refusal("render -o out.png " + flags), HasSubstr(message));
    EXPECT_THAT(refusal("render --field height -o ./w.woglac"), HasSubstr("one of the inputs"));
    EXPECT_THAT(refusal("render --field height -o no/out.png"), HasSubstr("cannot write 'no/out.png'"));
    EXPECT_EQ(readFile(folder.path() / "out.png"), "old");
}

TEST_F(Render, ThePictureIsReplacedInOneStep) {
    write(kQuarters);
    std::filesystem::create_hard_link(folder.write("out.png", "old"), folder.path() / "open-in-a-viewer");
    draw("--from 0,0 --to 1,1");
    EXPECT_EQ(readFile(folder.path() / "open-in-a-viewer"), "old");
}

TEST_F(Render, TheWorldsEdgeAndTheThreadCountChangeNothing) {
    write("export Block w = rand3D(#1) < 0.1 ? block.stone : block.air;");
    for (const std::string view : {"top", "slice", "iso"}) {
        const std::string flags = "--from 2147483610,-2147483648,2147483620 --to 2147483647,-2147483610,2147483647 "
                                  "--scale 2 --view " +
                                  view;
        EXPECT_EQ(draw(flags + " -t 1").bytes, draw(flags + " -t 3").bytes);
        EXPECT_THAT(legend, HasSubstr("block.stone"));
    }
}

TEST_F(Render, WatchingSurvivesErrorsAndFollowsEveryInput) {
    write("import \"part.woglac\"; export Block w = b;");
    const Process watcher(
        woglacCommand(wordsOf("render -f w.woglac -o out.png --from 0,0,0 --to 15,15,15 --palette rgb.txt --watch")),
        folder.path());
    const auto nextReport = [&] {
        std::string report, line;
        while (report.find("Watching") == std::string::npos && !(line = watcher.readLine()).empty())
            report += line;
        return squeezed(report);
    };
    const auto after = [&](const std::string& name, const std::string& text) {
        std::filesystem::rename(folder.write("draft", text), folder.path() / name);
        return nextReport();
    };
    EXPECT_THAT(nextReport(), HasSubstr("Not drawn"));
    EXPECT_THAT(after("part.woglac", "Block b = block.r;"), HasSubstr("block.r #ff0000"));
    EXPECT_THAT(after("part.woglac", "Block b = ;"), HasSubstr("Not drawn"));
    EXPECT_EQ(Png(folder.path() / "out.png").at(0, 0), kRed);

    folder.write("m.vox", readFile(examplePath("village").parent_path() / "vox/well.vox"));
    EXPECT_THAT(after("part.woglac",
                      "component c { node (0, 0, 0) n; component include \"m.vox\" { 1 -> block block.g; } }"
                      "rule R { rule -> c::n; } Block b = spawn2D(R, 1, 1, 0, worldPos2D() == 0);"),
                HasSubstr("block.g #00ff00"));
    EXPECT_THAT(after("rgb.txt", "g #123456"), HasSubstr("block.g #123456"));
    EXPECT_THAT(after("m.vox", "broken"), HasSubstr("Not drawn"));
    EXPECT_THAT(after("part.woglac", "Block b = image(\"m.png\", float2(0)) < 2 ? block.g : block.r;"),
                HasSubstr("Not drawn"));
    EXPECT_THAT(after("m.png", readFile(folder.path() / "out.png")), HasSubstr("block.g #123456"));
}

} // namespace
} // namespace woglac::test
