#pragma once

#include "compiler/support/stack.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/surface.h"
#include "runtime/engine/tiles.h"

#include <chrono>
#include <deque>

namespace woglac::engine {

/// What a tool may watch while a worker runs.
struct Instruments {
    /// For each field, the time spent on it and not on those that it fetched, and the number of tiles or boxes.
    struct Cost {
        std::chrono::nanoseconds time{};
        u64 runs = 0;
    };
    using Costs = IdVector<ir::FieldId, Cost>;
    Costs* costs = nullptr;
};

/// Generates chunks. It owns its scratch space and serves one thread at a time; an engine may have any number.
class Worker final : public structures::Evaluator {
public:
    explicit Worker(Engine& engine, Instruments instruments = {});

    /// How many blocks apart the cells of coarse outputs are from now on, up to `kLargestStep` along each axis.
    /// Their origins below may be any block.
    void setStep(Int3 step) { tiles_.setStep(step); }

    /// Writes the `payloadBytes` of a reply for the chunk at an aligned origin.
    void generate(const ir::Output& output, Int3 origin, std::byte* payload);

    /// The same, but if one block fills a 3D chunk, gives that block and writes nothing.
    std::optional<u16> generateUnlessUniform(const ir::Output& output, Int3 origin, std::byte* payload);

    /// Looks down on the columns of an output of blocks, which has a step of 1 along z if it is coarse. `low` is the
    /// first column's lowest block.
    void findSurface(const ir::Output& output, Int3 low, i32 highest, Surface& surface);

    /// A field's tile with at least these bricks, at an aligned origin. It lasts until anything else is asked of this
    /// worker.
    const std::byte* tile(ir::FieldId field, Int3 origin, const Frame* frame, Bricks bricks = kAllBricks);

    /// Runs work that evaluates kernels itself, on this worker's stack. All that it uses is kept until it is done.
    void runErrand(const std::function<void()>& work);

    // For the parts of the engine.

    Engine& engine() const { return engine_; }
    Tiles& tiles() { return tiles_; }
    Scratch& scratch() { return scratch_; }

    void run(ir::KernelId kernel, ir::Invocation& call, const Frame* frame);
    /// Runs a point kernel. The words last until anything else is asked of this worker.
    const u32* evaluateAt(ir::KernelId kernel, Int3 origin, const Frame* frame);

    const u32* evaluate(ir::KernelId kernel, const Frame& frame) override { return evaluateAt(kernel, {}, &frame); }
    void computeBlocks(ir::FieldId field, const Frame* frame, Int3 origin, const Box& cells, u16* chunk) override;
    u64 newSerial() override;
    const void* zeros() const override { return engine_.zeros(); }

    /// Charges the time until it is destroyed to a field, less what goes to other fields meanwhile.
    class Stopwatch {
    public:
        Stopwatch(Worker& worker, ir::FieldId field, bool isRun = true) : worker_(worker) {
            if (worker_.instruments_.costs != nullptr) [[unlikely]]
                start(field, isRun);
        }
        ~Stopwatch() {
            if (cost_ != nullptr) [[unlikely]]
                stop();
        }

    private:
        void start(ir::FieldId field, bool isRun);
        void stop();

        Worker& worker_;
        Instruments::Cost* cost_ = nullptr;
        std::chrono::steady_clock::time_point start_;
        std::chrono::nanoseconds outerFetches_{};
    };

private:
    class KernelHost;

    std::optional<u16> produce(const ir::Output& output, Int3 origin, std::byte* payload);

    Engine& engine_;
    const ir::Plan& plan_;
    const ir::Services services_;
    Stack stack_; ///< Its caller may have little.
    Scratch scratch_;
    Instruments instruments_;
    std::chrono::nanoseconds timeInFetches_{};

    Tiles tiles_;

    std::deque<std::vector<u32>> pointOutputs_; ///< For each depth of nesting.
    std::size_t pointDepth_ = 0;
    u64 lastSerial_ = 0;
};

} // namespace woglac::engine
