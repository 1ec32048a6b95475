// What a game sends down the pipe.

#include "compiler/support/text.h"
#include "runtime/protocol/request_queue.h"
#include "tests/fuzz/target.h"

#include <fmt/format.h>

#include <algorithm>

namespace woglac::fuzz {
namespace {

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

} // namespace

const Target kRequest{"request", runRequests, requestSeeds};

} // namespace woglac::fuzz
