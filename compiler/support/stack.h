#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>

/// A host may call from a small stack or a fiber, and some recursions are as deep as the program is long. So work runs
/// on stacks of our own, whose size we know. Moving to one takes a few nanoseconds, and stays on the same thread.
namespace woglac {

/// 8 MiB of address space, of which only the pages that get used take memory.
class Stack {
public:
    Stack();
    ~Stack();
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;

    /// Runs `work` on this stack, which must be idle, and rethrows what it throws.
    void run(const std::function<void()>& work);

private:
    std::byte* top_;
    std::size_t size_;
};

/// Whether the caller is on one of our stacks, with room for whatever runs between two checks.
bool hasStackRoom();

/// Calls `work`, on a new stack unless this one has room. A recursion that goes through here is bounded by memory
/// alone.
template <class Work>
auto withStack(Work&& work) {
    if (hasStackRoom()) [[likely]]
        return work();
    if constexpr (std::is_void_v<decltype(work())>) {
        Stack().run(std::ref(work));
    } else {
        std::optional<decltype(work())> result;
        Stack().run([&] { result.emplace(work()); });
        return std::move(*result);
    }
}

/// Runs `callback` on the stack that the outermost caller came from. Hosts in languages such as Go and Java need
/// their callbacks there, and a fiber may yield in one.
void onHostStack(const std::function<void()>& callback);

} // namespace woglac
