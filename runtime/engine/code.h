#pragma once

#include "compiler/plan/plan.h"
#include "runtime/engine/scratch.h"
#include "runtime/engine/tape.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace woglac::engine {

/// When a kernel is compiled.
enum class Tiering : u8 {
    AtFirstCall,
    /// Once it has been interpreted for about as long as compiling it takes, by the thread that finds it so.
    WhenHot,
    /// Somewhat sooner, on a thread of its own, while workers go on interpreting it.
    InBackground,
};

/// Runs a plan's kernels. Most of a large world's kernels run too seldom to repay LLVM, and no first reply should wait
/// for it, so each starts in the interpreter. Thread-safe.
class Code {
public:
    /// Without a back end, all that was not built beforehand is interpreted.
    Code(const ir::Plan& plan, std::unique_ptr<ir::Backend> backend, Tiering tiering);

    /// Fills in the call's scratch memory.
    void run(ir::KernelId kernel, ir::Invocation& call, Scratch& scratch) {
        const ir::KernelFunction function = states_[kernel].function.load(std::memory_order_acquire);
        if (function == nullptr)
            return runCold(kernel, call, scratch);
        const Scratch::Lease memory(scratch, plan_.kernels[kernel].compiledScratchBytes());
        call.scratch = memory.data();
        function(&call);
    }

    /// Tells how many chunks have been generated, and how many more are known to be wanted. The more are to come, the
    /// sooner a kernel is compiled.
    void expect(u64 done, u64 toCome);

    /// Compiles a kernel now, if there is a back end.
    void compile(ir::KernelId kernel);
    /// Compiles kernel after kernel for as long as `goesOn`, which is told of each. Threads that call it share the
    /// work.
    void compileAll(const std::function<bool(std::size_t done, std::size_t total)>& goesOn);

    /// From now on, counts how many vectors each instruction computes in the interpreter. For one thread only.
    void startCounting();
    std::span<const u64> counts(ir::KernelId kernel) const { return states_[kernel].counts; }

private:
    struct State {
        std::atomic<ir::KernelFunction> function = nullptr;
        std::atomic<u64> steps = 0;
        std::atomic<bool> isWarm = false, isHot = false, isClaimed = false;
        std::once_flag translated;
        std::unique_ptr<Tape> tape;
        std::vector<u64> counts;
        std::mutex compiling;
    };

    void runCold(ir::KernelId kernel, ir::Invocation& call, Scratch& scratch);
    u64 stepsUntilHot(ir::KernelId kernel) const;
    void recall(ir::KernelId kernel);
    /// The interpreter gives the same bytes, so a failure only ends all compiling.
    void attempt(const std::function<void()>& compiling);
    void compileLater(ir::KernelId kernel);
    void compileWaiting(const std::stop_token& stop);

    const ir::Plan& plan_;
    std::unique_ptr<ir::Backend> backend_;
    const Tiering tiering_;
    IdVector<ir::KernelId, State> states_;
    std::atomic<bool> hasCompiled_ = false, hasGivenUp_ = false;
    std::atomic<u64> foresight_ = 1; ///< How many times as much work as so far there will be.

    std::mutex queueing_;
    std::condition_variable_any queued_;
    std::deque<ir::KernelId> waiting_;
    std::jthread compiler_; ///< It uses all the above, so it goes first.
};

} // namespace woglac::engine
