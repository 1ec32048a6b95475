#pragma once

#include <functional>
#include <optional>
#include <type_traits>

namespace woglac {

bool isStackLow();

/// Runs `work` on a new thread with a large stack, waits for it, and rethrows what it threw.
void runOnFreshStack(const std::function<void()>& work);

/// Calls `work`, moving to a fresh stack first if this one is nearly used up. A recursion whose depth follows the
/// program's, as along a chain of ten thousand variables, goes through here and is then bounded by memory alone.
template <class Work>
auto withStack(Work&& work) {
    if (!isStackLow()) [[likely]]
        return work();
    if constexpr (std::is_void_v<decltype(work())>) {
        runOnFreshStack(work);
    } else {
        std::optional<decltype(work())> result;
        runOnFreshStack([&] { result.emplace(work()); });
        return std::move(*result);
    }
}

} // namespace woglac
