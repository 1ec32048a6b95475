#pragma once

#include "compiler/passes/ranges.h"

namespace woglac::passes {

/// Builds the values of one field's bounds kernel. That kernel runs over 4 × 4 × 4 cells, each of which stands for one
/// brick of the chunk, so 64 intervals cost four vectors.
///
/// The kernel runs up to twice. The first run takes each noise at its constant bounds and each sample at those of whole
/// tiles, which settles the sky and the deep, and finds in which bricks each of them still matters. The second run
/// reads that from the first one's verdicts, and *refines* just those.
class BrickBounds {
public:
    BrickBounds(Draft& draft, Ranges& everywhere);

    Range of(Term value) { return ranges_.of(value); }

    /// Has the kernel give a set of bricks, and tells where that will lie in its verdicts.
    Array addVerdict(Mask bricks);

    /// The finished kernel. `value` is the field's if it has one channel, and `isNeeded` tells in which bricks a value
    /// can matter.
    Definition finish(std::string name, std::optional<Term> value, const std::function<Mask(Term)>& isNeeded);

    bool hasDecisions() const { return !verdictOf_.empty(); }
    u32 verdictBytes() const;

private:
    /// The bricks in which the last run needed a value: as a mask, and as two words.
    struct Refinement {
        Mask here;
        I32 low, high;
    };

    std::optional<Bounds> given(Term value);
    Refinement refinementOf(Term value);
    Bounds ofCoarsePosition(int axis) const;
    Bounds ofSample(Term sample);
    Bounds fromSummary(Term value, Ptr summary, Shape shape);
    std::optional<Bounds> ofNoise(Term noise);
    /// By a routine that takes a box, the seed, and one more operand that is 0 where no bounds are wanted.
    Bounds overBox(Term noise, RoutineId routine, I32 lastOperand);
    Bounds ofVoronoi(Term noise);
    Bounds ofPerlin(Term noise);

    Draft& draft_;
    Ranges ranges_;
    std::vector<Mask> verdicts_;
    std::unordered_map<ValueId, std::size_t> verdictOf_;
    std::vector<std::pair<Term, std::size_t>> refined_; ///< Each with the verdict that it reads.
};

} // namespace woglac::passes
