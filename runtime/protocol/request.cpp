#include "runtime/protocol/request.h"

#include "compiler/support/text.h"
#include "runtime/region/chunk.h"
#include "runtime/world/outlines.h"

#include <fmt/format.h>

namespace woglac::protocol {
namespace {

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
/// else to `parseCommand`.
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

/// Reads the words of one line in turn. After a fault it keeps the first, and gives what does no harm.
class Words {
public:
    Words(std::string_view line, std::span<const ir::Output> outputs) : outputs_(outputs) {
        for (const char* at = std::find_if_not(line.begin(), line.end(), isBlank); at != line.end();) {
            words_.emplace_back(at, std::find_if(at, line.end(), isBlank));
            at = std::find_if_not(words_.back().end(), line.end(), isBlank);
        }
    }

    std::size_t left() const { return words_.size() - next_; }
    std::string_view word() { return left() > 0 ? words_[next_++] : std::string_view(); }
    /// Takes the last word, as the size of what follows the line even if that has a fault.
    u64 payloadBytes() {
        const std::string_view text = left() > 0 ? words_.back() : "";
        const std::optional<u64> bytes = parseWhole<u64>(text);
        words_.resize(words_.size() - (left() > 0 ? 1 : 0));
        require(bytes.has_value(), "{} is not a number of bytes", quoted(text));
        return payloadBytes_ = bytes.value_or(0);
    }

    bool isOnly(std::string_view word) const { return left() == 1 && words_[next_] == word; }

    template <class... Args>
    void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
        if (!holds && !fault_)
            fault_ = {fmt::format(format, std::forward<Args>(args)...)};
    }

    void expect(std::size_t least, std::size_t most, std::string_view form) {
        require(left() >= least && left() <= most, "too {} words; expected {}", left() < least ? "few" : "many", form);
    }

    i32 coordinate() {
        const std::string_view text = word();
        const std::optional<i32> number = parseWhole<i32>(text);
        if (!number)
            require(false, "the coordinate {} is not a 32-bit integer", quoted(text));
        return number.value_or(0);
    }

    /// Null after a fault.
    const ir::Output* output(Request& request) {
        const std::string_view name = word();
        const auto found = std::ranges::find(outputs_, name, &ir::Output::name);
        request.output = static_cast<u32>(found - outputs_.begin());
        if (found == outputs_.end() && !fault_)
            fault_ = unknownExport(name, outputs_);
        return fault_ ? nullptr : &*found;
    }

    /// Null after a fault.
    const ir::Output* outputOf(const Request& request) const { return fault_ ? nullptr : &outputs_[request.output]; }

    /// They may come in either order.
    Options options() {
        constexpr std::string_view kStep = "step=";
        Options options;
        while (left() > 0) {
            const std::string_view text = word();
            const bool setsStep = text.starts_with(kStep);
            if (!setsStep && text != "bare")
                require(false, "unknown option {}; only step=N and bare may follow", quoted(text));
            require(!std::exchange(setsStep ? options.hasStep : options.isBare, true), "{} is given twice",
                    setsStep ? "the step" : "bare");
            const i64 step = setsStep ? parseWhole<i64>(text.substr(kStep.size())).value_or(0) : options.detail().step;
            if (isStep(step))
                options.stepBits = std::countr_zero(static_cast<u64>(step));
            else
                require(false, "the step {} is not a power of two from 1 to {}", quoted(text.substr(kStep.size())),
                        kLargestStep);
        }
        return options;
    }

    Line finish(Line line) const { return fault_ ? BadRequest{fault_->message, payloadBytes_} : std::move(line); }

private:
    std::span<const ir::Output> outputs_;
    std::vector<std::string_view> words_;
    std::size_t next_ = 0;
    u64 payloadBytes_ = 0;
    std::optional<BadRequest> fault_;
};

Request parseData(Words& words, bool hasType) {
    Request request{{words.coordinate(), words.coordinate(), words.coordinate()}};
    if (const ir::Output* output = words.output(request); output != nullptr && hasType) {
        const std::string_view type = words.word();
        if (recordBytes(output->type) == 0)
            words.require(false, "'{}' is a {}, which cannot be sent", shownName(*output), nameOf(output->type));
        if (type != nameOf(output->type))
            words.require(false, "'{}' has the type {}, not {}", shownName(*output), nameOf(output->type),
                          quoted(type));
    }
    request.options = words.options();
    request.origin = request.options.detail().originOf(request.origin);
    return request;
}

Edit parseEdit(Words& words) {
    words.expect(6, 6, "setData X Y Z EXPORT TYPE BYTES");
    const u64 bytes = words.payloadBytes();
    const Request chunk = parseData(words, true);
    if (const ir::Output* output = words.outputOf(chunk)) {
        const u64 one = recordBytes(output->type);
        words.require(bytes % one == 0 && region::isValueCount(bytes / one), "a chunk of '{}' takes {} bytes, not {}",
                      shownName(*output), payloadBytes(*output), bytes);
    }
    return {chunk.origin, chunk.output, bytes};
}

Request parseSurface(Words& words) {
    words.expect(5, 7, "getSurface X Y EXPORT ZLOW ZHIGH [step=N] [bare]");
    Request request{{words.coordinate(), words.coordinate(), 0}};
    if (const ir::Output* output = words.output(request); output != nullptr && output->type != Type::Block)
        words.require(false, "'{}' is a {}, and only a Block has a surface", shownName(*output), nameOf(output->type));
    const i32 lowest = words.coordinate(), highest = words.coordinate();
    words.require(lowest <= highest, "ZLOW, {}, is above ZHIGH, {}", lowest, highest);
    words.require(i64{highest} - lowest <= kTallestSurfaceSearch, "ZLOW and ZHIGH are {} apart, above the limit of {}",
                  i64{highest} - lowest, kTallestSurfaceSearch);
    request.options = words.options();
    request.origin = request.options.detail().originOf(request.origin);
    request.origin[2] = lowest;
    request.kind = Request::Surface{highest};
    return request;
}

Request parseStructures(Words& words) {
    words.expect(5, 5, "getStructures X0 Y0 X1 Y1 EXPORT");
    Request request{{words.coordinate(), words.coordinate(), 0}};
    std::array<i64, 2> reach{};
    for (int axis = 0; axis < 2; ++axis) {
        reach[axis] = i64{words.coordinate()} - request.origin[axis];
        words.require(std::abs(reach[axis]) < kLongestOutlinedSide,
                      "the rectangle is {} blocks along {}, above the limit of {}", std::abs(reach[axis]) + 1,
                      "xy"[axis], kLongestOutlinedSide);
    }
    words.output(request);
    request.kind = Request::Structures{static_cast<std::int16_t>(reach[0]), static_cast<std::int16_t>(reach[1])};
    return request;
}

Focus parseFocus(Words& words) {
    words.require(words.left() % 2 == 0, "a point lacks its Y; expected focus X Y [X Y ...]");
    words.require(words.left() <= 2 * kMostFocusPoints, "there are {} points, above the limit of {}", words.left() / 2,
                  kMostFocusPoints);
    Focus focus;
    while (words.left() > 0)
        focus.points.push_back({words.coordinate(), words.coordinate()});
    return focus;
}

Line parseCommand(Words& words) {
    const std::string_view command = words.word();
    if (command == "getData") {
        words.expect(5, 7, "getData X Y Z EXPORT TYPE [step=N] [bare]");
        return parseData(words, true);
    }
    if (command == "setData")
        return parseEdit(words);
    if (command == "getSurface")
        return parseSurface(words);
    if (command == "getStructures")
        return parseStructures(words);
    if (command == "focus")
        return parseFocus(words);
    if (command == "cancel") {
        if (words.isOnly("all"))
            return Cancel{};
        words.expect(4, 6, "cancel X Y Z EXPORT [step=N] [bare], or cancel all");
        return Cancel{parseData(words, false)};
    }
    if (command == "save" || command == "getInfo") {
        words.expect(0, 0, fmt::format("{} alone", command));
        return command == "save" ? Line(SaveRequest{}) : InfoRequest{};
    }
    return command.empty() ? Line(BlankLine{}) : BadRequest{fmt::format("unknown command {}", quoted(command))};
}

} // namespace

std::string toString(Options options) {
    return (options.hasStep ? fmt::format(" step={}", options.detail().step) : "") + (options.isBare ? " bare" : "");
}

Line parseLine(std::string_view line, std::span<const ir::Output> outputs) {
    if (line.ends_with('\r'))
        line.remove_suffix(1);
    if (line.size() > kMaxLineBytes)
        return BadRequest{"the line is longer than the limit of 4 KiB"};
    if (const std::optional<Request> request = parseUsualRequest(line, outputs))
        return *request;
    Words words(withoutBom(line), outputs);
    return words.finish(parseCommand(words));
}

} // namespace woglac::protocol
