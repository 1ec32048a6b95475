#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// Bounds of a value, themselves as kernel IR, so that they can be worked out for each chunk or row at run time.
/// For a mask, `lowest` is whether it must hold and `highest` whether it may. Integers are signed.
struct Range {
    Term lowest, highest;
    Mask isKnown = true; ///< For a float: the bounds are finite and hold, so the value is not NaN either.

    Mask must() const { return Mask(lowest); }
    Mask may() const { return Mask(highest); }
    Mask isDecided() const { return must() || !may(); }
};

/// Interval arithmetic. It needs no allowance for rounding: rounding to nearest is monotonic, so doing an operation on
/// the bounds, in floats, bounds the same operation on anything between them.
class Ranges {
public:
    /// Says what is known of a value other than through its operands, if anything.
    using Given = std::function<std::optional<Range>(Ranges&, Term)>;

    /// Bounds that hold everywhere, and are constants.
    explicit Ranges(Draft& draft);
    /// Tighter bounds that follow from what is given.
    Ranges(Ranges& everywhere, Given given) : everywhere_(&everywhere), given_(std::move(given)) {}

    Range of(Term value);
    /// The range of `value` where it is known to equal `same`.
    Range exactly(Term value, Term same);
    /// The range of a float between bounds that may not be finite.
    Range checked(Term value, F32 lowest, F32 highest, Mask operandsKnown);

private:
    Range derive(Term value);
    Range product(Term value);
    Range choice(Term value);
    Range mean(Term value);
    Range unknown(Term value);
    bool isAlwaysFinite(Term value) { return everywhere_ != nullptr && everywhere_->of(value).isKnown.isAlways(true); }

    Ranges* everywhere_ = nullptr;
    Given given_;
    std::unordered_map<ValueId, Range> known_;
};

} // namespace woglac::passes
