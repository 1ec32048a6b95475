#include "runtime/engine/worker.h"

#include "compiler/support/limits.h"
#include "compiler/support/stack.h"
#include "runtime/engine/poisson.h"
#include "runtime/engine/tile.h"

#include <utility>

namespace woglac::engine {
namespace {

/// A worker's recent entries outlive their eviction from the cache, so they must all be small.
constexpr std::size_t kLargestRecent = 64 << 10;

constexpr std::size_t kDeepFetch = 4;

/// Counts one level for as long as it lives.
class Nesting {
public:
    explicit Nesting(std::size_t& depth) : depth_(++depth) {}
    ~Nesting() { --depth_; }

private:
    std::size_t& depth_;
};

Cached extremeOf(Worker& worker, const ir::Field& field, Int3 origin, const Frame* frame) {
    const ir::Field& source = worker.engine().plan().fields[field.as<ir::Extreme>()->of];
    const std::byte* values =
        bytesOf(worker.tile(field.as<ir::Extreme>()->of, origin, frame)) + source.channels[0].offset;
    u32 extreme = ir::loadElement(values, ir::Storage::Word, 0);
    for (u32 cell = 1; cell < cellCount(source.shape); ++cell)
        extreme =
            evaluate(field.as<ir::Extreme>()->minOrMax, extreme, ir::loadElement(values, ir::Storage::Word, cell), 0);
    NewTile tile(field.tileBytes);
    *tile.at<u32>(field.channels[0].offset) = extreme;
    return std::move(tile).finish();
}

} // namespace

/// Serves one running kernel, and keeps its windows alive until it returns. An exception cannot unwind through
/// compiled code, so the kernel goes on with zeros, and the exception is thrown once it has returned.
class Worker::KernelHost {
public:
    KernelHost(Worker& worker, const Frame* frame) : worker_(worker), frame_(frame), firstHeld_(worker.held_.size()) {}
    ~KernelHost() { worker_.held_.resize(firstHeld_); }

    static ir::Services services() {
        return {[](const ir::Invocation* call, ir::FieldId field, i32 x, i32 y, i32 z, u32 isWanted) noexcept {
                    auto& host = *static_cast<KernelHost*>(call->host);
                    return isWanted != 0 ? host.window(field, {x, y, z}) : host.worker_.engine_.zeros();
                },
                [](const ir::Invocation* call, ir::FieldId field, u32 channel, ir::GatherRow* row, u32 lanes) noexcept {
                    static_cast<KernelHost*>(call->host)->gather(field, channel, *row, lanes);
                }};
    }

    const std::byte* window(ir::FieldId field, Int3 start) noexcept {
        const void* tile = worker_.engine_.zeros();
        const bool isAligned = ((start[0] | start[1] | start[2]) & 15) == 0;
        attempt([&] {
            std::shared_ptr<const void> found =
                isAligned ? worker_.tile(field, start, frame_).value : worker_.window(field, start, frame_).value;
            tile = worker_.held_.emplace_back(std::move(found)).get();
        });
        return static_cast<const std::byte*>(tile);
    }

    void gather(ir::FieldId field, u32 channel, ir::GatherRow& row, u32 lanes) noexcept {
        attempt([&] { worker_.gather(field, channel, row, lanes, frame_); });
    }

    void rethrow() const {
        if (failure_) [[unlikely]]
            std::rethrow_exception(failure_);
    }

private:
    template <class Fetch>
    void attempt(Fetch fetch) {
        try {
            if (!failure_)
                fetch();
        } catch (...) {
            failure_ = std::current_exception();
        }
    }

    Worker& worker_;
    const Frame* frame_;
    std::size_t firstHeld_;
    std::exception_ptr failure_;
};

/// Charges the time until it is destroyed to a field, less what goes to other fields meanwhile.
class Worker::Stopwatch {
public:
    Stopwatch(Worker& worker, ir::FieldId field) : worker_(worker), field_(field) {
        if (worker_.instruments_.costs != nullptr) [[unlikely]] {
            outerFetches_ = std::exchange(worker_.timeInFetches_, {});
            start_ = std::chrono::steady_clock::now();
        }
    }

    ~Stopwatch() {
        if (worker_.instruments_.costs != nullptr) [[unlikely]] {
            const auto elapsed = std::chrono::steady_clock::now() - start_;
            Instruments::Cost& cost = (*worker_.instruments_.costs)[field_];
            cost.time += elapsed - std::exchange(worker_.timeInFetches_, outerFetches_ + elapsed);
            ++cost.runs;
        }
    }

private:
    Worker& worker_;
    ir::FieldId field_;
    std::chrono::steady_clock::time_point start_;
    std::chrono::nanoseconds outerFetches_{};
};

Worker::Worker(Engine& engine, Instruments instruments)
    : engine_(engine), plan_(engine.plan()), services_(KernelHost::services()), instruments_(instruments),
      recent_(kRecentCount), lastTile_(plan_.fields.size()), biomes_(*this), spawner_(*this) {
    if (instruments_.costs != nullptr)
        instruments_.costs->resize(plan_.fields.size());
}

void Worker::generate(const ir::Output& output, Int3 origin, std::byte* payload) {
    if (const std::optional<u16> block = generateUnlessUniform(output, origin, payload))
        fill(payload, ir::Storage::Half, kChunkCells, *block);
}

std::optional<u16> Worker::generateUnlessUniform(const ir::Output& output, Int3 origin, std::byte* payload) {
    std::optional<u16> block;
    const auto work = [&] { block = produce(output, origin, payload); };
    stack_.run(std::ref(work));
    return block;
}

std::optional<u16> Worker::produce(const ir::Output& output, Int3 origin, std::byte* payload) {
    if (std::exchange(deepBytes_, 0) != 0)
        deep_ = decltype(deep_)();
    const Stopwatch stopwatch(*this, output.field);
    const ir::Field& field = plan_.fields[output.field];
    // A 3D tile of blocks has the very layout of the reply.
    if (output.type == Type::Block && field.shape == ir::Shape::Solid)
        return boundOrRun(field, origin, nullptr, payload);
    channels_.resize(std::max<std::size_t>(channels_.size(), field.tileBytes));
    computeChannels(field, origin, nullptr, channels_.data());
    encodeRecords(output, field, channels_.data(), payload);
    return std::nullopt;
}

std::optional<u32> Worker::boundOrRun(const ir::Field& field, Int3 origin, const Frame* frame, std::byte* channels) {
    const ir::Computed& computed = *field.as<ir::Computed>();
    if (computed.bounds) {
        const u32 word = ir::wordsAs<ir::UniformWords>(evaluateAt(*computed.bounds, origin, nullptr)).value;
        if (word != ir::UniformWords::kVaries)
            return word;
    }
    ir::Invocation call{.origin = origin, .out = channels};
    run(computed.kernel, call, frame);
    return std::nullopt;
}

void Worker::computeChannels(const ir::Field& field, Int3 origin, const Frame* frame, std::byte* channels) {
    if (const std::optional<u32> word = boundOrRun(field, origin, frame, channels))
        fill(channels, field.channels[0].storage, kChunkCells, *word);
}

void Worker::run(ir::KernelId kernel, ir::Invocation& call, const Frame* frame) {
    KernelHost host(*this, frame);
    call.services = &services_;
    call.host = &host;
    if (frame != nullptr)
        call.banks = {&frame->words, frame->params, frame->pins};
    engine_.code().run(kernel, call);
    host.rethrow();
}

const u32* Worker::evaluateAt(ir::KernelId id, Int3 origin, const Frame* frame) {
    const ir::Kernel& kernel = plan_.kernels[id];
    if (kernel.code.empty())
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
    ir::Invocation call{origin,
                        cells.low,
                        {cells.high[0] + 1, cells.high[1] + 1, cells.high[2] + 1},
                        {},
                        reinterpret_cast<std::byte*>(chunk)};
    run(plan_.fields[field].as<ir::Computed>()->kernel, call, frame);
}

u64 Worker::newSerial() {
    if (static_cast<u32>(lastSerial_) == 0)
        lastSerial_ = engine_.reserveSerials();
    return ++lastSerial_;
}

void Worker::resolveParam(ir::FieldId& field, const Frame*& frame) const {
    const auto* param = plan_.fields[field].as<ir::ParamValue>();
    if (param == nullptr) [[likely]]
        return;
    // A kernel may read ahead of the choice that will discard the value. Then the slot holds no field to resolve to.
    const ir::ParamSlot& slot = frame->params[param->param];
    if (const std::optional<ir::FieldId> source = plan_.structures.sources[slot.source];
        source && slot.frame != nullptr) {
        field = *source;
        frame = static_cast<const Frame*>(slot.frame);
    }
}

const Cached& Worker::tile(ir::FieldId id, Int3 origin, const Frame* frame) {
    resolveParam(id, frame);
    const ir::Field& field = plan_.fields[id];
    origin[2] = field.shape == ir::Shape::Solid ? origin[2] : 0;
    const CacheKey key{id, origin, field.usesFrame ? frame->serial : 0};
    const auto compute = [&] { return withStack([&] { return computeTile(id, origin, frame); }); };
    if (field.isCached)
        return remember(key, std::ref(compute));
    if (lastTile_[id].key != key) {
        lastTile_[id] = {}; // The allocator then hands back the same memory, still warm.
        lastTile_[id] = {key, compute()};
    }
    return lastTile_[id].cached;
}

const Cached& Worker::fetch(Recent& recent, const CacheKey& key, const std::function<Cached()>& compute) {
    if (const auto held = deep_.find(key); held != deep_.end())
        return held->second;
    Cached cached = [&] {
        const Nesting nesting(fetchDepth_);
        return engine_.cache().get(key, this, compute);
    }();
    if (fetchDepth_ >= kDeepFetch && deepBytes_ < kMaxFootprintBytes) {
        deepBytes_ += sizeof cached + cached.bytes;
        deep_.emplace(key, cached);
    }
    if (cached.bytes > kLargestRecent)
        return lastLarge_ = std::move(cached);
    recent = {key, std::move(cached)};
    return recent.cached;
}

Cached Worker::computeTile(ir::FieldId id, Int3 origin, const Frame* frame) {
    const Stopwatch stopwatch(*this, id);
    const ir::Field& field = plan_.fields[id];
    const auto compute = [&](const ir::Computed&) {
        NewTile tile(field.tileBytes);
        computeChannels(field, origin, frame, tile.data() + field.channels[0].offset);
        measureBounds(field, tile.data());
        return std::move(tile).finish();
    };
    return std::visit(Overloaded{compute, [&](const ir::Discs&) { return placeDiscs(*this, id, origin, frame); },
                                 [&](const ir::Extreme&) { return extremeOf(*this, field, origin, frame); },
                                 [&](const ir::BiomeMap& map) { return biomes_.tileOf(map, origin); },
                                 [&](const ir::Spawn&) { return spawner_.paint(id, origin); },
                                 [&](const ir::ParamValue&) { return Cached{{engine_.zeros(), [](const void*) {}}}; }},
                      field.source);
}

Cached Worker::window(ir::FieldId id, Int3 start, const Frame* frame) {
    const ir::Field& field = plan_.fields[id];
    const Int3 shift{start[0] & 15, start[1] & 15, start[2] & 15};
    NewTile window(field.tileBytes);
    for (i32 z = 0; z <= std::min(shift[2], 1); ++z) {
        for (i32 y = 0; y <= std::min(shift[1], 1); ++y) {
            for (i32 x = 0; x <= std::min(shift[0], 1); ++x) {
                const Int3 origin = chunkOrigin(
                    {wrappingAdd(start[0], 16 * x), wrappingAdd(start[1], 16 * y), wrappingAdd(start[2], 16 * z)});
                copyIntoWindow(field, shift, {x, y, z}, bytesOf(tile(id, origin, frame)), window.data());
            }
        }
    }
    return std::move(window).finish();
}

void Worker::gather(ir::FieldId id, u32 channel, ir::GatherRow& row, u32 lanes, const Frame* frame) {
    const ir::Field& field = plan_.fields[id];
    while (lanes != 0) {
        const int first = std::countr_zero(lanes);
        const Int3 origin = chunkOrigin({row.x[first], row.y[first], row.z[first]});
        const std::byte* values = bytesOf(tile(id, origin, frame)) + field.channels[channel].offset;
        lanes = gatherFromTile(values, field.channels[channel].storage, cellCount(field.shape), origin, row, lanes);
    }
}

} // namespace woglac::engine
