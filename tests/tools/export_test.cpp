// What the games make of an export is checked in tests/games.
#include "compiler/assets/vox.h"
#include "tests/support/cases.h"
#include "tests/tools/author_support.h"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <set>
#include <thread>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;

const std::string kHills = R"(
    Float height = 8 + perlin2D(20, #1) * 12;
    Float z = worldPos()::z();
    export Block resultBlock = z < height - 2 ? block.stone : z < height ? block.turf.wild :
                               rand3D(#2) < 0.001 ? block.oak_fence : block.air;)";
const std::string kSmall = " --from -20,-9,-5 --to 21,30,19";

class Export : public Author {
protected:
    Export() { write(kHills); }

    /// By their paths within it, if it is a folder.
    std::map<std::string, std::string> filesOf(const std::string& name) const {
        const fs::path root = folder.path() / name;
        if (!is_directory(root))
            return {{"", readFile(root)}};
        std::map<std::string, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root))
            if (entry.is_regular_file())
                files[relative(entry.path(), root)] = readFile(entry.path());
        return files;
    }

    std::set<std::string> names() const {
        std::set<std::string> all;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
            all.insert(entry.path().filename());
        return all;
    }

    /// Exports one of each of these blocks, and gives the messages.
    std::string doubtsAbout(const std::vector<std::string>& blocks, const std::string& flags) const {
        std::string source = "export Block b = ";
        for (std::size_t x = 0; x < blocks.size(); ++x)
            source += fmt::format("worldPos()::x() == {} ? block.{} : ", x, blocks[x]);
        write(source + "block.air;");
        const Outcome outcome = run(fmt::format("export --from 0,0,0 --to {},0,0 -o out {}", blocks.size(), flags));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        fs::remove_all(folder.path() / "out");
        return squeezed(outcome.err);
    }
};

class EachFormat : public Export, public testing::WithParamInterface<const char*> {
protected:
    static std::string command(const std::string& rest) {
        return fmt::format("export --format {} {}", GetParam(), rest);
    }
};

INSTANTIATE_TEST_SUITE_P(Export, EachFormat, testing::Values("luanti", "anvil", "schem", "vox"),
                         [](const auto& one) { return one.param; });

TEST_P(EachFormat, IsTheSameWhateverTheThreadsAndTheStore) {
    const std::string area = "-o out --overwrite --from -70,-9,-5 --to 75,140,19 ";
    output(command(area + "-t 1"));
    const auto expected = filesOf("out");
    for (const char* flags : {"-t 5 --cacheSize 1", "--store kept", "--store kept --readOnly"}) {
        output(command(area + flags));
        EXPECT_TRUE(filesOf("out") == expected) << flags;
    }
}

TEST_P(EachFormat, ReplacesOnlyWhenTold) {
    output(command("-o out" + kSmall));
    const auto first = filesOf("out");
    EXPECT_THAT(refusal(command("-s 2 -o out" + kSmall)), HasSubstr("'out' exists; --overwrite replaces it"));
    EXPECT_TRUE(filesOf("out") == first);
    output(command("-s 2 --overwrite -o out" + kSmall));
    EXPECT_FALSE(filesOf("out") == first);
    EXPECT_THAT(names(), ElementsAre("out", "w.woglac"));
}

TEST_P(EachFormat, AFullDiskLeavesTheOldOne) {
    output(command("-o out" + kSmall));
    const auto first = filesOf("out");
    std::vector<std::string> limited{"sh", "-c", R"(ulimit -f 8; exec "$@")", "sh"};
    for (const std::string& word :
         woglacCommand(wordsOf(command("-f w.woglac --codeCache off -s 2 --overwrite -o out" + kSmall))))
        limited.push_back(word);
    const Outcome outcome = Process(limited, folder.path()).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("error: "));
    EXPECT_TRUE(filesOf("out") == first);
    EXPECT_THAT(names(), ElementsAre("out", "w.woglac"));
}

TEST_P(EachFormat, AnInterruptionLeavesNothing) {
    write("export Block b = rand3D(#1) < 0.01 ? block.stone : block.air;");
    Process process(woglacCommand(wordsOf(command("-f w.woglac -o out --from 0,0,0 --to 1999,1999,255"))),
                    folder.path());
    while (names().size() == 1)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    kill(process.id(), SIGINT);
    EXPECT_EQ(process.wait().status, 128 + SIGINT);
    EXPECT_THAT(names(), ElementsAre("w.woglac"));
}

TEST_F(Export, AStoreGivesWhatItKept) {
    output("export --format vox -o kept.vox --store store" + kSmall);
    write("export Block resultBlock = block.lava;");
    EXPECT_THAT(output("export --format vox -o again.vox --store store" + kSmall), HasSubstr("block.turf.wild"));
    EXPECT_TRUE(filesOf("again.vox") == filesOf("kept.vox"));
}

TEST_F(Export, BadUseIsRefusedAndNothingIsLost) {
    folder.write("photos/cat.png", "a cat");
    folder.write("world/world.mt", "");
    folder.write("world/names.txt", "");
    for (const auto& [flags, message] : std::initializer_list<std::pair<std::string, const char*>>{
             {"-o out" + kSmall, "--format is required"},
             {"--format luanti -o photos --overwrite" + kSmall, "has no world.mt"},
             {"--format anvil -o world --overwrite" + kSmall, "has no level.dat"},
             {"--format luanti -o . --overwrite" + kSmall, "working directory"},
             {"--format luanti -o world/ --overwrite --names world/names.txt" + kSmall, "would destroy"},
             {"--format vox -o w.woglac --overwrite" + kSmall, "would destroy 'w.woglac'"},
             {"--format schem -o photos --overwrite" + kSmall, "is not a file"},
             {"--format vox -o no/such/out" + kSmall, "cannot write 'no/such/out'"},
             {"--format vox -o out --names n" + kSmall, "--names is only for"},
             {"--format luanti -o out --lift 8" + kSmall, "multiple of 16"},
             {"--format luanti -o out --readOnly" + kSmall, "needs --store"},
             {"--format luanti -o out --export height" + kSmall, "exports no Block \"height\""},
             {"--format luanti -o out --names absent" + kSmall, "absent"},
             {"--format anvil -o out --biomes height" + kSmall, "whole numbers"},
             {"--format anvil -o out --biomes biome" + kSmall, "no biomes"},
             {"--format anvil -o out --lift -64" + kSmall, "Y from -69 to -45"},
             {"--format anvil -o out --from 0,0,1 --to 0,0,384", "spans 25 chunks"},
             {"--format anvil -o out --from 0,0,0 --to 0,2147483647,0", "border"},
             {"--format luanti -o out --from 0,0,0 --to -31008,0,0", "31007"},
             {"--format luanti -o out --from 0,0,0 --to 0,0,4096", "limit of 4096"},
             {"--format schem -o out --from 0,0,0 --to 2047,2047,256", "limit of 1073741824"},
             {"--format vox -o out --from 0,0,0 --to 2000,0,0", "limit of 2000"}})
        EXPECT_THAT(refusal("export " + flags), HasSubstr(message)) << flags;
    EXPECT_THAT(names(), ElementsAre("photos", "w.woglac", "world"));
    EXPECT_EQ(readFile(folder.path() / "w.woglac"), kHills);
}

TEST_F(Export, OrdinaryNamesNeedNoTable) {
    for (const std::string format : {"luanti", "anvil"})
        EXPECT_EQ(doubtsAbout({"stone", "oak_log", "oakLog", "core.dirt", "water", "birchLeaves",
                               "oak_stairs[facing=x+]", "coalOre", "glass", "sand"},
                              "--format " + format),
                  "");
}

TEST_F(Export, AMappingMayListNamesThatNoProgramCouldWrite) {
    EXPECT_EQ(doubtsAbout({"stone"}, "--format luanti -m block.stone=2,block.log[old]=3,block.half[=4"), "");
}

TEST_F(Export, DoubtsAreListedOnceAsLinesForATable) {
    const std::vector<std::string> blocks{"elmLog[axis=x]", "elmLog[axis=y]", "xyzzy", "cave_air", "sand[wet=true]"};
    const std::string doubts = doubtsAbout(blocks, "--format luanti");
    const std::string lines = doubts.substr(doubts.find('\n') + 1);
    EXPECT_EQ(lines, "block.cave_air air # guessed\n"
                     "block.elmLog default:tree # guessed\n"
                     "block.sand[wet=true] default:sand # loses its wet\n"
                     "block.xyzzy default:stone # no counterpart\n");
    folder.write("names.txt", lines);
    EXPECT_EQ(doubtsAbout(blocks, "--format luanti --names names.txt"), "");
}

TEST_F(Export, EveryBlockOfTheExamplesHasACounterpart) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceFolder() / "examples")) {
        if (entry.path().extension() != ".woglac")
            continue;
        const std::string source = readFile(entry.path());
        std::vector<std::string> blocks;
        for (std::size_t at = source.find("block."); at != std::string::npos; at = source.find("block.", at + 1))
            if (const std::size_t end = source.find_first_of(" \t\n;:,)[", at); end > at + 6)
                blocks.push_back(source.substr(at + 6, end - at - 6));
        for (const std::string format : {"luanti", "schem"})
            EXPECT_THAT(doubtsAbout(blocks, "--format " + format),
                        AllOf(Not(HasSubstr("no counterpart")), Not(HasSubstr("air # guessed"))));
    }
}

TEST_F(Export, ATableMayBeWrittenInManyWays) {
    const auto exported = [&](const std::string& table) {
        folder.write("n.txt", table);
        output("export --format schem -o out --overwrite --names n.txt" + kSmall);
        return filesOf("out");
    };
    const auto expected = exported("block.stone minecraft:granite");
    EXPECT_FALSE(exported("") == expected);
    for (const char* table :
         {"block.stone minecraft:granite # rock", "stone granite// rock", "block.stone\u00a0minecraft:granite\u00a0",
          "\xef\xbb\xbf# Caf\xe9\r\n\r\n  block.stone, minecraft:granite\r\n", "\"block.stone\";\"minecraft:granite\"",
          "stone = dirt\nstone: granite\n"})
        EXPECT_TRUE(exported(table) == expected) << table;
}

TEST_F(Export, ATablesMistakesNameTheirCause) {
    using namespace std::string_literals;
    for (const auto& [table, message] : std::initializer_list<std::pair<std::string, const char*>>{
             {"\nstone # granite", "n.txt:2:1: error: expected a name and"},
             {"stone polished granite", "n.txt:1:7: error: \"polished granite\" is not one name"},
             {"stone granit", "did you mean 'minecraft:granite'?"},
             {"stone oak_log[axis=w]", "it has axis=y|x|z"},
             {"stone granite\rturf dirt\r", "CR alone"},
             {"\xff\xfes\0t\0"s, "UTF-16"}}) {
        folder.write("n.txt", table);
        EXPECT_THAT(refusal("export --format anvil -o out --names n.txt" + kSmall), HasSubstr(message));
    }
    folder.write("n.txt", "block.stoen default:sand\nturf.wild default:drit");
    EXPECT_THAT(run("export --format luanti -o out --names n.txt" + kSmall).err,
                AllOf(HasSubstr("did you mean 'stone'?"), HasSubstr("did you mean 'default:dirt'?")));
}

TEST_F(Export, AModelComesBackThroughInclude) {
    // The second is several models, and has nothing at its lowest x.
    for (const std::string area : {" --from 0,0,0 --to 30,20,17", " --from 0,0,0 --to 300,270,17"}) {
        write("export Block b = worldPos()::x() < 3 ? block.air : rand3D(#1) < 0.02 ? block.ladder[facing=x+] :\n"
              "    worldPos()::z() < 2 ? block.stone : block.air;");
        const std::string component = output("export --format vox -o piece.vox --overwrite" + area);
        write(component + "rule R { rule -> piece::corner; }\n"
                          "export Block b = spawn2D(R, ~20, #1, 0, worldPos2D() == float2(0)) ?: block.air;");
        output("export --format vox -o back.vox --overwrite" + area);
        EXPECT_GT(file_size(folder.path() / "piece.vox"), 4000);
        EXPECT_TRUE(filesOf("back.vox") == filesOf("piece.vox")) << area;
    }
}

TEST_F(Export, AModelIsNamedAsASourceWouldNameIt) {
    EXPECT_THAT(output(R"(export --format vox -o a\b.vox)" + kSmall), HasSubstr(R"(include "a\b.vox")"));
    EXPECT_THAT(refusal(R"(export --format vox -o a"b.vox)" + kSmall), HasSubstr("a source cannot name"));
}

TEST_F(Export, AModelHasThePalettesColoursAndAtMost255) {
    folder.write("p.txt", "stone #123456");
    EXPECT_THAT(output("export --format vox -o out --palette p.txt" + kSmall), HasSubstr("1 -> block block.stone;"));
    EXPECT_EQ(vox::readColours(readFile(folder.path() / "out"), 2)[1], 0x123456);

    std::string source = "export Block b = ";
    for (int x = 0; x < 256; ++x)
        source += fmt::format("worldPos()::x() == {0} ? block.kind{0} : ", x);
    write(source + "block.air;");
    output("export --format vox -o most --from 1,0,0 --to 255,0,0");
    EXPECT_THAT(refusal("export --format vox -o more --from 0,0,0 --to 255,0,0"), HasSubstr("more than 255 kinds"));
}

} // namespace
} // namespace woglac::test
