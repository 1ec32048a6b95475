#pragma once

#include "runtime/protocol/replies.h"

namespace woglac::protocol {

struct ServerOptions {
    unsigned threads = 1;
    bool errorReplies = false;
    bool compactReplies = false;
    bool splices = true;
    bool groupsSquares = true;
    std::function<void(std::string_view)> complain; ///< Takes one line, without its newline.

    std::function<std::string()> describe; ///< Gives the JSON for `getInfo`. It is called at most once.
    Produce produce;
    /// Keeps a chunk for `produce` to give from now on, or throws why it cannot. Without it, `setData` is a bad
    /// request.
    std::function<void(const ir::Output&, Int3 origin, std::span<const std::byte>)> edit;
    /// Makes all that was produced or edited durable, or throws why it cannot. Without it, `save` is a bad request.
    std::function<void()> save;
};

/// Answers requests from stdin on stdout, until the one ends or the other is closed, and gives whether all went well.
/// Expects `platform::prepareStandardStreams`.
bool serve(Generator& generator, const ServerOptions& options);

} // namespace woglac::protocol
