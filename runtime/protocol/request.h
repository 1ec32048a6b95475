#pragma once

#include "runtime/world/generator.h"

#include <variant>

namespace woglac::protocol {

constexpr std::size_t kMaxLineBytes = 4096;

constexpr std::size_t kMostFocusPoints = 64;

/// What may follow a request, and is repeated in its reply.
struct Options {
    u8 stepBits = 0; ///< The step's logarithm.
    bool hasStep = false, isBare = false;

    Detail detail() const { return {1 << stepBits, isBare}; }
    bool isPlain() const { return stepBits == 0 && !isBare; }
    bool operator==(const Options&) const = default;
};

/// As they stand in a line, each after a blank.
std::string toString(Options options);

/// Millions may be waiting, so it is small.
struct Request {
    struct Data {
        bool operator==(const Data&) const = default;
    };
    /// From the origin's z up.
    struct Surface {
        i32 highest;
        bool operator==(const Surface&) const = default;
    };
    /// Between the origin and the corner this far from it.
    struct Structures {
        std::int16_t east, north;
        bool operator==(const Structures&) const = default;
    };

    Int3 origin; ///< Rounded down as far as the kind demands.
    u32 output;  ///< Index into the plan's outputs.
    Options options;
    bool isTaken = false; ///< For the queue.
    std::variant<Data, Surface, Structures> kind;

    bool isData() const { return std::holds_alternative<Data>(kind); }
    bool operator==(const Request&) const = default;
};

struct Focus {
    std::vector<std::array<i32, 2>> points;
};

struct Cancel {
    std::optional<Request> request; ///< Or else all.
};

/// What is wrong with a line, as one line of plain text.
struct BadRequest {
    std::string message;
    u64 payloadBytes = 0; ///< What follows the line, and is to be skipped.
};

/// A payload of this many bytes follows the line.
struct Edit {
    Int3 origin;
    u32 output;
    u64 payloadBytes;
};

struct BlankLine {};

struct SaveRequest {};

struct InfoRequest {};

using Line = std::variant<BlankLine, Request, SaveRequest, InfoRequest, Focus, Cancel, Edit, BadRequest>;

/// Parses one line, without its line feed.
Line parseLine(std::string_view line, std::span<const ir::Output> outputs);

/// Cuts a stream of bytes into lines and payloads, keeping no more of a line than it takes to know that it is too long.
class LineSplitter {
public:
    /// Calls `onLine` for each line that `bytes` completes, and `onPayload` for each piece of a payload.
    template <class OnLine, class OnPayload>
    void feed(std::string_view bytes, OnLine onLine, OnPayload onPayload) {
        while (!bytes.empty()) {
            if (payloadLeft_ > 0) {
                const std::string_view piece = bytes.substr(0, payloadLeft_);
                bytes.remove_prefix(piece.size());
                payloadLeft_ -= piece.size();
                onPayload(piece);
                continue;
            }
            const std::size_t end = bytes.find('\n');
            if (end == std::string_view::npos)
                return keep(bytes);
            if (partial_.empty()) {
                onLine(bytes.substr(0, end));
            } else {
                keep(bytes.substr(0, end));
                finish(onLine);
            }
            bytes.remove_prefix(end + 1);
        }
    }

    /// For `onLine` to call.
    void expectPayload(u64 bytes) { payloadLeft_ = bytes; }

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
    u64 payloadLeft_ = 0;
};

} // namespace woglac::protocol
