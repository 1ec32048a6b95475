#include "runtime/engine/interpreter.h"

#include "compiler/plan/elements.h"

#include <memory_resource>

namespace woglac::engine {
namespace {

using namespace ir;

class Interpreter {
public:
    Interpreter(const Kernel& kernel, const Invocation& call)
        : kernel_(kernel), call_(call), slots_(allocate<Slot>(kernel.code.size())) {}

    void runAll() {
        run(Level::Uniform);
        if (kernel_.shape == Shape::Point)
            return;
        auto& [x, y, z] = local_;
        for (x = call_.begin[0]; x < call_.end[0]; ++x) {
            run(Level::X);
            for (y = call_.begin[1]; y < call_.end[1]; ++y) {
                run(Level::Y);
                run(Level::Plane);
                if (kernel_.shape == Shape::Flat)
                    continue;
                for (z = call_.begin[2]; z < call_.end[2]; ++z) {
                    run(Level::Z);
                    run(Level::Cell);
                }
            }
        }
    }

private:
    /// A word or an address.
    using Slot = std::uintptr_t;

    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(memory_.allocate(count * sizeof(T) + 1, 64));
    }

    Slot& slot(Register r) const { return slots_[indexOf(r)]; }
    u32 word(const Instruction& at, int arg) const { return static_cast<u32>(slot(at.args[arg])); }
    std::byte* address(const Instruction& at, int arg) const {
        return reinterpret_cast<std::byte*>(slot(at.args[arg]));
    }
    u32 cell(Shape shape) const { return cellOf(local_) % cellCount(shape); }

    Slot window(const Instruction& at) const {
        return reinterpret_cast<Slot>(
            call_.services->window(&call_, at.as<FieldId>(), word(at, 0), word(at, 1), word(at, 2), word(at, 3)));
    }

    u32 gather(const Instruction& at) const {
        GatherRow row{};
        row.x[0] = word(at, 0), row.y[0] = word(at, 1), row.z[0] = word(at, 2);
        call_.services->gather(&call_, at.as<ChannelRef>().field, at.as<ChannelRef>().channel, &row, word(at, 3));
        return row.values[0];
    }

    void run(Level level) {
        for (Register r = kernel_.begin(level); r < kernel_.end(level);)
            r = Register{indexOf(execute(r)) + 1};
    }

    /// Gives the instruction after which to go on.
    Register execute(Register r) {
        const Instruction& at = kernel_.code[r];
        const native::Routines& routines = call_.services->routines;
        Slot& result = slot(r);
        switch (at.op) {
#define WOGLAC_OP(name, ...)                                                                                           \
    case Op::name: result = evaluate(Op::name, word(at, 0), word(at, 1), word(at, 2)); break;
            WOGLAC_ARITHMETIC_OPS(WOGLAC_OP)
#undef WOGLAC_OP
        case Op::Const: result = at.as<Literal>().bits; break;
        case Op::Origin: result = static_cast<u32>(call_.origin[indexOf(at.as<Axis>())]); break;
        case Op::Local: result = local_[indexOf(at.as<Axis>())]; break;
        case Op::Cell: result = cell(at.as<Shape>()); break;
        case Op::FrameWord:
            result = static_cast<const u32*>(call_.banks[indexOf(at.as<BankWord>().bank)])[at.as<BankWord>().word];
            break;
        case Op::Window: result = window(at); break;
        case Op::LazyWindow: result = 0; break;
        case Op::Force:
            if (slot(at.args[0]) == 0)
                slot(at.args[0]) = window(kernel_.code[at.args[0]]);
            result = slot(at.args[0]);
            break;
        case Op::Gather: result = gather(at); break;
        case Op::Constants: result = reinterpret_cast<Slot>(routines.table(at.as<RoutineId>())); break;
        case Op::Offset: result = slot(at.args[0]) + word(at, 1); break;
        case Op::Load:
            result = loadElement(address(at, 0) + at.as<Array>().offset, at.as<Array>().storage, word(at, 1));
            break;
        case Op::Lanewise:
            result = routines.apply(at.as<RoutineId>(), {word(at, 0), word(at, 1), word(at, 2), word(at, 3)});
            break;
        case Op::Buffer: result = reinterpret_cast<Slot>(allocate<u32>(at.as<Size>().words)); break;
        case Op::Put: storeElement(address(at, 0), Storage::Word, word(at, 1), word(at, 2)); break;
        case Op::Call:
            routines.prepare(at.as<RoutineId>())(reinterpret_cast<const u32*>(address(at, 0)), address(at, 1));
            break;
        case Op::Variable:
        case Op::Read:
        case Op::EndIf: result = slot(at.args[0]); break;
        case Op::Write: slot(at.args[0]) = slot(at.args[1]); break;
        case Op::If:
        case Op::Unless:
            if ((word(at, 0) != 0) == (at.op == Op::If))
                break;
            slot(at.as<Extent>().end) = 0;
            return at.as<Extent>().end;
        case Op::For: result = 0; return word(at, 0) == 0 ? at.as<Extent>().end : r;
        case Op::EndFor:
            slot(at.args[0]) += 1;
            return slot(at.args[0]) < word(kernel_.code[at.args[0]], 0) ? at.args[0] : r;
        case Op::Store:
            storeElement(call_.out + at.as<Array>().offset, at.as<Array>().storage, cell(kernel_.shape), word(at, 0));
            break;
        default: assert(!"not an operation of scheduled kernels");
        }
        return r;
    }

    const Kernel& kernel_;
    const Invocation& call_;
    std::array<std::byte, 4096> firstMemory_;
    std::pmr::monotonic_buffer_resource memory_{firstMemory_.data(), firstMemory_.size()};
    Slot* slots_;
    Int3 local_{};
};

} // namespace

void interpret(const Kernel& kernel, const Invocation& call) { Interpreter(kernel, call).runAll(); }

} // namespace woglac::engine
