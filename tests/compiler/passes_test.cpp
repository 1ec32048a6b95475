#include "compiler/driver/compilation.h"
#include "compiler/passes/verify.h"
#include "tests/support/process.h"
#include "tests/support/test_world.h"

#include <gmock/gmock.h>

#include <sstream>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using namespace ir;
using testing::HasSubstr;

std::vector<std::string> exampleNames() {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(WOGLAC_SOURCE_DIR "/tests/compiler/passes"))
        names.push_back(file.stem());
    std::ranges::sort(names);
    return names;
}

class PassExamples : public testing::TestWithParam<std::string> {};

/// An example has flags after `// `, then a source, a line of dashes, and what the executable must print for it.
TEST_P(PassExamples, PrintWhatIsExpected) {
    const std::string text = readFile(WOGLAC_SOURCE_DIR "/tests/compiler/passes/" + GetParam() + ".txt");
    const std::string rule = "\n----\n";
    const TempFolder folder;
    folder.write("a.woglac", text.substr(0, text.find(rule)));
    std::vector<std::string> flags{"-f", "a.woglac", "--verifyPasses", "--emit", "kernel"};
    std::istringstream words(text.substr(3, text.find('\n') - 3));
    for (std::string word; words >> word;)
        flags.push_back(word);
    EXPECT_EQ(runWoglac(flags, "", folder.path()).out, text.substr(text.find(rule) + rule.size()));
}

INSTANTIATE_TEST_SUITE_P(Files, PassExamples, testing::ValuesIn(exampleNames()),
                         [](const testing::TestParamInfo<std::string>& name) { return name.param; });

TEST(Manual, FollowsItsWorldAsTheCompilerPrintsIt) {
    const std::string page = readFile(WOGLAC_SOURCE_DIR "/docs/architecture.md");
    const auto blockAfter = [&](std::size_t fence) {
        const std::size_t start = page.find('\n', fence) + 1;
        return page.substr(start, page.find("```", start) - start);
    };
    const TempFolder folder;
    const std::string source = folder.write("a.woglac", blockAfter(page.find("```woglac")));
    std::string printed;
    for (const std::vector<std::string>& stage :
         std::vector<std::vector<std::string>>{{"ir"}, {"kernel", "--after=lower"}, {"kernel"}}) {
        std::vector<std::string> flags{"-f", source, "--emit"};
        flags.insert(flags.end(), stage.begin(), stage.end());
        printed += runWoglac(flags).out;
    }
    int blocks = 0;
    for (std::size_t fence = page.find("```llvm"); fence != std::string::npos;
         fence = page.find("```llvm", fence + 1), ++blocks)
        EXPECT_THAT(printed, HasSubstr(blockAfter(fence)));
    EXPECT_GE(blocks, 3);
}

auto breaks(const std::string& what) { return testing::ThrowsMessage<passes::BrokenInvariant>(HasSubstr(what)); }

class Verifier : public testing::Test {
protected:
    auto verifying() {
        return [this] { passes::verify(draft, "test"); };
    }

    Program program;
    passes::Draft draft{program, {}, {}};
    F32 x = toFloat(draft.own.position[0]), z = toFloat(draft.own.position[2]);
    FieldId flat = draft.addComputed({"flat", {x}}, {});
    std::vector<Term>& values = draft.definitions.back().values;
};

TEST_F(Verifier, RefusesOperandsOfTheWrongKind) {
    passes::verify(draft, "test");
    const std::array operands{x.id(), draft.own.position[0].id()};
    values = {Term(draft.graph, draft.graph.intern({Op::FAdd, Kind::F32}, operands))};
    EXPECT_THAT(verifying(), breaks("after the pass 'test', in \"flat\" at FAdd: expected that each operand"));
}

TEST_F(Verifier, RefusesAValueThatVariesWithMoreThanItsField) {
    values = {z};
    EXPECT_THAT(verifying(), breaks("varies with no more than its kernel"));
}

TEST_F(Verifier, RefusesAFieldThatNeedsItself) {
    values = {draft.read({flat, 0}, draft.own)};
    EXPECT_THAT(verifying(), breaks("no field needs itself"));
}

TEST_F(Verifier, RefusesAUseAfterItsBranchHasEndedAndWhatIsDead) {
    const TestWorld world("Float x = worldPos()::x(); export Float v = x < 0 ? sin(x) : 1;");
    Plan plan = world.plan();
    Kernel& kernel = plan.kernels.back();
    kernel.code.back().args[0] = std::ranges::find(kernel.code, Op::EndIf, &Instruction::op)->args[0];
    EXPECT_THAT([&] { passes::verify(plan); }, breaks("its operands are in scope"));

    plan = world.plan();
    plan.kernels.add({});
    EXPECT_THAT([&] { passes::verify(plan); }, breaks("nothing is dead"));
}

} // namespace
} // namespace woglac::test
