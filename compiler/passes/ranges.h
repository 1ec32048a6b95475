#pragma once

#include "compiler/passes/draft.h"
#include "compiler/passes/range_rules.h"

namespace woglac::passes {

/// Finds and remembers the ranges of a graph's values, from those of its leaves and the rules of `range_rules.h`.
class Ranges {
public:
    /// Says what is known of a value other than through its operands, if anything.
    using Given = std::function<std::optional<Bounds>(Ranges&, Term)>;

    /// Bounds that hold everywhere, and are constants. A read of a field has those of the field's definition.
    explicit Ranges(const Draft& draft);
    /// Closer bounds, which follow from what is given.
    Ranges(Ranges& everywhere, Given given) : everywhere_(&everywhere), given_(std::move(given)) {}

    Range of(Term value);
    /// What its operands say of a value, whatever is given of the value itself.
    Bounds derive(Term value);

    /// The bounds of `value` where it is known to equal `same`.
    Bounds exactly(Term value, Term same);
    /// The bounds of `value` between two that a `Summary` holds.
    Bounds summarised(Term value, Term lowest, Term highest);

private:
    /// An integer that is often the same all over a brick, such as a hash of a grid's cell, and where it is.
    struct Constant {
        Mask holds;
        Term value;
    };

    Bounds everywhere(Term value);
    std::vector<Range> ofOperands(Term value);
    Bounds loopResult(Term result);
    bool isStepped(Term value);
    Constant constantOf(Term value);

    Ranges* everywhere_ = nullptr;
    Given given_;
    std::unordered_map<ValueId, Range> known_;
    std::unordered_map<ValueId, std::vector<Term>> loops_; ///< The results of the loop that bounds each.
    std::unordered_map<ValueId, bool> isStepped_;
    std::unordered_map<ValueId, Constant> constants_;
};

} // namespace woglac::passes
