#include "tests/fuzz/target.h"

#include <gtest/gtest.h>

namespace woglac::fuzz {
namespace {

using Fuzz = testing::TestWithParam<const Target*>;

TEST_P(Fuzz, SeedsAndKeptInputsShowNoFault) {
    const Inputs inputs = corpusOf(*GetParam());
    std::size_t accepted = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        EXPECT_NO_THROW(accepted += GetParam()->run(inputs[i])) << "seed-" << i;
    // Seeds that a parser refuses at once would leave the fuzzer nothing to work from.
    EXPECT_GT(accepted, inputs.size() / 2);
}

TEST_P(Fuzz, SeedsThatAreCutShortShowNoFault) {
    const Inputs inputs = GetParam()->seeds();
    for (std::size_t i = 0; i < inputs.size(); ++i)
        EXPECT_NO_THROW(GetParam()->run(inputs[i].substr(0, inputs[i].size() * (i % 8) / 8))) << "seed-" << i;
}

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(allTargets().begin(), allTargets().end()),
                         [](const auto& instance) { return std::string(instance.param->name); });

} // namespace
} // namespace woglac::fuzz
