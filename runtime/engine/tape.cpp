#include "runtime/engine/tape.h"

namespace woglac::engine {
namespace {

using namespace ir;

/// For each instruction, the last that needs its slot. What a loop reads from outside lasts until the loop ends.
IdVector<Register, Register> findLastUses(const Kernel& kernel) {
    IdVector<Register, Register> last(kernel.code.size());
    std::optional<Register> loop;
    for (Register r : kernel.code.ids()) {
        const Instruction& at = kernel.code[r];
        last[r] = std::holds_alternative<Extent>(at.attribute) ? at.as<Extent>().end : r;
        for (Register operand : at.operands())
            last[operand] = std::max(last[operand], loop && operand < *loop ? last[*loop] : r);
        if (at.op == Op::For || at.op == Op::EndFor)
            loop = at.op == Op::For ? std::optional(r) : std::nullopt;
    }
    return last;
}

class Translator {
public:
    explicit Translator(Tape& tape)
        : tape_(tape), kernel_(tape.kernel), lastUses_(findLastUses(kernel_)), slots_(kernel_.code.size()),
          spread_(kernel_.code.size()), expiring_(kernel_.code.size()) {}

    /// Gives the number of words that the slots take.
    u32 run() {
        for (Register r : kernel_.code.ids())
            tape_.steps.add(translate(r));
        return words_;
    }

private:
    u32 fresh(u32 vectors) {
        words_ += vectors * kPatchCells;
        return words_ - vectors * kPatchCells;
    }

    /// Wide slots are used again, so that a long kernel's values stay in the nearest cache.
    u32 allocate(Register r, u32 vectors) {
        if (vectors != 4 || hasSecondResult(kernel_.code[r]))
            return fresh(hasSecondResult(kernel_.code[r]) ? 2 * vectors : vectors);
        if (free_.empty())
            free_.push_back(fresh(4));
        const u32 offset = free_.back();
        free_.pop_back();
        expiring_[lastUses_[r]].push_back(offset);
        return offset;
    }

    Tape::Slot operand(const Instruction& user, Register r) {
        if (kernel_.code[r].level != Level::Z || user.level == Level::Z)
            return slots_[r];
        if (spread_[r] == 0) {
            spread_[r] = fresh(kChunkSide);
            tape_.spreads.emplace_back(slots_[r].offset, spread_[r]);
        }
        return {spread_[r], kPatchCells, kBrickCells};
    }

    bool isVector(const Instruction& at) const {
        const bool followsOperand = at.op == Op::If || at.op == Op::Unless || at.op == Op::Write;
        if (at.op == Op::Store)
            return kernel_.shape != Shape::Point;
        return followsOperand ? kernel_.code[at.args[0]].isVector : at.isVector;
    }

    Tape::Step translate(Register r) {
        const Instruction& at = kernel_.code[r];
        const Level firstWide = kernel_.shape == Shape::Solid ? Level::Band : Level::Plane;
        const u8 vectors = isVector(at) && at.level >= firstWide ? 4 : 1;
        Tape::Step step{
            at.op, vectors, isVector(at), allocate(r, vectors), {}, static_cast<u32>(tape_.moreOperands.size())};
        slots_[r] = {step.out, static_cast<u16>(vectors == 4 ? kPatchCells : 0)};

        for (std::size_t i = 0; i < at.argCount; ++i)
            (i < step.in.size() ? step.in[i] : tape_.moreOperands.emplace_back()) = operand(at, at.args[i]);
        const bool opens = at.op == Op::If || at.op == Op::Unless;
        if (opens || at.op == Op::Lanewise || at.op == Op::Gather || at.op == Op::Survey)
            tape_.moreOperands.push_back(active_.back());
        if (opens)
            active_.push_back(step.isVector ? slots_[r] : active_.back());
        if (at.op == Op::EndIf)
            active_.pop_back();

        free_.insert(free_.end(), expiring_[r].begin(), expiring_[r].end());
        return step;
    }

    Tape& tape_;
    const Kernel& kernel_;
    const IdVector<Register, Register> lastUses_;
    IdVector<Register, Tape::Slot> slots_;
    IdVector<Register, u32> spread_;
    IdVector<Register, std::vector<u32>> expiring_;
    std::vector<u32> free_;
    std::vector<Tape::Slot> active_{Tape::kAllActive};
    u32 words_ = kPatchCells;
};

} // namespace

Tape::Tape(const Kernel& source) : kernel(source), firstSlotByte(source.scratchBytes) {
    scratchBytes = firstSlotByte + Translator(*this).run() * sizeof(u32);
}

} // namespace woglac::engine
