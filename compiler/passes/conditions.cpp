#include "compiler/passes/conditions.h"

#include "compiler/passes/ranges.h"
#include "compiler/passes/rewriter.h"

#include <map>

namespace woglac::passes {
namespace {

constexpr u32 kWorthSplitting = 30;
/// Each part of a split repeats the steps between it and the comparison, so these limit the growth.
constexpr u32 kMostSteps = 6, kMostSplits = 24;

constexpr std::size_t kLongestSortedChain = 16;

/// Joins conditions with `Both` or `Either`, the cheapest first. What an outer loop has computed is free.
Term cheapFirst(Op junction, const std::vector<Term>& parts) {
    Variance variance = 0;
    for (const Term& part : parts)
        variance |= part.variance();
    // Among equals, the author's order stands.
    std::multimap<u32, Term> byCost;
    for (const Term& part : parts) {
        const bool isInLoop = !part.isConstant() && part.node().level() == levelOf(variance);
        byCost.emplace(isInLoop ? part.graph()->costInLoop(part.id(), 600) : 0, part);
    }
    Term chain = Mask(junction == Op::Both);
    for (const auto& [cost, part] : byCost)
        chain = make(nullptr, {junction, Kind::Mask}, {chain, part});
    return chain;
}

/// A condition on one number. It is false for NaN, and else holds for all numbers from some limit up, or down.
struct Test {
    std::function<Mask(F32)> of;
    bool holdsAbove;
    u32 steps = 0;
};

class Splitter {
public:
    Splitter(Ranges& everywhere, Labels* labels) : everywhere_(everywhere), labels_(labels) {}

    Term split(Term comparison) {
        if ((!comparison.is(Op::FLt) && !comparison.is(Op::FLe)) || comparison.node().level() != Level::Cell ||
            (comparison.variance() & varies::kLoop) != 0)
            return comparison;
        for (int side = 0; side < 2; ++side) {
            // Adding an infinity gives NaN at one end and that infinity elsewhere, which `<=` could take for a limit.
            const bool takesSteps = comparison.is(Op::FLt) || isFinite(F32(comparison.arg(1 - side))).isAlways(true);
            const Test test{[=](F32 x) { return Mask(withOperand(comparison, side, x)); }, side == 1,
                            takesSteps ? 0 : kMostSteps};
            if (const std::optional<Mask> parts = trySplit(comparison.arg(side), test))
                return *parts;
        }
        return comparison;
    }

private:
    static Term withOperand(Term value, int side, Term operand) {
        if (value.node().args.size() == 1)
            return make(nullptr, value.node(), {operand});
        return make(nullptr, value.node(), {side == 0 ? operand : value.arg(0), side == 1 ? operand : value.arg(1)});
    }

    /// Whether a value falls as that operand rises, if it is monotonic in it. Rounding keeps it so.
    static std::optional<bool> fallsWith(Term value, int side) {
        if (value.is(Op::FNeg) || value.is(Op::FAdd) || value.is(Op::FSub))
            return value.is(Op::FNeg) || (value.is(Op::FSub) && side == 1);
        const bool isScaled = (value.is(Op::FMul) || value.is(Op::FDiv)) && side == 0;
        const float factor = isScaled ? F32(value.arg(1)).known().value_or(0) : 0;
        return std::isnormal(factor) ? std::optional(factor < 0) : std::nullopt;
    }

    std::optional<Mask> labelled(Term value, std::optional<Mask> parts) const {
        if (parts)
            passLabelsOn(labels_, value, *parts);
        return parts;
    }

    std::optional<Mask> trySplit(Term value, const Test& test) {
        if (value.isConstant() || value.node().level() != Level::Cell || splits_ == kMostSplits)
            return std::nullopt;
        if (value.is(Op::FMin) || value.is(Op::FMax))
            return labelled(value, splitExtreme(value, test));
        for (int side = 0; side < (value.node().args.size() == 2 ? 2 : 1) && test.steps < kMostSteps; ++side) {
            const std::optional<bool> falls = fallsWith(value, side);
            if (!falls)
                continue;
            const Test inner{[&](F32 x) { return test.of(F32(withOperand(value, side, x))); },
                             test.holdsAbove != *falls, test.steps + 1};
            if (const std::optional<Mask> parts = trySplit(value.arg(side), inner))
                return labelled(value, parts);
        }
        return std::nullopt;
    }

    std::optional<Mask> splitExtreme(Term value, const Test& test) {
        if (value.graph()->costInLoop(value.id(), kWorthSplitting) < kWorthSplitting)
            return std::nullopt;
        ++splits_;
        const auto part = [&](F32 x) {
            const std::optional<Mask> parts = trySplit(x, test);
            return parts ? *parts : test.of(x);
        };
        const auto isNumber = [&](F32 x) { return everywhere_.of(x).mayBeNan.isAlways(false) ? Mask(true) : x == x; };
        // Where either is NaN, the extreme is the first.
        const F32 a(value.arg(0)), b(value.arg(1));
        const Mask first = part(a), second = part(b);
        if (value.is(Op::FMin) == test.holdsAbove)
            return Mask(cheapFirst(Op::Both, {first, second || !isNumber(b)}));
        return Mask(cheapFirst(Op::Either, {first, second && isNumber(a)}));
    }

    Ranges& everywhere_;
    Labels* labels_;
    u32 splits_ = 0;
};

/// How many operations and kernels take each value.
IdVector<ValueId, u32> countUses(Draft& draft) {
    std::vector<ValueId> roots;
    for (const Definition& definition : draft.definitions)
        std::ranges::copy(idsIn(draft.graph, definition.values), std::back_inserter(roots));
    IdVector<ValueId, u32> uses(draft.graph.size());
    for (ValueId root : roots)
        ++uses[root];
    draft.graph.walk(roots, [&](ValueId id) {
        for (ValueId arg : draft.graph[id].args)
            ++uses[arg];
        return true;
    });
    return uses;
}

/// The conditions that a chain of `&&`, or of `||`, joins. A link that something else uses too stays whole.
std::vector<Term> partsOf(Term chain, const IdVector<ValueId, u32>& uses) {
    std::vector<Term> parts, pending{chain.arg(1), chain.arg(0)};
    while (!pending.empty()) {
        const Term next = pending.back();
        pending.pop_back();
        if (next.is(chain.node().op) && uses[next.id()] == 1 &&
            parts.size() + pending.size() + 2 <= kLongestSortedChain)
            pending.insert(pending.end(), {next.arg(1), next.arg(0)});
        else
            parts.push_back(next);
    }
    return parts;
}

} // namespace

void arrangeConditions(Draft& draft) {
    Ranges everywhere(draft);
    const IdVector<ValueId, u32> uses = countUses(draft);
    Rewriter rewrite({.finish = [&](Term value, Term rebuilt) -> Term {
                          if (value.is(Op::Both) || value.is(Op::Either))
                              return cheapFirst(value.node().op, rewrite(partsOf(value, uses)));
                          return draft.switches.split ? Splitter(everywhere, draft.labelsToKeep()).split(rebuilt)
                                                      : rebuilt;
                      },
                      .labels = draft.labelsToKeep()});
    IdVector<KernelId, Definition> arranged = draft.definitions;
    for (Definition& definition : arranged)
        if (definition.field)
            definition.values = rewrite(definition.values);
    draft.definitions = std::move(arranged);
}

} // namespace woglac::passes
