#include "compiler/passes/ranges.h"

#include "compiler/support/stack.h"

namespace woglac::passes {
namespace {

struct Floats {
    F32 lo, hi;
    Mask isKnown;

    Floats(const Range& range) : lo(range.lowest), hi(range.highest), isKnown(range.isKnown) {}
};

Floats magnitude(Floats a) { return Range{max(max(a.lo, -a.hi), 0.0f), max(-a.lo, a.hi), a.isKnown}; }

Range comparison(Op op, const Range& first, const Range& second) {
    if (op == Op::IEq || op == Op::ILt) {
        const I32 aLo(first.lowest), aHi(first.highest), bLo(second.lowest), bHi(second.highest);
        if (op == Op::ILt)
            return {aHi < bLo, aLo < bHi};
        return {aLo == bHi && aHi == bLo, !(aHi < bLo || bHi < aLo)};
    }
    const Floats a = first, b = second;
    const Mask isKnown = a.isKnown && b.isKnown;
    if (op == Op::FLt)
        return {isKnown && a.hi < b.lo, !isKnown || a.lo < b.hi};
    if (op == Op::FLe)
        return {isKnown && a.hi <= b.lo, !isKnown || a.lo <= b.hi};
    return {isKnown && a.lo == b.hi && a.hi == b.lo, !isKnown || (a.lo <= b.hi && b.lo <= a.hi)};
}

} // namespace

Ranges::Ranges(Draft& draft)
    : given_([&draft](Ranges& self, Term value) -> std::optional<Range> {
          if (!value.is(Op::Sample))
              return std::nullopt;
          const auto [field, channel] = value.node().as<ChannelRef>();
          return draft.valuesOf(field).empty() ? std::nullopt : std::optional(self.of(draft.valuesOf(field)[channel]));
      }) {}

Range Ranges::of(Term value) {
    if (value.isConstant())
        return {value, value, value.kind() != Kind::F32 ? Mask(true) : isFinite(F32(value))};
    const ValueId id = value.idIn(*value.graph());
    if (const auto found = known_.find(id); found != known_.end())
        return found->second;
    const Range range = withStack([&] {
        const std::optional<Range> given = given_(*this, value);
        return given ? *given : derive(value);
    });
    return known_[id] = range;
}

Range Ranges::exactly(Term value, Term same) {
    return {same, same, same.kind() != Kind::F32 || isAlwaysFinite(value) ? Mask(true) : isFinite(F32(same))};
}

Range Ranges::checked(Term value, F32 lowest, F32 highest, Mask operandsKnown) {
    return {lowest, highest, isAlwaysFinite(value) ? Mask(true) : operandsKnown && highest - lowest < INFINITY};
}

Range Ranges::unknown(Term value) {
    if (everywhere_ != nullptr)
        return everywhere_->of(value);
    switch (value.kind()) {
    case Kind::Mask: return {Mask(false), Mask(true)};
    case Kind::I32: return {I32(INT32_MIN), I32(INT32_MAX)};
    default: return {F32(), F32(), false};
    }
}

Range Ranges::product(Term value) {
    const bool isQuotient = value.is(Op::FDiv);
    Term first = value.arg(0), second = value.arg(1);
    if (!isQuotient && first.sameAs(second)) {
        const Floats size = magnitude(of(first));
        return checked(value, size.lo * size.lo, size.hi * size.hi, size.isKnown);
    }
    // If the second operand's sign is fixed, only one end of the first can give each bound.
    const auto signOf = [&](Term operand) {
        const Floats range = (everywhere_ != nullptr ? *everywhere_ : *this).of(operand);
        return (range.isKnown && range.lo > 0.0f).isAlways(true)   ? 1
               : (range.isKnown && range.hi < 0.0f).isAlways(true) ? -1
                                                                   : 0;
    };
    if (!isQuotient && signOf(second) == 0)
        std::swap(first, second);
    const int sign = signOf(second);
    const Floats a = of(first), b = of(second);
    const auto with = [&](F32 x, F32 y) { return isQuotient ? x / y : x * y; };
    const auto least = [&](F32 x) { return min(with(x, b.lo), with(x, b.hi)); };
    const auto most = [&](F32 x) { return max(with(x, b.lo), with(x, b.hi)); };
    const Mask isKnown = a.isKnown && b.isKnown && (!isQuotient || sign != 0 ? Mask(true) : b.lo > 0.0f || b.hi < 0.0f);
    if (sign == 0)
        return checked(value, min(least(a.lo), least(a.hi)), max(most(a.lo), most(a.hi)), isKnown);
    return checked(value, least(sign > 0 ? a.lo : a.hi), most(sign > 0 ? a.hi : a.lo), isKnown);
}

Range Ranges::choice(Term value) {
    const Range condition = of(value.arg(0)), a = of(value.arg(1)), b = of(value.arg(2));
    Range either{{}, {}, a.isKnown && b.isKnown};
    if (value.kind() == Kind::F32) {
        either.lowest = min(F32(a.lowest), F32(b.lowest));
        either.highest = max(F32(a.highest), F32(b.highest));
    } else if (value.kind() == Kind::I32) {
        either.lowest = min(I32(a.lowest), I32(b.lowest));
        either.highest = max(I32(a.highest), I32(b.highest));
    } else {
        either.lowest = a.must() && b.must();
        either.highest = a.may() || b.may();
    }
    const auto pick = [&](auto member) {
        const Term otherwise = condition.must().sameAs(condition.may())
                                   ? Term(b.*member)
                                   : selectTerm(condition.may(), either.*member, b.*member);
        return selectTerm(condition.must(), a.*member, otherwise);
    };
    return {pick(&Range::lowest), pick(&Range::highest), Mask(pick(&Range::isKnown))};
}

Range Ranges::mean(Term value) {
    F32 lowest = kLargestMeanPart, highest = -kLargestMeanPart;
    Mask isKnown = true;
    for (std::size_t i = 1; i < value.node().args.size(); i += 2) {
        const Mask counts = of(value.arg(i)).may();
        const Floats part = of(value.arg(i + 1));
        lowest = select(counts, min(lowest, part.lo), lowest);
        highest = select(counts, max(highest, part.hi), highest);
        isKnown = isKnown && (!counts || part.isKnown);
    }
    const F32 size = max(-lowest, highest), margin = (size + 1.0f) * kMeanError;
    return checked(value, lowest - margin, highest + margin, isKnown && size < kLargestMeanPart);
}

Range Ranges::derive(Term value) {
    const Op op = value.node().op;
    const auto arg = [&](int i) { return of(value.arg(i)); };
    const auto atEnds = [&](auto... operands) {
        return Range{make(nullptr, value.node(), {operands.lowest...}),
                     make(nullptr, value.node(), {operands.highest...}), (operands.isKnown && ...)};
    };
    switch (op) {
    case Op::Origin: return {I32(INT32_MIN), I32(INT32_MAX & ~15)};
    case Op::Local: return {I32(0), I32(15)};
    case Op::Join: {
        // The offset is from 0 to 15 by definition, whatever its operands suggest.
        const Range origin = arg(0);
        return {origin.lowest, I32(origin.highest) | 15};
    }
    case Op::ToFloat:
    case Op::FFloor:
    case Op::FCeil:
    case Op::FTrunc: return atEnds(arg(0));
    case Op::FMin:
    case Op::FMax:
    case Op::Both:
    case Op::Either: return atEnds(arg(0), arg(1));
    case Op::Not: return {!arg(0).may(), !arg(0).must()};
    case Op::FNeg: return {-Floats(arg(0)).hi, -Floats(arg(0)).lo, arg(0).isKnown};
    case Op::FAbs: return {magnitude(arg(0)).lo, magnitude(arg(0)).hi, arg(0).isKnown};
    case Op::FSqrt: return checked(value, sqrt(Floats(arg(0)).lo), sqrt(Floats(arg(0)).hi), arg(0).isKnown);
    case Op::FAdd:
    case Op::FSub: {
        const Floats a = arg(0), b = arg(1);
        if (op == Op::FAdd)
            return checked(value, a.lo + b.lo, a.hi + b.hi, a.isKnown && b.isKnown);
        return checked(value, a.lo - b.hi, a.hi - b.lo, a.isKnown && b.isKnown);
    }
    case Op::FMul:
    case Op::FDiv: return product(value);
    case Op::FLt:
    case Op::FLe:
    case Op::FEq:
    case Op::IEq:
    case Op::ILt: return comparison(op, arg(0), arg(1));
    case Op::Select: return choice(value);
    case Op::AssumeMean: return mean(value);
    case Op::AssumeRange:
        if (everywhere_ == nullptr && !(value.arg(1).isConstant() && value.arg(2).isConstant()))
            return arg(0);
        return {value.arg(1), value.arg(2), arg(3).isKnown};
    default: return unknown(value);
    }
}

} // namespace woglac::passes
