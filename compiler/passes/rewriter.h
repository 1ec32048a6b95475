#pragma once

#include "compiler/ir/builder.h"

#include <tsl/robin_map.h>

#include <set>
#include <unordered_map>

namespace woglac::passes {

template <class T>
using ValueMap = tsl::robin_map<ir::ValueId, T>;

/// The variables that each value is, or is part of.
using Labels = std::unordered_map<ir::ValueId, std::set<u32>>;

/// Gives `result` the labels of the value that it replaces, unless `labels` is null.
void passLabelsOn(Labels* labels, ir::Term value, ir::Term result);

/// Builds a changed copy of part of a graph, operands first. Each value is rewritten once, and nothing recurses.
class Rewriter {
public:
    struct Rules {
        /// May give a value's replacement outright. Its operands are then not visited for its sake.
        std::function<std::optional<ir::Term>(ir::Term value)> replace;
        /// Gives a value's replacement, seeing the same operation on the rewritten operands.
        std::function<ir::Term(ir::Term value, ir::Term rebuilt)> finish;
        /// If set, what `finish` gives takes on the labels of the value.
        Labels* labels = nullptr;
    };

    explicit Rewriter(Rules rules) : rules_(std::move(rules)) {}

    ir::Term operator()(ir::Term root);
    std::vector<ir::Term> operator()(std::span<const ir::Term> roots);

private:
    ir::Term rebuild(ir::Term value) const;

    Rules rules_;
    ValueMap<ir::Term> done_;
};

} // namespace woglac::passes
