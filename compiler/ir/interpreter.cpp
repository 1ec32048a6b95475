#include "compiler/ir/interpreter.h"

#include <memory_resource>

namespace woglac::ir {
namespace {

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

    u32 word(const Instruction& at, int arg) const { return static_cast<u32>(slots_[at.args[arg]]); }
    std::byte* address(const Instruction& at, int arg) const {
        return reinterpret_cast<std::byte*>(slots_[at.args[arg]]);
    }
    Int3 position(const Instruction& at) const {
        return {static_cast<i32>(word(at, 0)), static_cast<i32>(word(at, 1)), static_cast<i32>(word(at, 2))};
    }
    u32 cell(u32 axes) const { return cellOf({local_[0], local_[1], axes == 3 ? local_[2] : 0}); }

    Slot window(const Instruction& at) const {
        return reinterpret_cast<Slot>(call_.host->window(at.index, position(at)));
    }

    u32 gather(const Instruction& at) const {
        GatherRow row{};
        const Int3 where = position(at);
        row.x[0] = where[0], row.y[0] = where[1], row.z[0] = where[2];
        call_.host->gather(at.index, at.detail, row, 1);
        return row.values[0];
    }

    u32 lanewise(const Instruction& at) const {
        const u32 a = word(at, 0), b = word(at, 1);
        u32 result = 0;
        at.routine->lanewise(&a, &b, &result, 1);
        return result;
    }

    void run(Level level) {
        const Register end = kernel_.end(level);
        for (Register r = kernel_.begin(level); r < end; ++r) {
            const Instruction& at = kernel_.code[r];
            Slot& result = slots_[r];
            switch (at.op) {
#define WOGLAC_OP(name, cost)                                                                                          \
    case Op::name: result = evaluate(Op::name, word(at, 0), word(at, 1), word(at, 2)); break;
                WOGLAC_ARITHMETIC_OPS(WOGLAC_OP)
#undef WOGLAC_OP
            case Op::Const: result = at.index; break;
            case Op::Origin: result = static_cast<u32>(call_.origin[at.index]); break;
            case Op::Local: result = local_[at.index]; break;
            case Op::Cell: result = cell(at.index); break;
            case Op::Input:
                result = loadElement(static_cast<const std::byte*>(call_.banks[at.detail]), Storage::Word, at.index);
                break;
            case Op::Window: result = window(at); break;
            case Op::LazyWindow: result = 0; break;
            case Op::Force:
                if (slots_[at.args[0]] == 0)
                    slots_[at.args[0]] = window(kernel_.code[at.args[0]]);
                result = slots_[at.args[0]];
                break;
            case Op::Gather: result = gather(at); break;
            case Op::Constants: result = reinterpret_cast<Slot>(at.routine->data); break;
            case Op::Offset: result = slots_[at.args[0]] + word(at, 1); break;
            case Op::Load: result = loadElement(address(at, 0) + at.index, at.storage, word(at, 1)); break;
            case Op::Lanewise: result = lanewise(at); break;
            case Op::Buffer: result = reinterpret_cast<Slot>(allocate<u32>(at.index)); break;
            case Op::Put: storeElement(address(at, 0), Storage::Word, word(at, 1), word(at, 2)); break;
            case Op::Call: at.routine->prepare(reinterpret_cast<const u32*>(address(at, 0)), address(at, 1)); break;
            case Op::Variable:
            case Op::Read:
            case Op::EndIf: result = slots_[at.args[0]]; break;
            case Op::Write: slots_[at.args[0]] = slots_[at.args[1]]; break;
            case Op::If:
                if (word(at, 0) != at.detail)
                    slots_[r = at.index] = 0;
                break;
            case Op::For:
                result = 0;
                r = word(at, 0) == 0 ? at.index : r;
                break;
            case Op::EndFor: r = ++slots_[at.args[0]] < word(kernel_.code[at.args[0]], 0) ? at.args[0] : r; break;
            case Op::Store:
                storeElement(call_.out + at.index, at.storage, cell(kernel_.shape == Shape::Solid ? 3 : 2),
                             word(at, 0));
                break;
            default: assert(!"not an operation of scheduled kernels");
            }
        }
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

} // namespace woglac::ir
