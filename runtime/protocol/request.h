#pragma once

#include "compiler/plan/plan.h"

#include <variant>

namespace woglac::protocol {

constexpr std::size_t kMaxLineBytes = 4096;

struct Request {
    Int3 origin; ///< Aligned to a chunk.
    u32 output;  ///< Index into the plan's outputs.

    bool operator==(const Request&) const = default;
};

/// What is wrong with a line, as one line of plain text.
struct BadRequest {
    std::string message;
};

struct BlankLine {};

struct SaveRequest {};

using Line = std::variant<BlankLine, Request, SaveRequest, BadRequest>;

/// Parses one line, without its line feed.
Line parseLine(std::string_view line, std::span<const ir::Output> outputs);

/// Cuts a stream of bytes into lines, keeping no more of a line than it takes to know that it is too long.
class LineSplitter {
public:
    /// Calls `onLine` for each line that `bytes` completes.
    template <class OnLine>
    void feed(std::string_view bytes, OnLine onLine) {
        for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
            if (partial_.empty()) {
                onLine(bytes.substr(0, end));
            } else {
                keep(bytes.substr(0, end));
                finish(onLine);
            }
        }
        keep(bytes);
    }

    /// Gives a last line that has no line feed.
    template <class OnLine>
    void finish(OnLine onLine) {
        if (!partial_.empty())
            onLine(partial_);
        partial_.clear();
    }

private:
    // Two bytes over the limit, since one may be a carriage return.
    void keep(std::string_view bytes) { partial_ += bytes.substr(0, kMaxLineBytes + 2 - partial_.size()); }

    std::string partial_;
};

} // namespace woglac::protocol
