#pragma once

#include "compiler/ir/plan.h"

#include <functional>
#include <memory>

namespace woglac::protocol {

/// Where one worker thread gets its chunks.
class ChunkSource {
public:
    virtual ~ChunkSource() = default;
    /// Writes a reply's payload, or leaves it and gives the one block that fills a 3D chunk.
    virtual std::optional<u16> produce(const ir::Output& output, Int3 origin, std::byte* payload) = 0;
};

struct ServerOptions {
    int input = 0, output = 1; ///< File descriptors.
    unsigned threads = 1;
    bool errorReplies = false;
    bool splices = true;
    std::function<std::unique_ptr<ChunkSource>()> makeSource;
    std::function<void(std::string_view)> complain; ///< Takes one line, without its newline.
};

/// Answers requests until the input ends or the output is closed, and gives whether all went well.
/// `SIGPIPE` must be ignored.
bool serve(std::span<const ir::Output> outputs, const ServerOptions& options);

} // namespace woglac::protocol
