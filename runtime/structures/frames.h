#pragma once

#include "runtime/structures/arena.h"
#include "runtime/structures/catalogue.h"
#include "runtime/structures/frame.h"
#include "runtime/structures/observer.h"

namespace woglac::structures {

/// Makes the frames of one search, in its arena. A missing param is thrown as a `Failure`.
class FrameMaker {
public:
    FrameMaker(const Catalogue& catalogue, Evaluator& evaluator, Arena& arena)
        : catalogue_(catalogue), evaluator_(evaluator), arena_(arena) {}

    /// What stands in for the entry rule's parent.
    const Frame& root(Int3 origin, u32 structureSeed);

    /// A rule's or an expansion's frame, turned as its parent is.
    Frame& child(const Frame& parent, Int3 origin, const ir::FrameBody& body, const ir::FrameCode& code);

    /// A component's frame, placed so that its entry node meets the joint that the expansion stands at.
    Frame& entered(const Frame& expansion, std::optional<Orientation> joint, u32 component, const Entrance& entrance,
                   bool isMirrored);

    /// Works out what a frame passes to its children.
    void passOn(Frame& frame, const ir::FrameBody& body, const ir::FrameCode& code);

private:
    Frame& make(const Frame& parent, Int3 origin, const Matrix& rows);
    void takeInputs(Frame& frame, const ir::FrameBody& body, const ir::FrameCode& code, bool marksDefaults = false);

    const Catalogue& catalogue_;
    Evaluator& evaluator_;
    Arena& arena_;
};

} // namespace woglac::structures
