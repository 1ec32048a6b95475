#pragma once

#include "compiler/check/context.h"
#include "compiler/ir/walks.h"

/// A structure's layout is where its pieces and areas lie. `area()` depends on that alone, so that blocks may read it.
namespace woglac::check {

struct LayoutRead {
    ExprId value;
    Span span;
    std::string_view what; ///< As in "this condition".
};

struct LayoutNeeds {
    std::vector<LayoutRead> reads;
    std::set<u32> params;
};

LayoutNeeds needsOfLayout(const ir::Program& program, const ir::ValueSources& sources, ExprId spawn);

inline bool readsAreas(const ir::Expr& expr) {
    return expr.kind == ir::ExprKind::Call && !expr.args.empty() &&
           signatureOf(expr).parameters[0].role == ir::Role::Layout;
}

} // namespace woglac::check
