#pragma once

#include "compiler/support/platform.h"

#include <optional>

namespace woglac::lsp {

/// The protocol's messages on stdin and stdout, each behind its header.
class Channel {
public:
    /// The next message that has arrived whole. Throws a `std::runtime_error` for a header that cannot be followed.
    std::optional<std::string> take();
    /// Waits for more to arrive. Gives false once the client has gone.
    bool wait();
    static void send(std::string_view message);

private:
    platform::InputReader input_;
    std::string arrived_;
};

} // namespace woglac::lsp
