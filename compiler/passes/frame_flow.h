#pragma once

#include "compiler/ir/walks.h"
#include "compiler/plan/abi.h"

#include <map>
#include <set>

namespace woglac::passes {

/// What can be known at compile time about the values that pass between frames.
class FrameFlow {
public:
    explicit FrameFlow(const ir::Program& program);

    /// Every default and setting of a param that may be more than C.
    std::vector<ir::ExprId> fieldSources(u32 param);
    /// The highest dimensionality that params can give an expression.
    Dim highestDim(ir::ExprId id);
    std::vector<u32> referentsOf(ir::ExprId id, bool followsParams = true) const {
        return sources_.referentsOf(id, followsParams);
    }
    /// The entry rules of the structures in which some param may name this node.
    const std::set<u32>& structuresThatPass(u32 node);
    /// The variables that some expressions are computed from.
    std::set<u32> variablesBehind(std::vector<ir::ExprId> exprs) const;

    ir::SourceId sourceId(ir::ExprId value) const { return sourceIds_.at(value); }
    /// With `kNoSource`.
    std::size_t sourceCount() const { return sourceIds_.size() + 1; }

    /// Whether some expansion may enter there.
    bool isEntryNode(u32 node) const { return entryNodes_.contains(node); }
    /// The slot of each expression that an entry position may pin. Only calls that are not pointwise have one:
    /// a pointwise C expression follows from those that it reaches, which are pinned along with it.
    const std::map<ir::ExprId, u32>& pins() const { return pins_; }

private:
    void findPins();
    void findPassedNodes(u32 entryRule);

    const ir::Program& program_;
    ir::ValueSources sources_;
    std::vector<Dim> paramDims_;
    std::vector<std::optional<Dim>> exprDims_;
    std::map<ir::ExprId, ir::SourceId> sourceIds_;
    std::set<u32> entryNodes_;
    std::vector<std::set<u32>> passedIn_; ///< For each node. Empty until it is first needed.
    std::map<ir::ExprId, u32> pins_;
};

} // namespace woglac::passes
