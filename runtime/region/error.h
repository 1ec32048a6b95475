#pragma once

#include "compiler/support/types.h"

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace woglac::region {

enum class ErrorCode : u8 {
    Truncated,
    BadMagic,
    UnsupportedVersion,
    PayloadTooLarge,
    ChecksumMismatch,
    Malformed,
    CorruptIndex,
    Locked,
    ReadOnly,
    Closed,
    InvalidArgument,
    Io,
};

/// What this library throws. The message is ready to print: it names the place, as far as it is known, and the cause.
struct StoreError : std::runtime_error {
    StoreError(ErrorCode kind, const std::string& message, u64 expectedValue = 0, u64 foundValue = 0)
        : std::runtime_error(message), code(kind), expected(expectedValue), found(foundValue) {}

    /// The same error, with a place such as a file's name before its message.
    [[nodiscard]] StoreError at(std::string_view place) const {
        return {code, fmt::format("{}: {}", place, what()), expected, found};
    }

    ErrorCode code;
    /// Set for BadMagic (the four bytes as a little-endian number) and UnsupportedVersion.
    u64 expected;
    /// Set for the same two, and to the offending length for PayloadTooLarge.
    u64 found;
};

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    throw StoreError(code, fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void failTooLarge(std::string_view things, u64 count, u64 limit) {
    throw StoreError(ErrorCode::PayloadTooLarge, fmt::format("{} {} exceed the limit of {}", count, things, limit), 0,
                     count);
}

/// Reports a lack of memory as it does a full disk: both may pass, and neither says anything of the stored data.
template <class Body>
auto withOutOfMemoryAsIo(const Body& body) {
    try {
        return body();
    } catch (const std::bad_alloc&) {
        fail(ErrorCode::Io, "out of memory");
    }
}

/// For a job whose steps go on after one has failed.
class FirstError {
public:
    template <class Step>
    void attempt(const Step& step) {
        try {
            step();
        } catch (...) {
            if (!first_)
                first_ = std::current_exception();
        }
    }

    void rethrow() const {
        if (first_)
            std::rethrow_exception(first_);
    }

private:
    std::exception_ptr first_;
};

} // namespace woglac::region
