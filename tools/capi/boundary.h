#pragma once

#include "compiler/support/platform.h"
#include "tools/capi/woglac.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>

/// What stands between a host's call and the engine: checks on arguments, and the state that the engine relies on.
namespace woglac::capi {

struct Refusal : std::runtime_error {
    Refusal(woglac_status kind, const std::string& message) : std::runtime_error(message), status(kind) {}

    woglac_status status;
};

template <class... Args>
[[noreturn]] void badArgument(fmt::format_string<Args...> format, Args&&... args) {
    throw Refusal(WOGLAC_ERROR_ARGUMENT, fmt::format(format, std::forward<Args>(args)...));
}

template <class T>
T* required(T* pointer, std::string_view name) {
    if (pointer == nullptr)
        badArgument("{} is null", name);
    return pointer;
}

template <class T>
std::span<const T> arrayOf(const T* items, std::size_t count, std::string_view name) {
    return {count > 0 ? required(items, name) : items, count};
}

inline void checkFlags(uint64_t flags, uint64_t known, std::string_view name = "options.flags") {
    if ((flags & ~known) != 0)
        badArgument("{} has bits that release {} does not know: {:#x}", name, woglac_version(), flags & ~known);
}

/// The `size` of a structure that may grow. `firstSize` is the one that it had when it was first released.
template <class Structure>
std::size_t checkedSize(const Structure* given, std::size_t firstSize, std::string_view name) {
    constexpr std::size_t kLargestSize = 4096;
    const std::size_t size = required(given, name)->size;
    if (size < firstSize || size > kLargestSize)
        badArgument("{}.size is {}; set it to the size of the structure", name, size);
    return size;
}

/// Reads options that a host may have compiled against another release's header. Members that it lacks are zero, and
/// members that we lack must be.
template <class Options>
Options readOptions(const Options* given, std::size_t firstSize, std::string_view name = "options") {
    const std::size_t size = checkedSize(given, firstSize, name);
    const std::span bytes(reinterpret_cast<const char*>(given), size);
    const std::size_t known = std::min(size, sizeof(Options));
    if (std::ranges::any_of(bytes.subspan(known), std::identity()))
        badArgument("the {} set a member that release {} does not know", name, woglac_version());
    Options options{};
    std::memcpy(&options, given, known);
    return options;
}

/// Turns the exception that is being handled into a status and this thread's last error.
woglac_status reportException() noexcept;

/// Runs the body of a public function. The host's thread may have any floating-point mode.
template <class Body>
woglac_status guarded(const Body& body) noexcept {
    const platform::DefaultFloatingPoint mode;
    try {
        body();
        return WOGLAC_OK;
    } catch (...) {
        return reportException();
    }
}

} // namespace woglac::capi
