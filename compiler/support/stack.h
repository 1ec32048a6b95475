#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>

/// A host may call from a small stack or a fiber, and some recursions are as deep as the program is long. So work runs
/// on stacks of our own, whose size we know. Moving to one takes a few nanoseconds, and stays on the same thread.
namespace woglac {

/// Mapped whole, but only the pages that get used take memory; Windows counts all against its commit limit. Making one
/// takes a few system calls.
class Stack {
public:
    /// No more than a usual stack: ThreadSanitizer cannot follow over 65,536 calls on one.
    static constexpr std::size_t kBytes = std::size_t{8} << 20;
    /// Enough for whatever runs between two checks: a kernel with its tables, or a pass of LLVM.
    static constexpr std::size_t kUsualRoom = std::size_t{1} << 20;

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

/// Whether the caller is on one of our stacks, with that much of it left.
bool hasStackRoom(std::size_t bytes = Stack::kUsualRoom);

/// Calls `work`, on a new stack unless this one has room. A recursion that goes through here is bounded by memory
/// alone.
template <class Work>
auto withStack(Work&& work, std::size_t room = Stack::kUsualRoom) {
    if (hasStackRoom(room)) [[likely]]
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
