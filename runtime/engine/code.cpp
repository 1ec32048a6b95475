#include "runtime/engine/code.h"

#include "compiler/support/platform.h"
#include "compiler/support/stack.h"
#include "runtime/engine/interpreter.h"

namespace woglac::engine {
namespace {

// What LLVM takes, counted in the interpreter's steps that compiling spares in that time.
constexpr u64 kStepsToStart = 1'000'000, kStepsPerKernel = 450'000, kStepsPerInstruction = 8'000;
/// A spare core makes compiling cheaper, but there may be none.
constexpr u64 kEagernessInBackground = 2;
/// How many times as long compiling takes as finding the code on disk.
constexpr u64 kCompilesPerRecall = 16;
/// The first chunks also compute all that lies around them, so they say little about the rest.
constexpr u64 kChunksPerForesight = 32, kMostForesight = 16, kForesightToWait = 4;

} // namespace

Code::Code(const ir::Plan& plan, std::unique_ptr<ir::Backend> backend, Tiering tiering)
    : plan_(plan), backend_(std::move(backend)), tiering_(tiering), states_(plan.kernels.size()) {
    for (ir::KernelId kernel : states_.ids())
        states_[kernel].function = plan.kernels[kernel].built;
}

u64 Code::stepsUntilHot(ir::KernelId kernel) const {
    const u64 steps = (hasCompiled_.load(std::memory_order_relaxed) ? 0 : kStepsToStart) + kStepsPerKernel +
                      kStepsPerInstruction * plan_.kernels[kernel].code.size();
    return steps / (tiering_ == Tiering::InBackground ? kEagernessInBackground : 1) /
           foresight_.load(std::memory_order_relaxed);
}

void Code::expect(u64 done, u64 toCome) {
    const u64 foresight = std::min({done / kChunksPerForesight, toCome / (done + 1), kMostForesight});
    foresight_.store(std::max<u64>(foresight, 1), std::memory_order_relaxed);
}

void Code::recall(ir::KernelId kernel) {
    State& state = states_[kernel];
    const std::lock_guard lock(state.compiling);
    if (state.function.load() == nullptr)
        state.function = withStack([&] { return backend_->recall(plan_.kernels[kernel]); });
    hasCompiled_ = true;
}

void Code::compile(ir::KernelId kernel) {
    State& state = states_[kernel];
    const std::lock_guard lock(state.compiling);
    if (backend_ && state.function.load() == nullptr)
        state.function = withStack([&] { return backend_->compile(plan_.kernels[kernel]); });
    hasCompiled_ = true;
}

void Code::compileAll(const std::function<bool(std::size_t, std::size_t)>& goesOn) {
    const auto isDone = [&](ir::KernelId kernel) {
        return !backend_ || plan_.kernels[kernel].isConstant() || states_[kernel].function.load() != nullptr;
    };
    std::vector<ir::KernelId> claimedByOthers;
    std::size_t done = 0;
    const auto finish = [&](ir::KernelId kernel) {
        if (!isDone(kernel))
            compile(kernel);
        return goesOn(++done, states_.size());
    };
    for (ir::KernelId kernel : states_.ids()) {
        if (!isDone(kernel) && states_[kernel].isClaimed.exchange(true))
            claimedByOthers.push_back(kernel);
        else if (!finish(kernel))
            return;
    }
    for (ir::KernelId kernel : claimedByOthers)
        if (!finish(kernel))
            return;
}

void Code::startCounting() {
    for (ir::KernelId kernel : states_.ids())
        states_[kernel].counts.resize(plan_.kernels[kernel].code.size());
}

void Code::attempt(const std::function<void()>& compiling) {
    try {
        compiling();
    } catch (const std::exception&) {
        hasGivenUp_ = true;
    }
}

void Code::compileLater(ir::KernelId kernel) {
    const std::lock_guard lock(queueing_);
    waiting_.push_back(kernel);
    if (!compiler_.joinable()) {
        const platform::SignalsBlocked blocked;
        compiler_ = std::jthread([this](const std::stop_token& stop) { compileWaiting(stop); });
    }
    queued_.notify_one();
}

void Code::compileWaiting(const std::stop_token& stop) {
    std::unique_lock lock(queueing_);
    while (queued_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        // The one that is furthest past its mark is losing the most time for what it costs.
        const auto hottest = std::ranges::max_element(waiting_, {}, [this](ir::KernelId kernel) {
            return static_cast<double>(states_[kernel].steps) / static_cast<double>(stepsUntilHot(kernel));
        });
        const ir::KernelId kernel = *hottest;
        waiting_.erase(hottest);
        lock.unlock();
        attempt([&] { compile(kernel); });
        lock.lock();
    }
}

void Code::runCold(ir::KernelId kernel, ir::Invocation& call, Scratch& scratch) {
    if (backend_ && tiering_ == Tiering::AtFirstCall) {
        compile(kernel);
        return run(kernel, call, scratch);
    }
    State& state = states_[kernel];
    std::call_once(state.translated, [&] { state.tape = std::make_unique<Tape>(plan_.kernels[kernel]); });
    const Scratch::Lease memory(scratch, state.tape->scratchBytes);
    call.scratch = memory.data();
    const u64 steps = state.steps.fetch_add(interpret(*state.tape, call, state.counts), std::memory_order_relaxed);
    if (!backend_ || hasGivenUp_.load(std::memory_order_relaxed) || steps < stepsUntilHot(kernel) / kCompilesPerRecall)
        return;
    if (!state.isWarm.load(std::memory_order_relaxed) && !state.isWarm.exchange(true))
        return attempt([&] { recall(kernel); });
    if (steps < stepsUntilHot(kernel))
        return;
    // With much to come, no client is waiting for this one reply, and to go on interpreting would only waste the core.
    const bool isOverdue =
        foresight_.load(std::memory_order_relaxed) >= kForesightToWait && steps >= 2 * stepsUntilHot(kernel);
    if (tiering_ == Tiering::InBackground && !isOverdue) {
        if (!state.isHot.exchange(true))
            attempt([&] { compileLater(kernel); });
    } else if (isOverdue || !state.isHot.exchange(true)) {
        attempt([&] { compile(kernel); });
    }
}

} // namespace woglac::engine
