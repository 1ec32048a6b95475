#pragma once

#include "compiler/ir/program.h"

#include <map>

namespace woglac::passes {

/// What can be known at compile time about the values that pass between frames.
class FrameFlow {
public:
    explicit FrameFlow(const ir::Program& program);

    /// Every default and setting of a param that may be more than C.
    std::vector<ir::ExprId> fieldSources(u32 param);
    /// The highest dimensionality that params can give an expression.
    Dim highestDim(ir::ExprId id);
    /// The nodes that an expression of type ComponentNode may name.
    std::vector<u32> nodesNamedBy(ir::ExprId id) const;

    /// The nodes that some expansion may enter.
    const std::vector<u32>& entryNodes() const { return entryNodes_; }
    /// The slot of each expression that an entry position may pin. Only calls that are not pointwise have one:
    /// a pointwise C expression follows from those that it reaches, which are pinned along with it.
    const std::map<ir::ExprId, u32>& pins() const { return pins_; }

private:
    void findPins();
    /// Visits, once each, what the roots can take their values from. `visit` says whether to look further.
    template <class Visit>
    void walk(std::vector<ir::ExprId>& pending, Visit visit) const;

    const ir::Program& program_;
    std::vector<std::vector<ir::ExprId>> sources_;
    std::vector<Dim> paramDims_;
    std::vector<std::optional<Dim>> exprDims_;
    std::vector<u32> entryNodes_;
    std::map<ir::ExprId, u32> pins_;
};

} // namespace woglac::passes
