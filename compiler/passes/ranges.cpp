#include "compiler/passes/ranges.h"

#include "compiler/support/stack.h"

namespace woglac::passes {
namespace {

Bounds ofConstant(Term value) {
    const bool isNan = value.kind() == Kind::F32 && std::isnan(asFloat(value.bits()));
    return isNan ? Bounds::widest(Kind::F32) : Bounds{value, value};
}

/// Whether it scrambles its operands, so that only their exact values tell anything.
bool isHashStep(Term value) {
    const bool isInteger = !value.isConstant() && value.kind() == Kind::I32 && isArithmetic(value.node().op);
    return isInteger && value.arg(0).kind() == Kind::I32;
}

} // namespace

Ranges::Ranges(const Draft& draft)
    : given_([&draft](Ranges& self, Term value) -> std::optional<Bounds> {
          // A read that is not wanted may give anything.
          if (!value.is(Op::Sample) || !value.arg(3).isConstant())
              return std::nullopt;
          const auto [field, channel] = value.node().as<ChannelRef>();
          if (const auto* extreme = draft.plan.fields[field].as<Extreme>())
              return self.of(draft.valuesOf(extreme->of)[0]);
          if (draft.valuesOf(field).empty())
              return std::nullopt;
          return self.of(draft.valuesOf(field)[channel]);
      }) {}

Bounds Ranges::everywhere(Term value) {
    return everywhere_ != nullptr ? everywhere_->of(value) : Bounds::widest(value.kind());
}

Range Ranges::of(Term value) {
    if (value.isConstant())
        return {ofConstant(value), ofConstant(value)};
    if (const auto found = known_.find(value.id()); found != known_.end())
        return found->second;
    const Range range = withStack([&] {
        const std::optional<Bounds> given = given_(*this, value);
        const Bounds bounds = given ? *given : derive(value);
        Range whole{bounds, everywhere_ != nullptr ? everywhere(value) : bounds};
        whole.mayBeNan = whole.everywhere.mayBeNan && whole.mayBeNan;
        return whole;
    });
    known_.emplace(value.id(), range);
    return range;
}

Bounds Ranges::exactly(Term value, Term same) {
    return everywhere(value).mayBeNan.isAlways(false) ? Bounds{same, same} : summarised(value, same, same);
}

Bounds Ranges::summarised(Term value, Term lowest, Term highest) {
    if (value.kind() != Kind::F32)
        return {lowest, highest};
    return intersection(everywhere(value), {lowest, highest, F32(lowest) != F32(lowest)});
}

std::vector<Range> Ranges::ofOperands(Term value) {
    std::vector<Range> operands;
    operands.reserve(value.node().args.size());
    for (std::size_t i = 0; i < value.node().args.size(); ++i)
        operands.push_back(of(value.arg(i)));
    return operands;
}

Bounds Ranges::derive(Term value) {
    const GraphNode& node = value.node();
    switch (node.op) {
    case Op::Origin: return {I32(INT32_MIN), I32(INT32_MAX & ~15)};
    case Op::Local: return {I32(0), I32(15)};
    case Op::Sparse:
    case Op::AssumeSummary: return of(value.arg(0));
    case Op::AssumeEqual: return of(value.arg(1));
    case Op::AssumeRange: return assumedRange(of(value.arg(0)), of(value.arg(1)), of(value.arg(2)));
    case Op::AssumeMean: {
        std::vector<std::pair<Mask, Range>> parts;
        for (std::size_t i = 1; i < node.args.size(); i += 2)
            parts.emplace_back(of(value.arg(i)).may(), of(value.arg(i + 1)));
        return assumedMean(of(value.arg(0)), parts);
    }
    case Op::Result: return everywhere_ != nullptr ? loopResult(value) : everywhere(value);
    default: break;
    }
    if (!isArithmetic(node.op) && node.op != Op::Lanewise)
        return everywhere(value);

    const bool isSquare = node.args.size() == 2 && node.args[0] == node.args[1];
    const Bounds bounds = applyRangeRule(node, ofOperands(value), isSquare).value_or(everywhere(value));
    if (everywhere_ == nullptr)
        return bounds;
    // A margin may reach past the constant bounds, which the rules rely on.
    if (node.op == Op::Lanewise && node.kind == Kind::F32)
        return intersection(everywhere(value), bounds);
    if (!isHashStep(value) || !isStepped(value))
        return bounds;
    const auto [holds, exact] = constantOf(value);
    return {selectTerm(holds, exact, bounds.lowest), selectTerm(holds, exact, bounds.highest)};
}

/// Whether all that it varies with within a chunk has gone through a rounding.
bool Ranges::isStepped(Term value) {
    if (value.isUniform() || value.is(Op::FFloor) || value.is(Op::FCeil) || value.is(Op::FTrunc))
        return true;
    if (const auto found = isStepped_.find(value.id()); found != isStepped_.end())
        return found->second;
    bool areAll = isArithmetic(value.node().op);
    for (std::size_t i = 0; i < value.node().args.size() && areAll; ++i)
        areAll = withStack([&] { return isStepped(value.arg(i)); });
    isStepped_.emplace(value.id(), areAll);
    return areAll;
}

Ranges::Constant Ranges::constantOf(Term value) {
    if (value.isUniform() || !isHashStep(value)) {
        const Range range = of(value);
        return {range.lowest.sameAs(range.highest) ? Mask(true) : I32(range.lowest) == I32(range.highest),
                range.lowest};
    }
    if (const auto found = constants_.find(value.id()); found != constants_.end())
        return found->second;
    const Constant a = withStack([&] { return constantOf(value.arg(0)); });
    const Constant b = withStack([&] { return constantOf(value.arg(1)); });
    const Constant result{a.holds && b.holds, make(nullptr, value.node(), {a.value, b.value})};
    constants_.emplace(value.id(), result);
    return result;
}

/// Runs the same rounds on bounds. Each slot becomes three: its two bounds, and whether it may be NaN.
Bounds Ranges::loopResult(Term result) {
    const Term loop = result.arg(0);
    const LoopId id = loop.node().as<LoopId>();
    const auto slots = static_cast<u32>(loop.node().args.size() - 1) / 2;
    const auto boundsOfOperands = [&](std::size_t first) {
        std::vector<Term> terms;
        for (u32 slot = 0; slot < slots; ++slot) {
            const Range range = of(loop.arg(first + slot));
            terms.insert(terms.end(), {range.lowest, range.highest, range.mayBeNan});
        }
        return terms;
    };
    const auto slotIn = [](std::span<const Term> terms, u32 slot) {
        return Bounds{terms[3 * slot], terms[3 * slot + 1], Mask(terms[3 * slot + 2])};
    };
    const auto round = [&](I32, std::span<const Term> carried) {
        for (u32 slot = 0; slot < slots; ++slot) {
            const Term original = make(loop.graph(), {Op::Carried, loop.arg(1 + slot).kind(), LoopSlot{id, slot}});
            known_[original.id()] = {slotIn(carried, slot), Bounds::widest(original.kind())};
        }
        return boundsOfOperands(1 + slots);
    };
    if (!loops_.contains(loop.id())) {
        std::vector<Term> results = repeatAs(id, *loop.graph(), I32(loop.arg(0)), boundsOfOperands(1), round);
        loops_.emplace(loop.id(), std::move(results));
    }
    return slotIn(loops_.at(loop.id()), result.node().as<LoopSlot>().slot);
}

} // namespace woglac::passes
