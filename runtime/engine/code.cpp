#include "runtime/engine/code.h"

#include "compiler/support/stack.h"
#include "runtime/engine/interpreter.h"

namespace woglac::engine {
namespace {

// What LLVM takes, counted in the interpreter's steps that compiling spares in that time.
constexpr u64 kStepsToStart = 2'000'000, kStepsPerKernel = 300'000, kStepsPerInstruction = 16'000;
/// A spare core makes compiling cheaper, but there may be none.
constexpr u64 kEagernessInBackground = 3;
/// How many times as long compiling takes as finding the code on disk.
constexpr u64 kCompilesPerRecall = 16;

} // namespace

Code::Code(const ir::Plan& plan, std::unique_ptr<ir::Backend> backend, Tiering tiering)
    : plan_(plan), backend_(std::move(backend)), tiering_(tiering), states_(plan.kernels.size()) {}

u64 Code::stepsUntilHot(ir::KernelId kernel) const {
    const u64 steps = (hasCompiled_.load(std::memory_order_relaxed) ? 0 : kStepsToStart) + kStepsPerKernel +
                      kStepsPerInstruction * plan_.kernels[kernel].code.size();
    return tiering_ == Tiering::InBackground ? steps / kEagernessInBackground : steps;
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
    if (state.function.load() == nullptr)
        state.function = withStack([&] { return backend_->compile(plan_.kernels[kernel]); });
    hasCompiled_ = true;
}

void Code::compileAll() {
    for (ir::KernelId kernel : states_.ids())
        if (backend_ && plan_.kernels[kernel].shape != ir::Shape::Point)
            compile(kernel);
}

void Code::compileLater(ir::KernelId kernel) {
    const std::lock_guard lock(queueing_);
    waiting_.push_back(kernel);
    if (!compiler_.joinable())
        compiler_ = std::jthread([this](const std::stop_token& stop) { compileWaiting(stop); });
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
        try {
            compile(kernel);
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the interpreter gives the same bytes.
        }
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
    const u64 steps = state.steps.fetch_add(interpret(*state.tape, call), std::memory_order_relaxed);
    if (!backend_ || steps < stepsUntilHot(kernel) / kCompilesPerRecall)
        return;
    if (!state.isWarm.load(std::memory_order_relaxed) && !state.isWarm.exchange(true))
        return recall(kernel);
    if (steps < stepsUntilHot(kernel) || state.isHot.exchange(true))
        return;
    if (tiering_ == Tiering::InBackground)
        compileLater(kernel);
    else
        compile(kernel);
}

} // namespace woglac::engine
