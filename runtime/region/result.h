#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace woglac::region {

enum class ErrorCode : uint8_t {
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

struct Error {
    ErrorCode code;
    /// Ready to print: it names the place, as far as it is known, and the cause.
    std::string message;
    /// Set for BadMagic (the four bytes as a little-endian number) and UnsupportedVersion.
    uint64_t expected = 0;
    /// Set for the same two, and to the offending length for PayloadTooLarge.
    uint64_t found = 0;

    [[nodiscard]] Error at(std::string_view place) const {
        return {code, fmt::format("{}: {}", place, message), expected, found};
    }
};

/// How an error travels inside the library. Public functions turn it into a Result with `guarded`.
struct Failure : std::exception {
    explicit Failure(Error cause) : error(std::move(cause)) {}
    const char* what() const noexcept override { return error.message.c_str(); }

    Error error;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    throw Failure({code, fmt::format(format, std::forward<Args>(args)...)});
}

[[noreturn]] inline void failTooLarge(std::string_view things, uint64_t count, uint64_t limit) {
    throw Failure(
        {ErrorCode::PayloadTooLarge, fmt::format("{} {} exceed the limit of {}", count, things, limit), 0, count});
}

/// A value, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
public:
    Result() = default;
    Result(T value) : state(std::move(value)) {}
    Result(Error error) : state(std::move(error)) {}

    bool ok() const { return state.index() == 0; }
    const Error& error() const { return std::get<Error>(state); }

    /// Throws the error as a Failure, if there is one. So does `value`.
    void check() const {
        if (!ok())
            throw Failure(error());
    }
    const T& value() const& {
        check();
        return std::get<T>(state);
    }
    T value() && {
        check();
        return std::get<T>(std::move(state));
    }

private:
    std::variant<T, Error> state;
};

using Status = Result<std::monostate>;

/// Runs `body` and returns what it returned or threw.
template <typename Body, typename T = std::invoke_result_t<Body>>
std::conditional_t<std::is_void_v<T>, Status, Result<T>> guarded(const Body& body) {
    try {
        if constexpr (std::is_void_v<T>) {
            body();
            return {};
        } else {
            return body();
        }
    } catch (Failure& failure) {
        return std::move(failure.error);
    } catch (const std::bad_alloc&) {
        return Error{ErrorCode::Io, "out of memory"};
    }
}

/// Unwraps a result, or throws its error with the name of the file that it concerns.
template <typename T>
T valueAt(std::string_view place, Result<T> result) {
    if (!result.ok())
        throw Failure(result.error().at(place));
    return std::move(result).value();
}

} // namespace woglac::region
