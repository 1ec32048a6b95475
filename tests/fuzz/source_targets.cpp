// What the compiler reads: sources, and the models and pictures that they include.

#include "compiler/assets/picture.h"
#include "compiler/assets/vox.h"
#include "compiler/driver/front_end.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/text.h"
#include "compiler/syntax/format.h"
#include "tests/fuzz/target.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <random>

namespace woglac::fuzz {
namespace {

using namespace std::string_literals;

std::vector<std::filesystem::path> worldFiles(std::string_view extension) {
    std::vector<std::filesystem::path> paths = filesUnder("examples", extension);
    std::ranges::copy(filesUnder("tests/conformance/cases", extension), std::back_inserter(paths));
    return paths;
}

/// The models and pictures of the seeds, by file name.
std::optional<std::string> assetAt(const std::filesystem::path& path) {
    static const auto assets = [] {
        std::map<std::string, std::string> byName;
        for (const char* extension : {".vox", ".png"})
            for (const std::filesystem::path& asset : worldFiles(extension))
                byName[asset.filename()] = contentOf(asset);
        return byName;
    }();
    const auto found = assets.find(path.filename());
    return found == assets.end() ? std::nullopt : std::optional(found->second);
}

void planExports(const ir::Program& program) {
    passes::PlanOptions options;
    options.verifies = true;
    options.blockIds.resize(program.blockUids.size());
    std::iota(options.blockIds.begin(), options.blockIds.end(), u16{0});
    for (const ir::Export& exported : program.exports)
        options.wanted.push_back({exported.name, exported.expr});
    try {
        const ir::Plan plan = passes::makePlan(program, options);
        require(plan.outputs.size() == options.wanted.size(), "every export has an output");
    } catch (const ProgramTooLarge&) { // NOLINT(bugprone-empty-catch): it is a stated limit.
    }
}

/// What follows a zero byte is a second file, which the first can import as "other".
bool runSource(std::string_view input) {
    const std::size_t end = std::min(input.find('\0'), input.size());
    SourceOptions options{.sourceTexts = {{"main", std::string(input.substr(0, end))}}, .lint = true};
    options.readFile = [&](const std::string& path) {
        return path == "other" && end < input.size() ? std::string(input.substr(end + 1)) : assetAt(path);
    };
    options.wantsModel = input.size() % 2 == 0;
    Analysis analysis = analyse(options);
    Diagnostics ignored;
    if (const std::optional<std::string> formatted = syntax::format(input.substr(0, end), 0, ignored))
        require(syntax::format(*formatted, 0, ignored) == formatted, "formatting twice changes nothing more");
    require(analysis.program.has_value() != analysis.diagnostics.hasErrors(), "a source has a program or errors");
    requireUtf8(analysis.diagnostics);
    if (!analysis.program)
        return false;
    planExports(*analysis.program);
    return true;
}

Inputs sourceSeeds() {
    Inputs seeds = contentsOf(worldFiles(".woglac"));
    seeds.push_back("import \"other\"; export Float a = twice(b);\0"
                    "import \"main\"; input Float b = 2; Float twice(Float x) = x + x;"s);
    return seeds;
}

/// Numbers, and names with their dots, outside line comments.
std::vector<std::string_view> wordsOf(std::string_view source) {
    const auto isInWord = [](u8 c) { return std::isalnum(c) || c == '_' || c == '.'; };
    std::vector<std::string_view> words;
    for (std::string_view line : splitLines(source)) {
        line = line.substr(0, line.find("//"));
        for (const char* at = line.begin(); (at = std::find_if(at, line.end(), isInWord)) != line.end();)
            at = words.emplace_back(at, std::find_if_not(at, line.end(), isInWord)).end();
    }
    return words;
}

/// Nearly every change of a byte is a syntax error. Changing a number, a name or a line reaches the later stages.
std::string mutateSource(std::string source, unsigned seed) {
    static constexpr std::array kNumbers{"0",
                                         "1",
                                         "0.5",
                                         "16",
                                         "255",
                                         "65536",
                                         "2147483648",
                                         "3e38",
                                         "1e-45",
                                         "-1",
                                         "-2147483648",
                                         "-3e38",
                                         "(0/0)",
                                         "(1/0)",
                                         "randC(1)",
                                         "randPC(1)",
                                         "worldPos()::x()",
                                         "worldPos()::z()"};
    std::mt19937 random(seed);
    const auto anyOf = [&](const auto& items) { return items[random() % items.size()]; };
    const auto replace = [&](std::string_view part, const std::string& text) {
        return source.replace(part.data() - source.data(), part.size(), text);
    };
    const std::vector<std::string_view> words = wordsOf(source);
    if (words.empty() || random() % 4 == 0) {
        const std::vector<std::string_view> lines = splitLines(source);
        const std::string_view line = anyOf(lines);
        return replace(line, random() % 2 ? "" : fmt::format("{}\n{}", line, anyOf(lines)));
    }
    // Most words are keywords, so a number gets a second chance.
    const auto isNumber = [](std::string_view word) { return std::isdigit(static_cast<u8>(word[0])); };
    std::string_view word = anyOf(words);
    if (!isNumber(word))
        word = anyOf(words);
    return replace(word, std::string(isNumber(word) && random() % 4 ? anyOf(kNumbers) : anyOf(words)));
}

bool runVox(std::string_view input) {
    try {
        for (const std::vector<Int3>& positions : vox::read(input, input.size() % 2 + 1))
            for (const Int3& position : positions)
                require(std::ranges::min(position) >= 0, "no voxel lies below the origin");
        return true;
    } catch (const vox::FormatError&) {
        return false;
    }
}

bool runPicture(std::string_view input) {
    try {
        picture::read(input, input.size() % 2 == 0 ? picture::Reading::Grey : picture::Reading::Colour);
        return true;
    } catch (const picture::FormatError&) {
        return false;
    }
}

} // namespace

const Target kSource{"source", runSource, sourceSeeds, mutateSource};
const Target kVox{"vox", runVox, [] { return contentsOf(worldFiles(".vox")); }};
const Target kPicture{"png", runPicture, [] { return contentsOf(worldFiles(".png")); }};

} // namespace woglac::fuzz
