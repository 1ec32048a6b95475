#include "compiler/support/switches.h"
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <lzma.h>

#include <cmath>
#include <cstring>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;

const fs::path kFolder = WOGLAC_SOURCE_DIR "/tests/conformance";

std::string decompress(const std::string& packed) {
    for (std::string bytes(1 << 20, '\0');; bytes.resize(bytes.size() * 4)) {
        u64 memoryLimit = UINT64_MAX;
        std::size_t read = 0, written = 0;
        const lzma_ret result =
            lzma_stream_buffer_decode(&memoryLimit, 0, nullptr, reinterpret_cast<const u8*>(packed.data()), &read,
                                      packed.size(), reinterpret_cast<u8*>(bytes.data()), &written, bytes.size());
        if (result == LZMA_OK)
            return bytes.substr(0, written);
        if (result != LZMA_BUF_ERROR)
            throw std::runtime_error("bad .xz file");
    }
}

std::size_t countDifferences(Type type, double tolerance, const std::string& expected, const std::string& actual) {
    const std::size_t width = recordBytes(type) / componentCount(type);
    std::size_t count = 0;
    for (std::size_t at = 0; at < expected.size() && expected != actual; at += width) {
        if (width != sizeof(float)) {
            count += expected.compare(at, width, actual, at, width) != 0;
            continue;
        }
        float a = 0, b = 0;
        std::memcpy(&a, &expected[at], width);
        std::memcpy(&b, &actual[at], width);
        const bool isClose = std::isfinite(a) && std::abs(double{a} - b) <= tolerance * std::max(1.0f, std::abs(a));
        count += !(a == b || (std::isnan(a) && std::isnan(b)) || isClose);
    }
    return count;
}

struct Subject {
    fs::path source, expected;
};

std::ostream& operator<<(std::ostream& out, const Subject& subject) {
    return out << subject.source.filename().string();
}

std::vector<Subject> subjects() {
    std::vector<Subject> found;
    for (const fs::path& file : fs::recursive_directory_iterator(kFolder / "cases"))
        if (file.extension() == ".woglac" && !file.filename().string().starts_with('_'))
            found.push_back({file, fs::path(file).replace_extension(".expected.xz")});
    for (const std::string name : kExampleNames)
        found.push_back({examplePath(name), kFolder / "examples" / (name + ".expected.xz")});
    std::ranges::sort(found, {}, &Subject::source);
    return found;
}

class Conformance : public testing::TestWithParam<Subject> {};

/// The default set-up must give ac-worldgen's world, and every other the very same bytes.
TEST_P(Conformance, Holds) {
    const Case program(GetParam().source);
    const auto run = [&](const std::vector<std::string>& more, const std::string& requests) {
        std::vector<std::string> flags = program.flags;
        flags.insert(flags.end(), more.begin(), more.end());
        return runWoglac(flags, requests);
    };
    if (program.errorLine != 0) {
        const Outcome refusal = run({}, "");
        EXPECT_EQ(refusal.status, 1);
        EXPECT_EQ(refusal.out, "");
        EXPECT_THAT(refusal.err,
                    testing::ContainsRegex(fmt::format("{}:{}:[0-9]+: error: ", GetParam().source.filename().string(),
                                                       program.errorLine)));
        return;
    }

    const std::map<std::string, Type> exports = program.testedExports();
    std::string requests;
    for (const auto& [name, type] : exports)
        requests += requestsFor(program.chunks, name, type);
    const Outcome outcome = run({"--verifyPasses"}, requests);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Replies actual = parseReplies(outcome.out),
                  expected = parseReplies(decompress(readFile(GetParam().expected)));
    ASSERT_EQ(actual.size(), expected.size());

    std::map<std::string, std::array<std::size_t, 2>> wrongAndTotal;
    for (const auto& [key, payload] : expected) {
        ASSERT_EQ(actual.at(key).size(), payload.size()) << key;
        const std::string name = key.substr(key.rfind(' ') + 1);
        wrongAndTotal[name][0] += countDifferences(exports.at(name), program.tolerance, payload, actual.at(key));
        wrongAndTotal[name][1] += payload.size() / recordBytes(exports.at(name));
    }
    for (const auto& [name, counts] : wrongAndTotal)
        EXPECT_LE(counts[0], program.mismatch * counts[1]) << name;

    std::vector<std::string> plain{"--cacheSize=1", "--threadCount=3"};
    for (const SwitchInfo& fastPath : kSwitches)
        plain.push_back(fmt::format("--disable={}", fastPath.name));
    for (const std::vector<std::string>& setUp :
         {{"--backend=interpreter"}, {"--disable=tiering", "--codeCache=off"}, plain})
        EXPECT_TRUE(parseReplies(run(setUp, requests).out) == actual) << setUp[0];
}

INSTANTIATE_TEST_SUITE_P(Cases, Conformance, testing::ValuesIn(subjects()),
                         [](const testing::TestParamInfo<Subject>& subject) {
                             std::string name = subject.param.source.parent_path().filename().string() + "_" +
                                                subject.param.source.stem().string();
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

} // namespace
} // namespace woglac::test
