#pragma once

#include "compiler/plan/structures.h"

#include <string>

namespace woglac::structures {

/// Why a whole structure paints nothing.
struct Failure {
    enum class Kind : u8 { NoSolution, RoundLimit, StackLimit, MemoryLimit, MissingParam, BlockLimit, RadiusLimit };

    Kind kind;
    Span span;        ///< Of the statement at fault, or of the rule that the search was at.
    std::string what; ///< A sentence without its full stop.
};

/// Follows the search, for tools that explain it to an author.
/// Rules, expansions and components are named by their frames' code in the plan.
class Observer {
public:
    virtual ~Observer() = default;

    /// A frame was made for it.
    virtual void tried(const ir::FrameCode& code) = 0;
    /// `cause` is a false condition, an area that broke its demand, a node whose rule would not open, the rule
    /// itself if it has no expansions, or the component itself if it is at its `maxCount`.
    enum class Reason : u8 { Condition, Area, Node, NoExpansions, MaxCount };
    virtual void rejected(const ir::FrameCode& code, Reason reason, Span cause) = 0;
    /// The same component already stood there.
    virtual void merged(const ir::FrameCode& code) = 0;
    /// It is part of a finished structure. The other tries that passed were taken back.
    virtual void placed(const ir::FrameCode& code) = 0;
    /// A finished structure is left out, since it has fewer of this component than its `minCount`.
    virtual void lacked(const ir::FrameCode& code) = 0;
};

} // namespace woglac::structures
