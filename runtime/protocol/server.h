#pragma once

#include "compiler/plan/plan.h"

#include <functional>
#include <memory>

namespace woglac::protocol {

/// Where one worker thread gets its chunks.
class ChunkSource {
public:
    virtual ~ChunkSource() = default;
    /// `payload` has room for 4096 values.
    virtual ir::Produced produce(const ir::Output& output, Int3 origin, std::byte* payload) = 0;
};

struct ServerOptions {
    int input = 0, output = 1; ///< File descriptors.
    unsigned threads = 1;
    bool errorReplies = false;
    bool splices = true;
    std::function<std::unique_ptr<ChunkSource>()> makeSource;
    std::function<void(std::string_view)> complain; ///< Takes one line, without its newline.
    /// Makes all that was produced durable, or throws why it cannot. Without it, `save` is a bad request.
    std::function<void()> save;
};

/// Answers requests until the input ends or the output is closed, and gives whether all went well.
/// `SIGPIPE` must be ignored.
bool serve(std::span<const ir::Output> outputs, const ServerOptions& options);

} // namespace woglac::protocol
