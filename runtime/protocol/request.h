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
};

struct BlankLine {};

struct SaveRequest {};

struct InfoRequest {};

using Line = std::variant<BlankLine, Request, SaveRequest, InfoRequest, Focus, Cancel, BadRequest>;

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
