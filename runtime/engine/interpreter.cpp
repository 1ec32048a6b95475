#include "runtime/engine/interpreter.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/interpreter.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace ir;
using Step = Tape::Step;

/// Kept rolled, this loop becomes whole vectors.
template <class Value>
HWY_INLINE void fillLanes(u32* __restrict out, Value valueOf) {
    WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
    for (u32 lane = 0; lane < kPatchCells; ++lane)
        out[lane] = valueOf(lane);
}

HWY_INLINE void splat(u32* out, u32 word) {
    fillLanes(out, [word](u32) { return word; });
}

HWY_INLINE u32 laneBits(const u32* masks) {
    constexpr hn::CappedTag<u32, kPatchCells> kWords;
    u32 bits = 0;
    for (u32 first = 0; first < kPatchCells; first += hn::Lanes(kWords)) {
        std::array<u8, 8> bytes{};
        hn::StoreMaskBits(kWords, hn::Ne(hn::LoadU(kWords, masks + first), hn::Zero(kWords)), bytes.data());
        bits |= static_cast<u32>(bytes[0] | bytes[1] << 8) << first;
    }
    return bits;
}

template <Op kOp>
HWY_INLINE void computeVector(u32* __restrict out, const u32* __restrict a, const u32* __restrict b,
                              const u32* __restrict c) {
    WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
    for (u32 lane = 0; lane < kPatchCells; ++lane)
        out[lane] = evaluate(kOp, a[lane], b[lane], c[lane]);
}

template <Op kOp>
HWY_INLINE void arithmetic(const Step& step, u32* slots, u32 slab) {
    const auto [x, y, z] = step.in;
    const u32 *a = slots + (x.offset + slab * x.slabStride), *b = slots + (y.offset + slab * y.slabStride);
    const u32* c = slots + (z.offset + slab * z.slabStride);
    u32* out = slots + step.out;
    // No CPU divides a vector of integers.
    if (kOp == Op::URem && !step.isVector)
        return splat(out, evaluate(kOp, *a, *b, *c));
    const bool isWide = step.vectors == 4;
    computeVector<kOp>(out, a, b, c);
    if (!isWide)
        return;
#pragma GCC unroll 3
    for (std::size_t i = 1; i < 4; ++i)
        computeVector<kOp>(out + i * kPatchCells, a + i * x.stride, b + i * y.stride, c + i * z.stride);
}

class Interpreter {
public:
    Interpreter(const Tape& tape, const Invocation& call, u64* counts)
        : counts_(counts), tape_(tape), code_(tape.kernel.code), call_(call),
          slots_(reinterpret_cast<u32*>(call.scratch + tape.firstSlotByte)) {}

    u64 runAll() {
        splat(slots_ + Tape::kAllActive.offset, 1);
        run(Level::Uniform);
        if (tape_.kernel.shape == Shape::Flat) {
            for (patch_ = 0; patch_ < kPatches; patch_ += 4)
                run(Level::Plane);
        } else if (tape_.kernel.shape == Shape::Solid) {
            runBricks();
        }
        return steps_;
    }

private:
    void runBricks() {
        run(Level::Z);
        for (const auto& [from, to] : tape_.spreads)
            for (u32 z = 0; z < kChunkSide; ++z)
                splat(slots_ + to + z * kPatchCells, slots_[from + z]);
        for (patch_ = 0; patch_ < kPatches; ++patch_) {
            const Bricks bricks = call_.bricks & bricksOn(patch_);
            if (bricks != 0)
                run(Level::Plane);
            for (slab_ = 0; slab_ < 4; ++slab_)
                if ((bricks >> brick() & 1) != 0)
                    run(Level::Band, Level::Cell);
        }
    }

    u32 brick() const { return patch_ + slab_ * kPatches; }

    HWY_INLINE u32* vectorOf(Tape::Slot slot, u32 vector) const {
        return slots_ + (slot.offset + vector * slot.stride + slab_ * slot.slabStride);
    }
    HWY_INLINE u32* operand(const Step& step, u32 index, u32 vector = 0) const {
        return vectorOf(index < step.in.size() ? step.in[index] : tape_.moreOperands[step.more + index - 3], vector);
    }
    HWY_INLINE const u32* active(const Step& step, const Instruction& at, u32 vector) const {
        return operand(step, std::max<u32>(at.argCount, 3), vector);
    }
    HWY_INLINE u32* result(const Step& step, u32 vector = 0) const { return slots_ + step.out + vector * kPatchCells; }

    std::byte* pointer(const Step& step, u32 index) const {
        std::byte* address = nullptr;
        std::memcpy(static_cast<void*>(&address), operand(step, index), sizeof address);
        return address;
    }
    void setPointer(const Step& step, const void* address) const {
        std::memcpy(result(step), static_cast<const void*>(&address), sizeof address);
    }

    /// The index of a vector's first cell in a tile.
    u32 firstCell(Shape shape, u32 vector) const {
        return shape == Shape::Solid ? brick() * kBrickCells + vector * kPatchCells : (patch_ + vector) * kPatchCells;
    }

    HWY_INLINE void copy(u32* to, const Step& step, u32 index) const {
        for (u32 vector = 0; vector < step.vectors; ++vector)
            std::memcpy(to + vector * kPatchCells, operand(step, index, vector), kPatchCells * sizeof(u32));
    }

    void local(const Step& step, Axis axis) const {
        for (u32 vector = 0; vector < step.vectors; ++vector) {
            const Int3 corner = cornerOf(patch_ + vector);
            const u32 x = corner[0], y = corner[1];
            fillLanes(result(step, vector), [&](u32 lane) {
                return axis == Axis::X ? x + lane % 4 : axis == Axis::Y ? y + lane / 4 : lane;
            });
        }
    }

    HWY_INLINE void load(const Step& step, const Instruction& at) const {
        const auto [storage, offset] = at.as<Array>();
        const std::byte* array = pointer(step, 0) + offset;
        if (!step.isVector)
            return splat(result(step), loadElement(array, storage, *operand(step, 1)));
        const bool isRun = tape_.steps[at.args[1]].op == Op::Cell;
        for (u32 vector = 0; vector < step.vectors; ++vector) {
            const u32* elements = operand(step, 1, vector);
            const std::byte* run = array + bytesFor(storage, elements[0]);
            u32* out = result(step, vector);
            if (!isRun) {
                for (u32 lane = 0; lane < kPatchCells; ++lane)
                    out[lane] = loadElement(array, storage, elements[lane]);
            } else if (storage == Storage::Bit) {
                fillLanes(out, [bits = loadElement(run, Storage::Half, 0)](u32 lane) { return bits >> lane & 1; });
            } else if (storage == Storage::Half) {
                fillLanes(out, [run](u32 lane) { return reinterpret_cast<const u16*>(run)[lane]; });
            } else {
                std::memcpy(out, run, kPatchCells * sizeof(u32));
            }
        }
    }

    void store(const Step& step, const Array& target) const {
        std::byte* array = call_.out + target.offset;
        if (!step.isVector)
            return storeElement(array, Storage::Word, 0, *operand(step, 0));
        for (u32 vector = 0; vector < step.vectors; ++vector) {
            std::byte* run = array + bytesFor(target.storage, firstCell(tape_.kernel.shape, vector));
            const u32* values = operand(step, 0, vector);
            if (target.storage == Storage::Bit) {
                storeElement(run, Storage::Half, 0, laneBits(values));
            } else if (target.storage == Storage::Half) {
#pragma GCC unroll 1
                for (u32 lane = 0; lane < kPatchCells; ++lane)
                    reinterpret_cast<u16*>(run)[lane] = static_cast<u16>(values[lane]);
            } else {
                std::memcpy(run, values, kPatchCells * sizeof(u32));
            }
        }
    }

    /// A routine, a gather or a survey.
    void callOut(const Step& step, const Instruction& at) const {
        const Services& services = *call_.services;
        const u32 count = step.isVector ? kPatchCells : 1;
        for (u32 vector = 0; vector < step.vectors; ++vector) {
            native::Lanes lanes;
            for (u32 i = 0; i < at.argCount; ++i)
                lanes.in[i] = operand(step, i, vector);
            lanes.out = {result(step, vector), result(step, vector + step.vectors)};
            const u32* isActive = step.isVector ? active(step, at, vector) : vectorOf(Tape::kAllActive, 0);
            if (isActive != slots_ && laneBits(isActive) == 0) {
                splat(lanes.out[0], 0);
            } else if (at.op == Op::Lanewise) {
                services.routines.lanewise(at.as<RoutineId>())(&lanes, count);
            } else if (const auto [field, channel] = at.as<ChannelRef>(); at.op == Op::Survey) {
                services.survey(&call_, field, channel, &lanes, count);
            } else {
                alignas(64) std::array<u32, kPatchCells> isWanted;
                fillLanes(isWanted.data(), [&](u32 lane) { return lanes.in[3][lane] & isActive[lane]; });
                lanes.in[3] = isWanted.data();
                services.gather(&call_, field, channel, &lanes, count);
            }
        }
        if (!step.isVector)
            splat(result(step), *result(step));
    }

    /// Whether any lane goes inside.
    HWY_INLINE bool enters(const Step& step, const Instruction& at) const {
        const u32 flip = step.op == Op::Unless ? 1 : 0;
        if (!step.isVector)
            return *operand(step, 0) != flip;
        alignas(64) std::array<u32, kPatchCells> any{};
        for (u32 vector = 0; vector < step.vectors; ++vector) {
            const u32 *mask = operand(step, 0, vector), *outer = active(step, at, vector);
            u32* inner = result(step, vector);
            fillLanes(inner, [&](u32 lane) { return (mask[lane] ^ flip) & outer[lane]; });
            fillLanes(any.data(), [&](u32 lane) { return any[lane] | inner[lane]; });
        }
        return laneBits(any.data()) != 0;
    }

    /// A window, a summary or a routine's buffer.
    const void* fetch(const Step& step, const Instruction& at) const {
        if (at.op == Op::Call || at.op == Op::LazyCall) {
            call_.services->routines.prepare(at.as<RoutineId>())(reinterpret_cast<u32*>(pointer(step, 0)),
                                                                 pointer(step, 1));
            return pointer(step, 1);
        }
        std::array<u32, native::kMostOperands> words;
        for (u32 i = 0; i < at.argCount; ++i)
            words[i] = *operand(step, i);
        if (at.op == Op::Summary)
            return call_.services->summary(&call_, at.as<ChannelRef>().field, at.as<ChannelRef>().channel,
                                           words.data());
        return call_.services->window(&call_, at.as<FieldId>(), words.data());
    }

    void run(Level level) { run(level, level); }

    void run(Level first, Level last) {
        const Step* const steps = std::to_address(tape_.steps.begin());
        const Step* const end = steps + indexOf(tape_.kernel.end(last));
        u32* const slots = slots_;
        u64* const counts = counts_;
        const u32 slab = slab_;
        u64 count = 0;
        for (const Step* step = steps + indexOf(tape_.kernel.begin(first)); step != end; ++step, ++count) {
            if (counts != nullptr) [[unlikely]]
                counts[step - steps] += step->vectors;
            switch (step->op) {
#define WOGLAC_OP(name, ...)                                                                                           \
    case Op::name: arithmetic<Op::name>(*step, slots, slab); break;
                WOGLAC_ARITHMETIC_OPS(WOGLAC_OP)
#undef WOGLAC_OP
            default: step = steps + indexOf(execute(*step, Register{static_cast<u32>(step - steps)}));
            }
        }
        steps_ += count;
    }

    /// All but arithmetic. Gives the instruction after which to go on.
    HWY_INLINE Register execute(const Step& step, Register r) const {
        const Instruction& at = code_[r];
        switch (step.op) {
        case Op::Const: splat(result(step), at.as<Literal>().bits); break;
        case Op::Origin: splat(result(step), call_.origin[indexOf(at.as<Axis>())]); break;
        case Op::Step: splat(result(step), call_.step[indexOf(at.as<Axis>())]); break;
        case Op::Places: setPointer(step, call_.places); break;
        case Op::Local: local(step, at.as<Axis>()); break;
        case Op::Cell:
            for (u32 vector = 0; vector < step.vectors; ++vector)
                fillLanes(result(step, vector),
                          [first = firstCell(at.as<Shape>(), vector)](u32 lane) { return first + lane; });
            break;
        case Op::Brick: splat(result(step), brick()); break;
        case Op::FrameWord: {
            const auto [bank, word] = at.as<BankWord>();
            splat(result(step), static_cast<const u32*>(call_.banks[indexOf(bank)])[word]);
            break;
        }
        case Op::Given: splat(result(step), call_.services->givens[indexOf(at.as<GivenId>())]); break;
        case Op::Wanted: setPointer(step, &call_.bricks); break;
        case Op::Verdicts: setPointer(step, call_.verdicts); break;
        case Op::Constants: setPointer(step, call_.services->routines.table(at.as<RoutineId>())); break;
        case Op::Buffer: setPointer(step, call_.scratch + at.as<Size>().offset); break;
        case Op::Offset: setPointer(step, pointer(step, 0) + *operand(step, 1)); break;
        case Op::Window:
        case Op::Summary:
        case Op::Call: setPointer(step, fetch(step, at)); break;
        case Op::LazyWindow:
        case Op::LazyCall: setPointer(step, nullptr); break;
        case Op::Force:
            if (pointer(step, 0) == nullptr)
                setPointer(tape_.steps[at.args[0]], fetch(tape_.steps[at.args[0]], code_[at.args[0]]));
            setPointer(step, pointer(step, 0));
            break;
        case Op::Lanewise:
        case Op::Gather:
        case Op::Survey: callOut(step, at); break;
        case Op::Second: {
            const u32* second = operand(step, 0) + step.vectors * kPatchCells;
            if (step.isVector)
                std::memcpy(result(step), second, step.vectors * kPatchCells * sizeof(u32));
            else
                splat(result(step), *second);
            break;
        }
        case Op::Load: load(step, at); break;
        case Op::Put: storeElement(pointer(step, 0), Storage::Word, *operand(step, 1), *operand(step, 2)); break;
        case Op::Store: store(step, at.as<Array>()); break;
        case Op::Variable:
        case Op::Read:
        case Op::EndIf: copy(result(step), step, 0); break;
        case Op::Write: copy(operand(step, 0), step, 1); break;
        case Op::If:
        case Op::Unless: {
            if (enters(step, at))
                break;
            const Step& end = tape_.steps[at.as<Extent>().end];
            for (u32 vector = 0; vector < end.vectors; ++vector)
                splat(result(end, vector), 0);
            return at.as<Extent>().end;
        }
        case Op::For: splat(result(step), 0); return *operand(step, 0) == 0 ? at.as<Extent>().end : r;
        case Op::EndFor: {
            const Step& head = tape_.steps[at.args[0]];
            splat(result(head), *result(head) + 1);
            return *result(head) < *operand(head, 0) ? at.args[0] : r;
        }
        default: assert(!"not an operation of scheduled kernels");
        }
        return r;
    }

    u64* const counts_;
    const Tape& tape_;
    const IdVector<Register, Instruction>& code_;
    const Invocation& call_;
    u32* const slots_;
    u32 patch_ = 0, slab_ = 0;
    u64 steps_ = 0;
};

u64 runTape(const Tape& tape, const Invocation& call, u64* counts) { return Interpreter(tape, call, counts).runAll(); }

} // namespace
} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {

u64 interpret(const Tape& tape, const ir::Invocation& call, std::span<u64> counts) {
    return WOGLAC_SIMD(runTape)(tape, call, counts.empty() ? nullptr : counts.data());
}

} // namespace woglac::engine
#endif
