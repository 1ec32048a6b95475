#include "compiler/support/stack.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <sanitizer/asan_interface.h>

#include <exception>
#include <utility>

namespace woglac {
namespace {

namespace context = boost::context;

/// No more than a usual stack: ThreadSanitizer cannot follow over 65,536 calls on one.
constexpr std::size_t kStackBytes = std::size_t{8} << 20;
/// A kernel with its tables, or a pass of LLVM.
constexpr std::size_t kRoomBytes = std::size_t{1} << 20;

struct Extent {
    const void* bottom = nullptr;
    std::size_t size = 0;
};

/// AddressSanitizer must hear of each switch.
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
void leaveFor(const Extent& next) { __sanitizer_start_switch_fiber(nullptr, next.bottom, next.size); }
void arriveFrom(Extent& last) { __sanitizer_finish_switch_fiber(nullptr, &last.bottom, &last.size); }
#else
void leaveFor(const Extent&) {}
void arriveFrom(Extent&) {}
#endif

/// One call of `Stack::run`.
struct Visit {
    Extent own, callers;
    context::fiber caller;
    const std::function<void()>* callback = nullptr; ///< Set while the work waits for it.
    std::exception_ptr failure;
};

thread_local Visit* innermost = nullptr;

/// Never inlined, since a fiber may come back from a callback on another thread, with other thread-locals.
[[gnu::noinline]] Visit* enter(Visit* visit) { return std::exchange(innermost, visit); }

void attempt(const std::function<void()>& work, Visit& visit) noexcept {
    try {
        work();
    } catch (...) {
        visit.failure = std::current_exception();
    }
}

void rethrowFailure(Visit& visit) {
    if (visit.failure)
        std::rethrow_exception(std::exchange(visit.failure, nullptr));
}

/// Lends Boost a stack that outlives its fiber.
struct Borrowed {
    context::stack_context memory;

    context::stack_context allocate() const { return memory; }
    void deallocate(context::stack_context&) const {}
};

context::stack_context contextOf(std::byte* top, std::size_t size) {
    context::stack_context memory;
    memory.sp = top;
    memory.size = size;
    return memory;
}

} // namespace

Stack::Stack() {
    const context::stack_context memory = context::protected_fixedsize_stack(kStackBytes).allocate();
    top_ = static_cast<std::byte*>(memory.sp);
    size_ = memory.size;
}

Stack::~Stack() {
    ASAN_UNPOISON_MEMORY_REGION(top_ - size_, size_);
    context::stack_context memory = contextOf(top_, size_);
    context::protected_fixedsize_stack().deallocate(memory);
}

void Stack::run(const std::function<void()>& work) {
    Visit visit{.own = {top_ - size_, size_}};
    context::fiber inner(std::allocator_arg, Borrowed{contextOf(top_, size_)}, [&](context::fiber&& caller) {
        arriveFrom(visit.callers);
        visit.caller = std::move(caller);
        attempt(work, visit);
        leaveFor(visit.callers);
        return std::move(visit.caller);
    });
    while (inner) {
        Visit* outer = enter(&visit);
        leaveFor(visit.own);
        inner = std::move(inner).resume();
        arriveFrom(visit.own);
        enter(outer);
        if (const std::function<void()>* callback = std::exchange(visit.callback, nullptr))
            attempt([callback] { onHostStack(*callback); }, visit);
    }
    rethrowFailure(visit);
}

bool hasStackRoom() {
    const Visit* visit = innermost;
    return visit != nullptr &&
           __builtin_frame_address(0) > static_cast<const std::byte*>(visit->own.bottom) + kRoomBytes;
}

void onHostStack(const std::function<void()>& callback) {
    Visit* visit = innermost;
    if (visit == nullptr)
        return callback();
    visit->callback = &callback;
    leaveFor(visit->callers);
    visit->caller = std::move(visit->caller).resume();
    arriveFrom(visit->callers);
    rethrowFailure(*visit);
}

} // namespace woglac
