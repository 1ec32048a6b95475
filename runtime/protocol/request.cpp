#include "runtime/protocol/request.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac::protocol {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::size_t kRequestWords = 6;
constexpr std::size_t kShownWordBytes = 64;

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// A client's word, cut short and with anything unprintable escaped.
std::string quoted(std::string_view word) {
    return fmt::format("{:?}{}", word.substr(0, kShownWordBytes), word.size() > kShownWordBytes ? "..." : "");
}

std::string shownName(const ir::Output& output) { return shortened(output.name, kShownWordBytes); }

BadRequest unknownExport(std::string_view name, std::span<const ir::Output> outputs) {
    constexpr std::size_t kMostListed = 8;
    std::string known;
    for (const ir::Output& output : outputs.first(std::min(outputs.size(), kMostListed)))
        known += (known.empty() ? "" : ", ") + shownName(output);
    return {fmt::format("unknown export {}; the program exports {}{}", quoted(name), known.empty() ? "nothing" : known,
                        outputs.size() > kMostListed ? " and more" : "")};
}

/// Nearly every line is a sound request with one blank between its words. This reads those in one pass, and leaves all
/// else to `parseWords`.
std::optional<Request> parseUsualRequest(std::string_view line, std::span<const ir::Output> outputs) {
    constexpr std::string_view kCommand = "getData ";
    if (!line.starts_with(kCommand))
        return std::nullopt;
    const char* at = line.begin() + kCommand.size();
    Int3 position{};
    for (int axis = 0; axis < 3; ++axis) {
        const auto [end, error] = std::from_chars(at, line.end(), position[axis]);
        if (error != std::errc{} || end == line.end() || *end != ' ')
            return std::nullopt;
        at = end + 1;
    }
    const std::string_view rest(at, line.end());
    const auto output = std::ranges::find_if(outputs, [&](const ir::Output& candidate) {
        const std::string_view name = candidate.name, type = nameOf(candidate.type);
        return rest.size() == name.size() + 1 + type.size() && rest[name.size()] == ' ' && rest.starts_with(name) &&
               rest.ends_with(type);
    });
    if (output == outputs.end() || recordBytes(output->type) == 0)
        return std::nullopt;
    return Request{chunkOrigin(position), static_cast<u32>(output - outputs.begin())};
}

Line parseWords(std::string_view line, std::span<const ir::Output> outputs) {
    if (line.starts_with(kByteOrderMark))
        line.remove_prefix(kByteOrderMark.size());

    std::array<std::string_view, kRequestWords + 1> words;
    std::size_t count = 0;
    const char* at = std::find_if_not(line.begin(), line.end(), isBlank);
    for (; count < words.size() && at != line.end(); ++count) {
        words[count] = {at, std::find_if(at, line.end(), isBlank)};
        at = std::find_if_not(words[count].end(), line.end(), isBlank);
    }
    if (count == 0)
        return BlankLine{};
    if (words[0] == "save")
        return count == 1 ? Line(SaveRequest{}) : BadRequest{"too many words; expected save alone"};
    if (words[0] != "getData")
        return BadRequest{fmt::format("unknown command {}", quoted(words[0]))};
    if (count != kRequestWords)
        return BadRequest{
            fmt::format("too {} words; expected getData X Y Z EXPORT TYPE", count < kRequestWords ? "few" : "many")};

    Int3 position{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<i32> coordinate = parseWhole<i32>(words[1 + axis]);
        if (!coordinate)
            return BadRequest{fmt::format("the coordinate {} is not a 32-bit integer", quoted(words[1 + axis]))};
        position[axis] = *coordinate;
    }
    const auto output = std::ranges::find(outputs, words[4], &ir::Output::name);
    if (output == outputs.end())
        return unknownExport(words[4], outputs);
    if (recordBytes(output->type) == 0)
        return BadRequest{fmt::format("'{}' is a {}, which cannot be sent", shownName(*output), nameOf(output->type))};
    if (words[5] != nameOf(output->type))
        return BadRequest{
            fmt::format("'{}' has the type {}, not {}", shownName(*output), nameOf(output->type), quoted(words[5]))};
    return Request{chunkOrigin(position), static_cast<u32>(output - outputs.begin())};
}

} // namespace

Line parseLine(std::string_view line, std::span<const ir::Output> outputs) {
    if (line.ends_with('\r'))
        line.remove_suffix(1);
    if (line.size() > kMaxLineBytes)
        return BadRequest{"the line is longer than the limit of 4 KiB"};
    if (const std::optional<Request> request = parseUsualRequest(line, outputs))
        return *request;
    return parseWords(line, outputs);
}

} // namespace woglac::protocol
