#include "runtime/engine/code.h"

#include "compiler/support/stack.h"

namespace woglac::engine {
namespace {

/// LLVM's time grows faster than a kernel does, and compiled kernels keep their buffers on the stack.
constexpr std::size_t kMostCompiledInstructions = 60'000, kMostStackWords = 64 << 10;

bool canBeCompiled(const ir::Kernel& kernel) {
    std::size_t words = 0;
    for (const ir::Instruction& instruction : kernel.code)
        words += instruction.op == ir::Op::Buffer ? instruction.as<ir::Size>().words : 0;
    return kernel.code.size() <= kMostCompiledInstructions && words <= kMostStackWords;
}

} // namespace

Code::Code(const ir::Plan& plan, std::unique_ptr<ir::Backend> backend, u32 callsUntilHot)
    : plan_(plan), backend_(std::move(backend)), states_(plan.kernels.size()) {
    for (ir::KernelId id : states_.ids())
        if (backend_ && canBeCompiled(plan.kernels[id]))
            states_[id].callsUntilHot = plan.kernels[id].shape == ir::Shape::Point ? callsUntilHot : 0;
}

bool Code::compile(ir::KernelId kernel, bool waits) {
    State& state = states_[kernel];
    const std::unique_lock lock =
        waits ? std::unique_lock(state.compiling) : std::unique_lock(state.compiling, std::try_to_lock);
    if (lock && state.function.load() == nullptr)
        state.function = withStack([&] { return backend_->compile(plan_.kernels[kernel]); });
    return lock.owns_lock();
}

void Code::compileAll() {
    for (ir::KernelId kernel : states_.ids())
        if (states_[kernel].callsUntilHot == 0)
            compile(kernel, true);
}

void Code::runCold(ir::KernelId kernel, const ir::Invocation& call) {
    State& state = states_[kernel];
    if (state.callsUntilHot != 0) {
        if (state.callsUntilHot != kNever && state.calls.fetch_add(1, std::memory_order_relaxed) == state.callsUntilHot)
            compile(kernel, true);
        return interpret(plan_.kernels[kernel], call);
    }
    // Rather than wait for the thread that is compiling this kernel, compile others that will be wanted soon.
    if (!compile(kernel, false)) {
        for (ir::KernelId other : states_.ids())
            if (states_[other].callsUntilHot == 0 && state.function.load() == nullptr)
                compile(other, false);
        compile(kernel, true);
    }
    state.function.load()(&call);
}

} // namespace woglac::engine
