#pragma once

#include "compiler/ir/program.h"

#include <functional>

/// Ways through a program that has no errors.
namespace woglac::ir {

/// Finds what expressions can take their values from.
class ValueSources {
public:
    explicit ValueSources(const Program& program);

    /// Every default and setting of a param, in whatever structure.
    const std::vector<ExprId>& ofParam(u32 param) const { return ofParams_[param]; }

    /// Visits, once each, the expressions in `pending` and their sources. `visit` says whether to look further, and may
    /// add to `pending`.
    void walk(std::vector<ExprId>& pending, const std::function<bool(ExprId, const Expr&)>& visit) const;

    /// The rules or the nodes that an expression of one of those types may stand for. Params are followed to all their
    /// sources unless `followsParams` is off.
    std::vector<u32> referentsOf(ExprId id, bool followsParams = true) const;

private:
    const Program& program_;
    std::vector<std::vector<ExprId>> ofParams_;
};

/// What an expression is, behind any variables that merely name it.
ExprId definitionOf(const Program& program, ExprId id);

/// All that the structures of some entry rules may be made of.
struct StructureParts {
    StructureParts(const Program& program, std::vector<u32> entryRules);

    std::set<u32> rules, components;
    std::vector<const FrameBody*> bodies; ///< Those of the expansions too.
};

} // namespace woglac::ir
