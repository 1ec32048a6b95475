// What the generator reads: sources, the models and pictures that they include, and requests.

#include "compiler/assets/picture.h"
#include "compiler/assets/vox.h"
#include "compiler/driver/front_end.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/text.h"
#include "compiler/syntax/format.h"
#include "runtime/protocol/request_queue.h"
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
    const std::string messages = analysis.diagnostics.toString();
    require(validUtf8Bytes(messages) == messages.size(), "messages are UTF-8");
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

const std::vector<ir::Output>& outputOfEachType() {
    static const auto outputs = [] {
        std::vector<ir::Output> all(kAllTypes.size());
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = {fmt::format("result{}", nameOf(kAllTypes[i])), kAllTypes[i], Dim::Solid};
        return all;
    }();
    return outputs;
}

std::string lineFor(Int3 at, const ir::Output& output) {
    return fmt::format("getData {} {} {} {} {}", at[0], at[1], at[2], output.name, nameOf(output.type));
}

std::string lineFor(const protocol::Request& request, bool cancels = false) {
    const ir::Output& output = outputOfEachType().at(request.output);
    const auto [x, y, z] = request.origin;
    if (const auto* reach = std::get_if<protocol::Request::Structures>(&request.kind))
        return fmt::format("getStructures {} {} {} {} {}", x, y, x + reach->east, y + reach->north, output.name);
    if (const auto* surface = std::get_if<protocol::Request::Surface>(&request.kind))
        return fmt::format("getSurface {} {} {} {} {}{}", x, y, output.name, z, surface->highest,
                           toString(request.options));
    return (cancels ? fmt::format("cancel {} {} {} {}", x, y, z, output.name) : lineFor(request.origin, output)) +
           toString(request.options);
}

/// The answer to a line in a form that can be compared: a request as a client would write it, or an error.
std::string answerTo(const protocol::Line& line) {
    if (const auto* bad = std::get_if<protocol::BadRequest>(&line)) {
        require(validUtf8Bytes(bad->message) == bad->message.size() &&
                    std::ranges::none_of(bad->message, [](u8 byte) { return byte < ' '; }),
                "an error is one line of plain text");
        return bad->message;
    }
    if (const auto* cancel = std::get_if<protocol::Cancel>(&line))
        return cancel->request ? lineFor(*cancel->request, true) : "cancel all";
    if (const auto* focus = std::get_if<protocol::Focus>(&line))
        return fmt::format("focus on {} points", focus->points.size());
    const auto* request = std::get_if<protocol::Request>(&line);
    if (!request)
        return {};
    std::string canonical = lineFor(*request);
    require(std::get<protocol::Request>(protocol::parseLine(canonical, outputOfEachType())) == *request,
            "a chunk's origin asks for that chunk");
    return canonical;
}

/// Also has a queue obey the lines, with a worker that takes a batch now and then.
Inputs answersTo(std::string_view stream, std::size_t pieceBytes) {
    Inputs answers;
    protocol::RequestQueue queue(1, true);
    std::size_t unanswered = 0;
    const auto work = [&] {
        protocol::Batch batch;
        if (!queue.take(0, batch, false))
            return false;
        unanswered -= batch.requests.size();
        queue.retire({&batch.ticket, 1});
        return true;
    };
    const Overloaded obey{[&](const protocol::Request& request) {
                              queue.add({{request}});
                              ++unanswered;
                          },
                          [&](const protocol::Focus& focus) { queue.setFocus(focus); },
                          [&](const protocol::Cancel& cancel) { queue.cancel(cancel); }, [&](const auto&) { work(); }};
    protocol::LineSplitter splitter;
    const auto answer = [&](std::string_view text) {
        const protocol::Line line = protocol::parseLine(text, outputOfEachType());
        answers.push_back(answerTo(line));
        std::visit(obey, line);
        if (const auto* edit = std::get_if<protocol::Edit>(&line))
            splitter.expectPayload(edit->payloadBytes);
        if (const auto* bad = std::get_if<protocol::BadRequest>(&line))
            splitter.expectPayload(bad->payloadBytes);
    };
    for (std::size_t at = 0; at < stream.size(); at += pieceBytes)
        splitter.feed(stream.substr(at, pieceBytes), answer, [&](std::string_view piece) { answers.back() += piece; });
    splitter.finish(answer);
    while (work()) {
    }
    require(unanswered == 0, "every request gets one reply");
    return answers;
}

bool runRequests(std::string_view input) {
    const Inputs answers = answersTo(input, input.size());
    require(answers == answersTo(input, 1 + input.size() % 61), "answers do not depend on how the bytes arrive");
    return !answers.empty() && answers.front().starts_with("getData");
}

Inputs requestSeeds() {
    Inputs seeds;
    for (const ir::Output& output : outputOfEachType())
        seeds.push_back(lineFor({-1, 16, INT32_MAX}, output) + "\n");
    seeds.push_back("\xef\xbb\xbfgetData\t+1 -2147483648  0 resultBlock Block\r\n\r\ngetData 0 0 0 resultBool Bool");
    seeds.emplace_back("save\n");
    seeds.emplace_back(
        "getData 0 0 0 resultBlock Block\nsetData 0 0 0 resultBlock Block 2\n\n\nsetData 0 0 0 x Bool 1\nxsave");
    seeds.emplace_back("getData 5 5 5 resultFloat Float step=64 bare\ngetSurface -9 9 resultBlock -64 255 step=2\n"
                       "getStructures 2147483647 0 2147480000 9 resultBlock\nfocus 1 2 -300 400\ngetInfo\n"
                       "cancel 5 5 5 resultFloat step=64 bare\nfocus\n\ncancel all\n");
    std::string longest = lineFor({}, outputOfEachType().front());
    longest.resize(protocol::kMaxLineBytes, ' ');
    seeds.push_back(longest + "\r\n");
    return seeds;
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
const Target kRequest{"request", runRequests, requestSeeds};
const Target kVox{"vox", runVox, [] { return contentsOf(worldFiles(".vox")); }};
const Target kPicture{"png", runPicture, [] { return contentsOf(worldFiles(".png")); }};

} // namespace woglac::fuzz
