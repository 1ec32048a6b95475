#pragma once

#include "compiler/plan/plan.h"
#include "compiler/support/geometry.h"

namespace woglac::structures {

/// One use of a rule, an expansion or a component.
struct Frame {
    ir::FrameWords words;
    const ir::ParamSlot* params; ///< What it reads.
    const ir::ParamSlot* passed; ///< What its children get.
    const ir::PinSlot* pins;
    u64 serial; ///< Tells the tiles computed in this frame from all others. Never 0.

    Int3 toWorld(Int3 local) const { return words.translation + words.rows * local; }
};

/// What structures need of the engine. It belongs to one thread.
class Evaluator {
public:
    /// Runs a point kernel. The words last until the next call.
    virtual const u32* evaluate(ir::KernelId kernel, const Frame& frame) = 0;
    /// Runs a block statement's kernel over `cells` of the chunk at `origin`, and maybe more.
    virtual void computeBlocks(ir::FieldId field, const Frame* frame, Int3 origin, const Box& cells, u16* chunk) = 0;
    virtual u64 newSerial() = 0;
    /// Zeros that outlive all frames, and are enough for the slots of one that has no params or no pins.
    virtual const void* zeros() const = 0;

protected:
    ~Evaluator() = default;
};

} // namespace woglac::structures
