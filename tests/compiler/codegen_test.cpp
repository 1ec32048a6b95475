#include "compiler/codegen/disk_cache.h"
#include "compiler/codegen/jit.h"
#include "tests/support/cases.h"
#include "tests/support/process.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

#ifdef __x86_64__
TEST(Codegen, UsesEachInstructionSetsWidestVectorsAndNeverFuses) {
    const TestWorld world("export Float v = osimplex3D(2, #1) * worldPos()::x() + 1;");
    for (const auto& [cpu, product] :
         {std::pair{Cpu::Sse2, "\tmulps.*xmm"}, {Cpu::Avx2, "vmulps.*ymm"}, {Cpu::Avx512, "vmulps.*zmm"}}) {
        const std::string assembly = list(world.plan(), codegen::Target::of(cpu), codegen::Listing::Assembly);
        EXPECT_THAT(assembly, testing::AllOf(testing::ContainsRegex(product), Not(HasSubstr("fmadd"))));
    }
}

TEST(Codegen, ComesToAnEndWithMasksThatAreTheSameInAllLanes) {
    WorldOptions options;
    options.switches.split = false;
    const TestWorld world(R"(Float z = worldPos()::z(); Float start = randC(#2);
        Float slope = (start - z) * 0.24 + clamp(perlin3D(8, #-2), -0.98, -0.95) * 19.37;
        Bool a = sqrt(slope * -1.54) <= 1.42; Bool b = length(float2(slope, perlin2D(64, #-1))) < 2.5;
        Bool c = min(-0.7, slope) > 1.04; Bool d = osimplex3D(1, #3) < 0.9;
        Bool e = (pow(perlin3D(2, #27), 0.5) * 0.63 + clamp(osimplex3D(2, #-1), -0.14, -0.34) * 0.52 +
            sin(perlin3D(2, #37) * 0.97) * 0.68) * clamp01((start - z) / -6.47) <= -0.2;
        Block one = d ? block.a : block.b; Block other = c ? block.undefined : block.c;
        export Block v = d ? (d ? (a ? block.a : one) : b ? block.undefined : block.a) : c ? one :
            a ? (c ? block.f : block.h) : z != start - 2 ? (e ? block.undefined : other) : e ? block.e : block.h;)",
                          options);
    const auto jit = codegen::makeJit(codegen::Target::of(Cpu::Avx512), "");
    for (const ir::Kernel& kernel : world.plan().kernels)
        EXPECT_NE(jit->compile(kernel), nullptr);
}
#endif

TEST(Codegen, EmbedsNoAddressOfTheProcess) {
    for (const char* name : kExampleNames) {
        const std::string module = runWoglac({"-f", examplePath(name), "--emit", "llvm"}).out;
        EXPECT_THAT(module, testing::AllOf(HasSubstr("call void %"), Not(HasSubstr("inttoptr")),
                                           Not(testing::ContainsRegex("declare [^@\n]*@[^l]"))))
            << name;
    }
}

TEST(Codegen, ParksTheValuesOfALargeKernel) {
    std::string source =
        "Float z = worldPos()::z(); Float cell = rand3D(#1)::sampleAt(floor(worldPos() / 4) * 4);\nexport Float v = ";
    for (int i = 0; i < 90; ++i)
        source += fmt::format("z > {0} * perlin2D(1, #{0}) && perlin3D(1, #{0}) + cell > 1.1 ? rand3D(#{0}) + "
                              "voronoi2D(1, #{0}, 1, 2) :\n",
                              i);
    source += "0;";
    const TestWorld compiled(source), reference(source, interpreted());
    ASSERT_TRUE(std::ranges::any_of(compiled.plan().kernels, &ir::Kernel::isLarge));
    for (const Int3 chunk : {Int3{0, 0, 0}, {16, -32, -16}})
        EXPECT_TRUE(compiled.payload("v", chunk) == reference.payload("v", chunk));
}

Sha256 keyFor(int number) { return sha256(std::array<std::string_view, 1>{std::to_string(number)}); }

std::vector<fs::path> filesIn(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

TEST(DiskCache, FindsOnlyWhatIsWholeAndUnderItsOwnKey) {
    const TempFolder folder;
    codegen::DiskCache cache(folder.path());
    cache.add(keyFor(1), "one");
    const fs::path first = filesIn(folder.path()).at(0);
    const std::string whole = readFile(first);
    EXPECT_EQ(codegen::DiskCache(folder.path()).find(keyFor(1)), "one");
    EXPECT_EQ(cache.find(keyFor(2)), std::nullopt);

    fs::remove(first);
    cache.add(keyFor(2), "two");
    const std::string foreign = readFile(filesIn(folder.path()).at(0));
    cache.add(keyFor(1), "one");
    for (const std::string& damaged :
         {std::string(), whole.substr(1), whole.substr(0, 9), "x" + whole.substr(1), foreign}) {
        folder.write(first.filename(), damaged);
        EXPECT_EQ(cache.find(keyFor(1)), std::nullopt);
    }
    cache.add(keyFor(1), "one");
    EXPECT_EQ(cache.find(keyFor(1)), "one");
    fs::permissions(first, fs::perms::others_write, fs::perm_options::add);
    EXPECT_EQ(cache.find(keyFor(1)), std::nullopt) << "anyone could have written this code";
}

TEST(DiskCache, StaysWithinItsBudgetAndLeavesOtherFilesAlone) {
    const TempFolder folder;
    const std::string other = folder.write("notes.txt", "mine");
    codegen::DiskCache cache(folder.path(), 200'000);
    for (int number = 0; number < 100; ++number)
        cache.add(keyFor(number), std::string(10'000, 'c'));
    EXPECT_THAT(filesIn(folder.path()).size(), testing::AllOf(testing::Gt(10), testing::Le(21)));
    EXPECT_NE(cache.find(keyFor(99)), std::nullopt);
    EXPECT_EQ(readFile(other), "mine");
}

TEST(DiskCache, GivesWholeFilesToThoseWhoShareIt) {
    const TempFolder folder;
    const auto use = [&] {
        codegen::DiskCache cache(folder.path(), 100'000);
        for (int round = 0; round < 200; ++round) {
            const std::string code(9000, static_cast<char>(round % 20));
            EXPECT_EQ(cache.find(keyFor(round % 20)).value_or(code), code);
            cache.add(keyFor(round % 20), code);
        }
    };
    const std::array threads{std::jthread(use), std::jthread(use)};
}

TEST(DiskCache, GivesTheBackEndWhatAnEarlierOneCompiled) {
    const TempFolder folder;
    const TestWorld world("export Float v = rand3D(#1);");
    const ir::Kernel& kernel = world.plan().kernels.back();
    const auto jitFor = [&](Cpu cpu) { return codegen::makeJit(codegen::Target::of(cpu), folder.path()); };
    EXPECT_EQ(jitFor(Cpu::Native)->recall(kernel), nullptr);
    jitFor(Cpu::Native)->compile(kernel);
    EXPECT_NE(jitFor(Cpu::Native)->recall(kernel), nullptr);
#ifdef __x86_64__
    EXPECT_EQ(jitFor(Cpu::Sse2)->recall(kernel), nullptr);
#endif
}

TEST(DiskCache, ChangesNoReplyWhateverItsState) {
    const TempFolder folder;
    const Case meadow(examplePath("meadow"));
    const auto replies = [&](const std::string& home, std::vector<std::string> flags) {
        flags.insert(flags.end(), meadow.flags.begin(), meadow.flags.end());
        flags.emplace_back("--disable=tiering");
        std::vector<std::string> command = woglacCommand(flags);
        command.insert(command.begin(), {"env", "XDG_CACHE_HOME=" + home});
        Process server(command);
        server.write(requestsFor(chunksIn({0, 0, 64}, {0, 0, 112})));
        server.closeInput();
        const Outcome outcome = server.wait();
        EXPECT_THAT(outcome, testing::FieldsAre(0, testing::_, Not(HasSubstr("error")), testing::_));
        return parseReplies(outcome.out);
    };
    const Replies expected = replies(folder.path(), {"--codeCache=off"});
    EXPECT_THAT(filesIn(folder.path()), testing::IsEmpty());
    EXPECT_TRUE(replies(folder.path(), {}) == expected);
    EXPECT_TRUE(replies(folder.path(), {}) == expected);
    ASSERT_THAT(filesIn(folder.path() / "woglac"), Not(testing::IsEmpty()));
    for (const fs::path& file : filesIn(folder.path() / "woglac"))
        fs::resize_file(file, 100);
    EXPECT_TRUE(replies(folder.path(), {}) == expected);
    EXPECT_TRUE(replies(folder.write("a file", ""), {}) == expected);
    EXPECT_TRUE(replies("/proc", {"--codeCache", folder.path() / "moved"}) == expected);
    EXPECT_THAT(filesIn(folder.path() / "moved"), Not(testing::IsEmpty()));
}

} // namespace
} // namespace woglac::test
