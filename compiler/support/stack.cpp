#include "compiler/support/stack.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#if defined(WOGLAC_ADDRESS_SANITIZER)
#include <sanitizer/common_interface_defs.h>
#elif defined(WOGLAC_THREAD_SANITIZER)
#include <sanitizer/tsan_interface.h>
#elif defined(_WIN32)
#include "compiler/support/platform_windows.h"
#endif

#include <exception>
#include <utility>

namespace woglac {
namespace {

namespace context = boost::context;

/// One of the two stacks of a visit, with what a sanitizer or the system knows it by.
struct Side {
    const void* bottom = nullptr;
    std::size_t size = 0;
    void* state = nullptr;
};

// Sanitizers and Wine must hear of each switch. `from` is null for the last, after which that side is never resumed.
#if defined(WOGLAC_ADDRESS_SANITIZER)
void depart(Side* from, Side& to) { __sanitizer_start_switch_fiber(from ? &from->state : nullptr, to.bottom, to.size); }
void arrive(Side& from, Side& at) { __sanitizer_finish_switch_fiber(at.state, &from.bottom, &from.size); }
#elif defined(WOGLAC_THREAD_SANITIZER)
void depart(Side* from, Side& to) {
    void* current = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.state ? to.state : __tsan_create_fiber(0), 0);
    if (from)
        from->state = current;
    else
        __tsan_destroy_fiber(current);
}
void arrive(Side&, Side&) {}
#elif defined(_WIN32)
void depart(Side* from, Side&) {
    if (from)
        from->state = platform::handlerChain();
}
void arrive(Side&, Side& at) {
    const bool isNew = at.size > 0 && at.state == nullptr;
    platform::handlerChain() = isNew ? platform::emptyChain() : static_cast<EXCEPTION_REGISTRATION_RECORD*>(at.state);
}
#else
void depart(Side*, Side&) {}
void arrive(Side&, Side&) {}
#endif

/// One call of `Stack::run`.
struct Visit {
    Side own, callers;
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
    const context::stack_context memory = context::protected_fixedsize_stack(kBytes).allocate();
    top_ = static_cast<std::byte*>(memory.sp);
    size_ = memory.size;
}

Stack::~Stack() {
    context::stack_context memory = contextOf(top_, size_);
    context::protected_fixedsize_stack().deallocate(memory);
}

void Stack::run(const std::function<void()>& work) {
    Visit visit{.own = {top_ - size_, size_}};
    context::fiber inner(std::allocator_arg, Borrowed{contextOf(top_, size_)}, [&](context::fiber&& caller) {
        arrive(visit.callers, visit.own);
        visit.caller = std::move(caller);
        attempt(work, visit);
        depart(nullptr, visit.callers);
        return std::move(visit.caller);
    });
    while (inner) {
        Visit* outer = enter(&visit);
        depart(&visit.callers, visit.own);
        inner = std::move(inner).resume();
        arrive(visit.own, visit.callers);
        enter(outer);
        if (visit.callback != nullptr)
            attempt([&] { onHostStack(*visit.callback); }, visit);
        visit.callback = nullptr;
    }
    rethrowFailure(visit);
}

bool hasStackRoom(std::size_t bytes) {
    const Visit* visit = innermost;
    return visit != nullptr && __builtin_frame_address(0) > static_cast<const std::byte*>(visit->own.bottom) + bytes;
}

void onHostStack(const std::function<void()>& callback) {
    Visit* visit = innermost;
    if (visit == nullptr)
        return callback();
    visit->callback = &callback;
    depart(&visit->own, visit->callers);
    visit->caller = std::move(visit->caller).resume();
    arrive(visit->callers, visit->own);
    rethrowFailure(*visit);
}

} // namespace woglac
