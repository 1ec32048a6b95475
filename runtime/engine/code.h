#pragma once

#include "compiler/plan/plan.h"
#include "runtime/engine/interpreter.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace woglac::engine {

/// Runs a plan's kernels, and has each compiled when that starts to pay: a tile kernel at its first call, and a point
/// kernel once it has been interpreted for about as long as compiling takes. Thread-safe.
class Code {
public:
    static constexpr u32 kNever = ~0u;

    /// Without a back end, everything is interpreted.
    Code(const ir::Plan& plan, std::unique_ptr<ir::Backend> backend, u32 callsUntilHot);

    void run(ir::KernelId kernel, const ir::Invocation& call) {
        if (const ir::KernelFunction function = states_[kernel].function.load(std::memory_order_acquire)) [[likely]]
            function(&call);
        else
            runCold(kernel, call);
    }

    /// Compiles every tile kernel now.
    void compileAll();

private:
    struct State {
        std::atomic<ir::KernelFunction> function = nullptr;
        std::atomic<u32> calls = 0;
        u32 callsUntilHot = kNever;
        std::mutex compiling;
    };

    void runCold(ir::KernelId kernel, const ir::Invocation& call);
    /// Returns at once, and false, if another thread is compiling it and `waits` is not set.
    bool compile(ir::KernelId kernel, bool waits);

    const ir::Plan& plan_;
    std::unique_ptr<ir::Backend> backend_;
    IdVector<ir::KernelId, State> states_;
};

} // namespace woglac::engine
