// `woglac build` as its users meet it.

#include "tests/support/standalone.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using namespace testing;

class Build : public Test {
protected:
    Build() {
        folder.write("a.woglac", "export Block b = worldPos()::z() < perlin3D(2, #1) * 9 ? block.a : block.air;");
    }

    Outcome build(std::vector<std::string> args) const {
        args.insert(args.begin(), {"build", "-f", "a.woglac"});
        return runWoglac(args, "", folder.path());
    }
    std::string inspect(const std::string& tool, const std::string& flag) const {
        return runCommand({"llvm-" + tool + "-19", flag, "a.o"}, "", folder.path()).out;
    }

    TempFolder folder;
};

TEST_F(Build, WritesEachSystemsVectorsUnderOneSymbol) {
    const std::vector<std::string> x86{"%xmm", "%ymm", "%zmm"}, neon{".4s"};
    for (const auto& [system, registers] : {std::pair{"linux-x64", x86}, {"windows-x64", x86}, {"linux-arm64", neon}}) {
        ASSERT_EQ(build({"-o", "a.o", "--target", system, "--name", "mine"}).status, 0) << system;
        EXPECT_THAT(inspect("nm", "--extern-only"), MatchesRegex("[0-9a-f]+ . woglac_built_mine\n")) << system;
        const std::string code = inspect("objdump", "--disassemble");
        for (const std::string& name : registers)
            EXPECT_TRUE(code.find(name) != std::string::npos) << system << name;
    }
}

TEST_F(Build, GivesTheSameBytesFromAnyFolder) {
    build({"-o", "a.o"});
    runWoglac({"build", "-f", folder.path() / "a.woglac", "-o", folder.path() / "b.o"});
    EXPECT_FALSE(readFile(folder.path() / "a.o").empty());
    EXPECT_TRUE(readFile(folder.path() / "a.o") == readFile(folder.path() / "b.o"));
}

TEST_F(Build, ListsWhatItReadForMake) {
    folder.write("a.woglac", "import \"my $ #1.woglac\";");
    folder.write("my $ #1.woglac", "export Float v = 1;");
    ASSERT_EQ(build({"-o", "a.o", "--depfile", "a.d"}).status, 0);
    EXPECT_EQ(readFile(folder.path() / "a.d"),
              fmt::format("{0}/a.o: \\\n  {0}/a.woglac \\\n  {0}/my\\ $$\\ \\#1.woglac\n", folder.path().string()));
}

TEST_F(Build, RefusesAndKeepsWhatWasThere) {
    folder.write("a.o", "earlier");
    EXPECT_THAT(build({"-o", "a.o", "--name", "my world"}).err, HasSubstr("--name: \"my world\" is not"));
    EXPECT_THAT(build({"-o", "a.o", "--target", "amiga"}).err, HasSubstr("linux-x64|windows-x64|linux-arm64"));
    EXPECT_THAT(build({"-o", "./a.woglac"}).err, HasSubstr("one of the world's own files"));
    EXPECT_THAT(build({"-o", "a.o", "--set", "sea=1"}).err, HasSubstr("sea"));

    folder.write("a.woglac", "export Float v = fbm2D(4, #1, block.a == block.b ? 2 : 3);");
    const Outcome outcome = build({"-o", "a.o"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ContainsRegex("a.woglac:1:[0-9]+: error: this constant depends on whether two blocks"));
    EXPECT_EQ(readFile(folder.path() / "a.o"), "earlier");
}

TEST_F(Build, IsRefusedByTheRuntimeOfAnotherVersion) {
    Standalone server;
    server.add({"-f", folder.path() / "a.woglac"});
    std::string object = readFile(server.objectOf(0));
    object.at(object.find("woglac 1.") + 7) = '0';
    copy_file(folder.write("other.o", object), server.objectOf(0), std::filesystem::copy_options::overwrite_existing);
    server.link();
    const Outcome outcome = runCommand(server.command({"--autoMapping"}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ContainsRegex("was built by \"woglac 0.*this runtime is \"woglac 1.*build it again"));
}

} // namespace
} // namespace woglac::test
