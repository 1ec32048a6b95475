#include "tools/lsp/channel.h"

#include "compiler/support/text.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

namespace woglac::lsp {
namespace {

constexpr std::size_t kLongestHeader = 4096, kLongestMessageMiB = 128;
constexpr std::string_view kEndOfHeader = "\r\n\r\n", kLength = "Content-Length:";

std::size_t lengthIn(std::string_view header) {
    std::optional<std::size_t> length;
    for (const std::string_view line : splitLines(header))
        if (boost::istarts_with(line, kLength))
            length = parseWhole<std::size_t>(trimmed(line.substr(kLength.size())));
    if (!length)
        throw std::runtime_error("a message has no Content-Length; this command is for an editor to start");
    if (*length > kLongestMessageMiB << 20)
        throw std::runtime_error(fmt::format("a message is longer than the limit of {} MiB", kLongestMessageMiB));
    return *length;
}

} // namespace

std::optional<std::string> Channel::take() {
    const std::string_view start = std::string_view(arrived_).substr(0, kLongestHeader);
    const std::size_t headerBytes = start.find(kEndOfHeader);
    if (headerBytes == std::string_view::npos && start.size() == kLongestHeader)
        throw std::runtime_error(fmt::format("a header is longer than the limit of {} bytes", kLongestHeader));
    if (headerBytes == std::string_view::npos)
        return std::nullopt;
    const std::size_t first = headerBytes + kEndOfHeader.size(), length = lengthIn(start.substr(0, headerBytes));
    if (arrived_.size() < first + length)
        return std::nullopt;
    std::string message = arrived_.substr(first, length);
    arrived_.erase(0, first + length);
    return message;
}

bool Channel::wait() {
    std::vector<char> buffer(256 << 10);
    const std::size_t bytes = input_.read(buffer).bytes;
    arrived_.append(buffer.data(), bytes);
    return bytes > 0;
}

void Channel::send(std::string_view message) {
    const std::string whole = fmt::format("{} {}{}{}", kLength, message.size(), kEndOfHeader, message);
    platform::Piece piece{reinterpret_cast<const std::byte*>(whole.data()), whole.size()};
    // If the client has gone, the next `wait` tells.
    for (std::span rest(&piece, 1); !rest.empty();)
        if (writeSome(platform::Stream::Output, rest, platform::Transfer::Copy) != std::errc{})
            return;
}

} // namespace woglac::lsp
