#include "runtime/protocol/replies.h"

#include "runtime/protocol/outline_json.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace woglac::protocol {

void Replier::answer(const Request& request) {
    std::visit(Overloaded{[&](Request::Data) { answerData(request); },
                          [&](Request::Surface surface) { answerSurface(request, surface.highest); },
                          [&](Request::Structures reach) { answerStructures(request, reach); }},
               request.kind);
}

void Replier::answerCancelled(const Request& request) {
    replies_.addText(fmt::format("cancelled {} {}{}\n", fmt::join(request.origin, " "),
                                 generator_.outputs()[request.output].name, toString(request.options)));
}

ir::Produced Replier::produce(const Request& request, std::byte* payload) {
    if (!request.options.isPlain())
        return generator_.generate(request.output, request.origin, request.options.detail(), payload);
    const ir::Output& output = generator_.outputs()[request.output];
    if (produce_)
        return produce_(worker_, output, request.origin, payload);
    return {payloadBytes(output), worker_.generateUnlessUniform(output, request.origin, payload)};
}

/// The payload is made in place, behind a header for its usual size.
void Replier::answerData(const Request& request) {
    const ir::Output& output = generator_.outputs()[request.output];
    const std::string options = request.options == Options() ? "" : toString(request.options);
    std::byte* start = replies_.reserve();
    const auto writeHeader = [&](std::size_t size) -> std::size_t {
        char* to = reinterpret_cast<char*>(start);
        const auto [x, y, z] = request.origin;
        return fmt::format_to(to, FMT_COMPILE("data {} {} {} {} {}{}\n"), x, y, z, output.name, size, options) - to;
    };
    std::size_t headerSize = writeHeader(payloadBytes(output));
    std::byte* payload = start + headerSize;
    auto [size, onlyBlock] = produce(request, payload);
    if (isCompact_ && (onlyBlock || isOneRecord({payload, size}, recordBytes(output.type)))) {
        size = recordBytes(output.type);
        if (const std::optional<u16> block = std::exchange(onlyBlock, std::nullopt))
            std::memcpy(payload, &*block, size);
    }
    if (size != payloadBytes(output)) {
        const std::vector moved(payload, payload + size);
        headerSize = writeHeader(size);
        std::ranges::copy(moved, start + headerSize);
    }
    replies_.commit(onlyBlock ? headerSize : headerSize + size);
    if (onlyBlock)
        replies_.addUniformChunk(*onlyBlock);
}

void Replier::answerSurface(const Request& request, i32 highest) {
    engine::Surface surface;
    static_assert(sizeof surface == kColumnCells * (sizeof(i32) + sizeof(u16)));
    if (request.options.isPlain())
        worker_.findSurface(generator_.outputs()[request.output], request.origin, highest, surface);
    else
        generator_.findSurface(request.output, request.origin, highest, request.options.detail(), surface);
    replies_.addText(fmt::format("surface {} {} {} {}{}\n{}", request.origin[0], request.origin[1],
                                 generator_.outputs()[request.output].name, sizeof surface, toString(request.options),
                                 std::string_view(reinterpret_cast<const char*>(&surface), sizeof surface)));
}

void Replier::answerStructures(const Request& request, Request::Structures reach) {
    const ir::Output& output = generator_.outputs()[request.output];
    const Int3 from = request.origin, to = from + Int3{reach.east, reach.north, 0};
    std::string list = "[";
    forEachOutline(worker_, output, Box::spanning(from, to),
                   [&](const Outline& outline) { list.append(list.size() > 1 ? "," : "").append(toJson(outline)); });
    list += ']';
    list.insert(
        0, fmt::format("structures {} {} {} {} {} {}\n", from[0], from[1], to[0], to[1], output.name, list.size()));
    replies_.addText(list);
}

} // namespace woglac::protocol
