#pragma once

#include "runtime/engine/worker.h"

#include <functional>

namespace woglac::protocol {

struct ServerOptions {
    unsigned threads = 1;
    bool errorReplies = false;
    bool splices = true;
    bool groupsSquares = true;
    std::function<void(std::string_view)> complain; ///< Takes one line, without its newline.

    /// Gets a chunk in some other way than by generating it. `payload` has room for 4096 values.
    std::function<ir::Produced(engine::Worker&, const ir::Output&, Int3 origin, std::byte* payload)> produce;
    /// Makes all that was produced durable, or throws why it cannot. Without it, `save` is a bad request.
    std::function<void()> save;
};

/// Answers requests from stdin on stdout, until the one ends or the other is closed, and gives whether all went well.
/// Expects `platform::prepareStandardStreams`.
bool serve(engine::Engine& engine, const ServerOptions& options);

} // namespace woglac::protocol
