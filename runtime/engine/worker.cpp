#include "runtime/engine/worker.h"

#include "runtime/engine/samples.h"
#include "runtime/engine/tile.h"

#include <utility>

namespace woglac::engine {
namespace {

/// Counts one level for as long as it lives.
class Nesting {
public:
    explicit Nesting(std::size_t& depth) : depth_(depth) { ++depth_; }
    ~Nesting() { --depth_; }

private:
    std::size_t& depth_;
};

void gatherPixels(const Raster& raster, u32 channel, const native::Lanes& lanes, u32 count) {
    for (u32 lane = 0; lane < count; ++lane)
        lanes.out[0][lane] =
            raster.at(static_cast<i32>(lanes.in[0][lane]), static_cast<i32>(lanes.in[1][lane]), channel);
}

} // namespace

/// Serves one running kernel, and holds the tiles that it points to until it returns. An exception cannot unwind
/// through compiled code, so the kernel goes on with zeros, and the exception is thrown once it has returned.
class Worker::KernelHost {
public:
    KernelHost(Worker& worker, const Frame* frame) : worker_(worker), frame_(frame), scope_(worker.tiles_.columns()) {}

    static ir::Services services(const ir::Plan& plan) {
        return {window, summary, gather, survey, plan.givenWords.data()};
    }

    void rethrow() const {
        if (failure_) [[unlikely]]
            std::rethrow_exception(failure_);
    }

private:
    struct Gathered {
        Vicinity vicinity;
        ir::ChannelRef from;
        Gathered* next;
    };

    template <class Serve>
    static const std::byte* attempt(const ir::Invocation* call, Serve serve) noexcept {
        auto& host = *static_cast<KernelHost*>(call->host);
        try {
            if (!host.failure_)
                return serve(host);
        } catch (...) {
            host.failure_ = std::current_exception();
        }
        return host.worker_.engine_.zeros();
    }

    static Int3 startOf(const u32* operands) { return ir::wordsAs<Int3>(operands); }

    static const std::byte* window(const ir::Invocation* call, ir::FieldId field, const u32* operands) noexcept {
        return attempt(call, [&](KernelHost& host) {
            const Bricks bricks = operands[4] | Bricks{operands[5]} << 32;
            if (operands[3] == 0 || bricks == 0)
                return host.worker_.engine_.zeros();
            return host.worker_.tiles_.cells(field, startOf(operands), host.frame_, bricks);
        });
    }

    static const std::byte* summary(const ir::Invocation* call, ir::FieldId field, u32 channel,
                                    const u32* operands) noexcept {
        return attempt(call, [&](KernelHost& host) {
            return host.worker_.tiles_.summary(field, startOf(operands), channel, operands[3] != 0);
        });
    }

    Sampled sampled(ir::FieldId field, u32 channel) const {
        return {worker_.tiles_, field, worker_.plan_.fields[field], channel, frame_};
    }

    Vicinity& vicinityOf(ir::ChannelRef from, Int3 origin) {
        for (Gathered* known = gathered_; known != nullptr; known = known->next)
            if (known->from == from)
                return known->vicinity;
        std::byte* memory = worker_.tiles_.columns().allocateTemporary(sizeof(Gathered));
        gathered_ = new (memory) Gathered{Vicinity(origin), from, gathered_};
        return gathered_->vicinity;
    }

    static void gather(const ir::Invocation* call, ir::FieldId field, u32 channel, const native::Lanes* lanes,
                       u32 count) noexcept {
        attempt(call, [&](KernelHost& host) -> const std::byte* {
            const Sampled from = host.sampled(field, channel);
            if (const auto* map = from.field.as<ir::BiomeMap>())
                from.tiles.scatteredBiomes().read(*map, ir::BiomeLane::Channel{channel}, *lanes, count);
            else if (const auto* pixels = from.field.as<ir::Pixels>())
                gatherPixels(*pixels->raster, channel, *lanes, count);
            else
                engine::gather(from, host.vicinityOf({field, channel}, call->origin), *lanes, count);
            return nullptr;
        });
    }

    static void survey(const ir::Invocation* call, ir::FieldId field, u32 channel, const native::Lanes* lanes,
                       u32 count) noexcept {
        attempt(call, [&](KernelHost& host) -> const std::byte* {
            engine::survey(host.sampled(field, channel), *lanes, count);
            return nullptr;
        });
    }

    Worker& worker_;
    const Frame* frame_;
    const Columns::Scope scope_;
    Gathered* gathered_ = nullptr;
    std::exception_ptr failure_;
};

void Worker::Stopwatch::start(ir::FieldId field, bool isRun) {
    cost_ = &(*worker_.instruments_.costs)[field];
    cost_->runs += isRun ? 1 : 0;
    outerFetches_ = std::exchange(worker_.timeInFetches_, {});
    start_ = std::chrono::steady_clock::now();
}

void Worker::Stopwatch::stop() {
    const auto elapsed = std::chrono::steady_clock::now() - start_;
    cost_->time += elapsed - worker_.timeInFetches_;
    worker_.timeInFetches_ = outerFetches_ + elapsed;
}

Worker::Worker(Engine& engine, Instruments instruments)
    : engine_(engine), plan_(engine.plan()), services_(KernelHost::services(plan_)), instruments_(instruments),
      tiles_(*this) {
    if (instruments_.costs != nullptr)
        instruments_.costs->resize(plan_.fields.size());
}

void Worker::generate(const ir::Output& output, Int3 origin, std::byte* payload) {
    if (const std::optional<u16> block = generateUnlessUniform(output, origin, payload))
        fill(payload, ir::Storage::Half, kChunkCells, *block);
}

std::optional<u16> Worker::generateUnlessUniform(const ir::Output& output, Int3 origin, std::byte* payload) {
    tiles_.setReadsLittle(false);
    std::optional<u16> block;
    const auto work = [&] { block = produce(output, origin, payload); };
    stack_.run(std::ref(work));
    return block;
}

std::optional<u16> Worker::produce(const ir::Output& output, Int3 origin, std::byte* payload) {
    tiles_.columns().beginErrand();
    const Stopwatch stopwatch(*this, output.field);
    const Columns::Scope scope(tiles_.columns());
    tiles_.columns().at(origin);
    const ir::Field& field = plan_.fields[output.field];
    const Scratch::Lease tile(scratch_, field.tileBytes);
    std::byte* channels = tile.data() + field.channels[0].offset;
    const auto result = tiles_.compute(output.field, origin, nullptr, [&](std::size_t) { return tile.data(); });
    const u32* word = std::get_if<u32>(&result);
    if (output.type == Type::Block && field.shape == ir::Shape::Solid)
        if (const std::optional<u16> block = word != nullptr ? std::optional<u16>(*word) : onlyBlockOf(channels))
            return block;
    if (word != nullptr)
        fill(channels, field.channels[0].storage, kChunkCells, *word);
    encodeRecords(output, field, channels, payload);
    return std::nullopt;
}

void Worker::runErrand(const std::function<void()>& work) {
    tiles_.columns().beginErrand();
    stack_.run(work);
}

void Worker::findSurface(const ir::Output& output, Int3 low, i32 highest, Surface& surface) {
    tiles_.setReadsLittle(true);
    const auto work = [&] { descend(tiles_, output.field, plan_.fields[output.field], low, highest, surface); };
    runErrand(std::ref(work));
}

const std::byte* Worker::tile(ir::FieldId field, Int3 origin, const Frame* frame, Bricks bricks) {
    const std::byte* cells = nullptr;
    const auto fetch = [&] {
        const Columns::Scope scope(tiles_.columns());
        cells = tiles_.cells(field, origin, frame, bricks);
    };
    // A tool calls from outside, between chunks.
    if (hasStackRoom(0))
        fetch();
    else
        runErrand(std::ref(fetch));
    return cells;
}

void Worker::run(ir::KernelId kernel, ir::Invocation& call, const Frame* frame) {
    KernelHost host(*this, frame);
    call.step = tiles_.step();
    call.services = &services_;
    call.host = &host;
    if (frame != nullptr)
        call.banks = {&frame->words, frame->params, frame->pins};
    engine_.code().run(kernel, call, scratch_);
    host.rethrow();
}

const u32* Worker::evaluateAt(ir::KernelId id, Int3 origin, const Frame* frame) {
    const ir::Kernel& kernel = plan_.kernels[id];
    if (kernel.isConstant())
        return kernel.constantOutput.data();
    if (pointDepth_ == pointOutputs_.size())
        pointOutputs_.emplace_back();
    std::vector<u32>& words = pointOutputs_[pointDepth_];
    const Nesting nesting(pointDepth_);
    words = kernel.constantOutput;
    ir::Invocation call{.origin = origin, .out = reinterpret_cast<std::byte*>(words.data())};
    run(id, call, frame);
    return words.data();
}

void Worker::computeBlocks(ir::FieldId field, const Frame* frame, Int3 origin, const Box& cells, u16* chunk) {
    const Stopwatch stopwatch(*this, field);
    ir::Invocation call{.origin = origin, .bricks = bricksIn(cells), .out = reinterpret_cast<std::byte*>(chunk)};
    const auto layers = static_cast<u16>((2 << cells.high[2]) - (1 << cells.low[2]));
    for (u32 patch = 0; patch < kPatches; ++patch)
        call.layers[patch] = (call.bricks & bricksOn(patch)) != 0 ? layers : 0;
    run(plan_.fields[field].as<ir::Computed>()->kernel, call, frame);
}

u64 Worker::newSerial() {
    if (static_cast<u32>(lastSerial_) == 0)
        lastSerial_ = engine_.reserveSerials();
    return ++lastSerial_;
}

} // namespace woglac::engine
