#pragma once

#include "compiler/support/arena.h"
#include "runtime/structures/frame.h"
#include "runtime/structures/observer.h"

namespace woglac::structures {

/// Makes the frames of one search, in its arena. A missing param is thrown as a `Failure`.
class FrameMaker {
public:
    FrameMaker(const ir::Plan& plan, Evaluator& evaluator, Arena& arena)
        : plan_(plan), evaluator_(evaluator), arena_(arena),
          noParams_(static_cast<const ir::ParamSlot*>(evaluator.zeros()), plan.structures.params.size()),
          noPins_(static_cast<const ir::PinSlot*>(evaluator.zeros()), plan.structures.pinCount) {}

    /// What stands in for the entry rule's parent.
    const Frame& root(u32 entryRule, Int3 origin, u32 structureSeed, u32 layout);

    /// A rule's or an expansion's frame, turned as its parent is.
    Frame& child(const Frame& parent, Int3 origin, const ir::FrameCode& code);

    /// A component's frame, placed so that its entry node meets the joint that the expansion stands at.
    Frame& entered(const Frame& expansion, std::optional<Orientation> joint, const ir::ComponentCode& component,
                   const ir::Entrance& entrance, bool isMirrored);

    /// Works out what a frame passes to its children.
    void passOn(Frame& frame, const ir::FrameCode& code);

private:
    Frame& make(const Frame& parent, Int3 origin, const Matrix& rows);
    void takeDefaults(Frame& frame, const ir::FrameCode& code, bool marksDefaults = false);

    const ir::Plan& plan_;
    Evaluator& evaluator_;
    Arena& arena_;
    std::span<const ir::ParamSlot> noParams_;
    std::span<const ir::PinSlot> noPins_;
};

} // namespace woglac::structures
