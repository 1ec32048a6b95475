#pragma once

#include "compiler/ir/builder.h"
#include "compiler/support/stack.h"

#include <unordered_map>

namespace woglac::passes {

/// Builds a changed copy of part of a graph. `Rule` gives a value's replacement, usually by way of `rebuild`.
class Rewriter {
public:
    using Rule = std::function<ir::Term(Rewriter&, ir::Term)>;

    explicit Rewriter(Rule rule) : rule_(std::move(rule)) {}

    ir::Term operator()(ir::Term value) {
        if (value.isConstant())
            return value;
        const ir::ValueId id = value.idIn(*value.graph());
        if (const auto found = done_.find(id); found != done_.end())
            return found->second;
        const ir::Term result = withStack([&] { return rule_(*this, value); });
        return done_[id] = result;
    }

    std::vector<ir::Term> operator()(std::vector<ir::Term> values) {
        for (ir::Term& value : values)
            value = (*this)(value);
        return values;
    }

    /// The same operation on rewritten operands.
    ir::Term rebuild(ir::Term value) {
        std::vector<ir::Term> args(value.node().args.size());
        bool isSame = true;
        for (std::size_t i = 0; i < args.size(); ++i) {
            args[i] = (*this)(value.arg(i));
            isSame = isSame && args[i].sameAs(value.arg(i));
        }
        return isSame ? value : make(value.graph(), value.node(), args);
    }

private:
    Rule rule_;
    std::unordered_map<ir::ValueId, ir::Term> done_;
};

} // namespace woglac::passes
