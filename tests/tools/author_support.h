#pragma once

#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <iterator>
#include <sstream>

namespace woglac::test {

using testing::HasSubstr;
using testing::Not;

inline std::vector<std::string> wordsOf(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// With each run of spaces cut to one, so that a test need not know how wide a table's columns are.
inline std::string squeezed(std::string text) {
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
    return text;
}

/// An author at a terminal, in a folder of their own.
class Author : public testing::Test {
protected:
    void write(const std::string& source) const { folder.write("w.woglac", source); }

    /// Runs a command on the source that was written last, and gives its output if it succeeds.
    std::string output(const std::string& command) const {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
        return squeezed(outcome.out);
    }

    /// The same for one that must fail.
    std::string refusal(const std::string& command) const {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 1) << command;
        return outcome.err;
    }

    Outcome run(const std::string& command) const {
        return runWoglac(wordsOf(command + " -f w.woglac"), "", folder.path());
    }

    TempFolder folder;
};

} // namespace woglac::test
