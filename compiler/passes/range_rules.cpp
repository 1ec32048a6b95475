#include "compiler/passes/range_rules.h"

#include "stdlib/native/perlin.h"
#include "stdlib/native/simplex.h"

#include <numbers>

namespace woglac::passes {
namespace {

constexpr float kInfinity = INFINITY;

/// A float's range. Each question is first put to the constant bounds, which mostly settle it.
struct Floats {
    F32 lo, hi;
    Mask nan;
    float least, most;

    Floats(const Range& range)
        : lo(range.lowest), hi(range.highest), nan(range.mayBeNan), least(asFloat(range.everywhere.lowest.bits())),
          most(asFloat(range.everywhere.highest.bits())) {}

    Mask mayBeAtMost(float limit) const { return least <= limit ? lo <= limit : Mask(false); }
    Mask mayBeAtLeast(float limit) const { return most >= limit ? hi >= limit : Mask(false); }
    Mask mayBeNegative() const { return least < 0 ? lo < 0.0f : Mask(false); }
    Mask mayBeZero() const { return least <= 0 && most >= 0 ? lo <= 0.0f && hi >= 0.0f : Mask(false); }
    Mask mayBeInfinite() const { return mayBeAtMost(-kInfinity) || mayBeAtLeast(kInfinity); }
    bool isFinite() const { return std::isfinite(least) && std::isfinite(most); }
    std::optional<float> known() const { return least == most ? std::optional(least) : std::nullopt; }

    /// The bounds of its absolute value.
    std::pair<F32, F32> magnitude() const {
        if (least >= 0)
            return {abs(lo), abs(hi)};
        return {max(0.0f, max(lo, -hi)), max(abs(lo), abs(hi))};
    }
};

Bounds unboundedIf(Mask isLost, F32 lowest, F32 highest, Mask mayBeNan) {
    return {select(isLost, F32(-kInfinity), lowest), select(isLost, F32(kInfinity), highest), mayBeNan};
}

Bounds sum(const Floats& a, const Floats& b, bool subtracts) {
    const auto opposes = [&](bool isPositive) {
        const Mask other = isPositive == subtracts ? b.mayBeAtLeast(kInfinity) : b.mayBeAtMost(-kInfinity);
        if (other.isAlways(false))
            return other;
        return other && (isPositive ? a.mayBeAtLeast(kInfinity) : a.mayBeAtMost(-kInfinity));
    };
    const Mask cancels = opposes(true) || opposes(false);
    return unboundedIf(cancels, subtracts ? a.lo - b.hi : a.lo + b.lo, subtracts ? a.hi - b.lo : a.hi + b.hi,
                       a.nan || b.nan || cancels);
}

/// The extremes of a product or a quotient. If an operand's sign is fixed, only one end of the other can give each.
template <class Apply>
std::pair<F32, F32> overCorners(const Floats& a, const Floats& b, Apply apply) {
    const auto least = [&](F32 x) { return min(apply(x, b.lo), apply(x, b.hi)); };
    const auto most = [&](F32 x) { return max(apply(x, b.lo), apply(x, b.hi)); };
    if (b.least >= 0)
        return {least(a.lo), most(a.hi)};
    if (b.most <= 0)
        return {least(a.hi), most(a.lo)};
    return {min(least(a.lo), least(a.hi)), max(most(a.lo), most(a.hi))};
}

Bounds product(const Floats& a, const Floats& b) {
    const auto zeroTimesInfinity = [](const Floats& zero, const Floats& huge) {
        return huge.isFinite() ? Mask(false) : zero.mayBeZero() && huge.mayBeInfinite();
    };
    const Mask isLost = zeroTimesInfinity(a, b) || zeroTimesInfinity(b, a), nan = a.nan || b.nan || isLost;
    if (a.least >= 0 && b.least >= 0)
        return unboundedIf(isLost, a.lo * b.lo, a.hi * b.hi, nan);
    const bool swaps = b.least < 0 && b.most > 0;
    const auto [lowest, highest] = overCorners(swaps ? b : a, swaps ? a : b, std::multiplies());
    return unboundedIf(isLost, lowest, highest, nan);
}

Bounds quotient(const Floats& a, const Floats& b) {
    const Mask byZero = b.mayBeZero();
    const Mask areInfinite = b.isFinite() ? Mask(false) : a.mayBeInfinite() && b.mayBeInfinite();
    const Mask areZero = byZero.isAlways(false) ? byZero : byZero && a.mayBeZero();
    const auto [lowest, highest] = overCorners(a, b, std::divides());
    return unboundedIf(byZero || areInfinite, lowest, highest, a.nan || b.nan || areZero || areInfinite);
}

Bounds comparison(Op op, const Floats& a, const Floats& b) {
    const Mask areNumbers = !(a.nan || b.nan);
    if (op == Op::FLt)
        return {areNumbers && a.hi < b.lo, a.lo < b.hi};
    if (op == Op::FLe)
        return {areNumbers && a.hi <= b.lo, a.lo <= b.hi};
    return {areNumbers && a.lo == b.hi && a.hi == b.lo, a.lo <= b.hi && b.lo <= a.hi};
}

Bounds hull(const Bounds& a, const Bounds& b) {
    switch (a.lowest.kind()) {
    case Kind::F32:
        return {min(F32(a.lowest), F32(b.lowest)), max(F32(a.highest), F32(b.highest)), a.mayBeNan || b.mayBeNan};
    case Kind::I32: return {min(I32(a.lowest), I32(b.lowest)), max(I32(a.highest), I32(b.highest))};
    default: return {a.must() && b.must(), a.may() || b.may()};
    }
}

Bounds pick(Mask mask, const Bounds& a, const Bounds& b) {
    return {selectTerm(mask, a.lowest, b.lowest), selectTerm(mask, a.highest, b.highest),
            select(mask, a.mayBeNan, b.mayBeNan)};
}

Bounds choice(const Bounds& condition, const Bounds& a, const Bounds& b) {
    if (condition.must().sameAs(condition.may()))
        return pick(condition.must(), a, b);
    return pick(condition.must(), a, pick(condition.may(), hull(a, b), b));
}

/// Covers the error of a rough function. An exact one needs it too: it may fall by an ulp where the true one rises.
Bounds withMargin(F32 lowest, F32 highest, Mask mayBeNan) {
    const auto margin = [](F32 bound) { return min(abs(bound), 3e38f) * native::kRoughError + 1e-30f; };
    // Whatever rounds to an infinity lies beyond these.
    return {min(lowest, 3e38f) - margin(lowest), max(highest, -3e38f) + margin(highest), mayBeNan};
}

Bounds power(RoutineId routine, const Floats& base, const Floats& exponent) {
    const std::optional<float> known = exponent.known();
    const bool isWhole = known && std::trunc(*known) == *known, isOdd = known && std::abs(std::fmod(*known, 2)) == 1;
    const Mask nan = base.nan || exponent.nan || (isWhole ? Mask(false) : base.mayBeNegative());
    if (isOdd && *known > 0)
        return withMargin(lanewise(routine, {base.lo, exponent.lo}), lanewise(routine, {base.hi, exponent.lo}), nan);

    // For a base from 0 up, it is monotonic in either operand.
    const RoutineId quickest = routine == RoutineId::pow ? RoutineId::roughPow : routine;
    const auto pow = [&](F32 x, F32 y) { return lanewise(quickest, {x, y}); };
    const auto [small, large] = base.magnitude();
    const std::array corners{pow(small, exponent.lo), pow(small, exponent.hi), pow(large, exponent.lo),
                             pow(large, exponent.hi)};
    const Bounds size = withMargin(min(min(corners[0], corners[1]), min(corners[2], corners[3])),
                                   max(max(corners[0], corners[1]), max(corners[2], corners[3])), nan);
    const Mask mayFlip = known && !isOdd ? Mask(false) : base.mayBeAtMost(0);
    return {select(mayFlip, -F32(size.highest), max(0.0f, F32(size.lowest))), size.highest, nan};
}

/// It has the dividend's sign, and is no larger than either operand. Within one period it rises.
Bounds remainder(const Floats& a, const Floats& b) {
    const auto [small, large] = b.magnitude();
    const Mask nan = a.nan || b.nan || a.mayBeInfinite() || b.mayBeZero();
    const Bounds anywhere{max(-large, min(a.lo, 0.0f)), min(large, max(a.hi, 0.0f)), nan};
    if (!b.known())
        return anywhere;
    const F32 first = lanewise(RoutineId::remainder, {a.lo, b.lo}), last = lanewise(RoutineId::remainder, {a.hi, b.lo});
    return pick(a.hi - a.lo < small * 0.99f && first <= last, {first, last, nan}, anywhere);
}

/// Its slope is at most 1, and it is within a few ulp of the true function.
Bounds sine(RoutineId routine, const Floats& x) {
    const Mask isOneValue = x.lo == x.hi;
    const F32 middle = select(isOneValue, x.lo, x.lo * 0.5f + x.hi * 0.5f), value = lanewise(routine, {middle});
    const F32 reach = select(isOneValue, F32(0.0f), max(x.hi - middle, middle - x.lo) * 1.0001f + 1e-5f);
    return {max(-1.0f, value - reach), min(1.0f, value + reach), x.nan || x.mayBeInfinite()};
}

Bounds noise(float bound, Mask isTame) { return pick(isTame, {F32(-bound), F32(bound)}, Bounds::widest(Kind::F32)); }

Bounds simplex(float bound, std::span<const Range> position) {
    Mask isWild = false;
    for (const Floats along : position)
        isWild = isWild || along.nan || along.mayBeAtMost(-native::kFarthestSimplexCell) ||
                 along.mayBeAtLeast(native::kFarthestSimplexCell);
    return noise(bound, !isWild);
}

/// In a wider cell the step wraps around, and positions leave the cell.
Bounds perlin(float bound, const Range& scale, std::span<const Range> floats = {}) {
    Mask isTame = I32(0) < I32(scale.lowest) && !(native::kWidestBoundedPerlinScale < I32(scale.highest));
    for (const Floats along : floats)
        isTame = isTame && !(along.nan || along.mayBeInfinite());
    return noise(bound, isTame);
}

std::optional<Bounds> routineRule(RoutineId routine, std::span<const Range> operands) {
    switch (routine) {
    case RoutineId::remainder: return remainder(operands[0], operands[1]);
    case RoutineId::pow:
    case RoutineId::cubeOrFourth: return power(routine, operands[0], operands[1]);
    case RoutineId::exp: {
        const Floats x = operands[0];
        const auto exp = [](F32 bound) { return lanewise(RoutineId::roughExp, {bound}); };
        const Bounds bounds = withMargin(exp(x.lo), exp(x.hi), x.nan);
        return Bounds{max(0.0f, F32(bounds.lowest)), bounds.highest, x.nan};
    }
    case RoutineId::log: {
        const Floats x = operands[0];
        const auto log = [](F32 bound) { return lanewise(RoutineId::roughLog, {max(0.0f, bound)}); };
        return withMargin(log(x.lo), log(x.hi), x.nan || x.mayBeNegative());
    }
    case RoutineId::atan2: {
        // The angle has the sign of y, and is within a quarter turn where x is positive.
        constexpr float kHalfTurn = std::numbers::pi_v<float>;
        const Floats y = operands[0], x = operands[1];
        const F32 reach = select(x.mayBeAtMost(0), F32(kHalfTurn), F32(kHalfTurn / 2));
        return Bounds{select(y.mayBeAtMost(0), -reach, F32(0.0f)), select(y.mayBeAtLeast(0), reach, F32(0.0f)),
                      y.nan || x.nan};
    }
    case RoutineId::sin:
    case RoutineId::cos: return sine(routine, operands[0]);
    case RoutineId::salted2D:
    case RoutineId::simplex2D: return simplex(native::kSimplex2DBound, operands.first(2));
    case RoutineId::salted3D:
    case RoutineId::simplex3D: return simplex(native::kSimplex3DBound, operands.first(3));
    case RoutineId::perlin2D: return perlin(native::kPerlin2DBound, operands.back());
    case RoutineId::perlin3D: return perlin(native::kPerlin3DBound, operands.back());
    case RoutineId::perlin2DAt: return perlin(native::kPerlin2DBound, operands.back(), operands.first(2));
    case RoutineId::perlin3DAt: return perlin(native::kPerlin3DBound, operands.back(), operands.first(3));
    case RoutineId::voronoi3D: return Bounds{F32(0.0f), F32(2.0f)};
    case RoutineId::floorRest: return Bounds{I32(0), max(I32(operands[1].highest), I32(1)) - 1};
    default: return std::nullopt;
    }
}

std::optional<Bounds> floatRule(const Operation& operation, const Floats& a, const Floats& b, bool isSquare) {
    switch (operation.op) {
    case Op::FAdd:
    case Op::FSub: return sum(a, b, operation.op == Op::FSub);
    case Op::FMul: {
        if (!isSquare)
            return product(a, b);
        const auto [small, large] = a.magnitude();
        return Bounds{small * small, large * large, a.nan};
    }
    case Op::FDiv: return quotient(a, b);
    case Op::FNeg: return Bounds{-a.hi, -a.lo, a.nan};
    case Op::FAbs: return Bounds{a.magnitude().first, a.magnitude().second, a.nan};
    case Op::FSqrt: {
        const auto root = [&](F32 bound) { return sqrt(a.least >= 0 ? bound : max(0.0f, bound)); };
        return Bounds{root(a.lo), root(a.hi), a.nan || a.mayBeNegative()};
    }
    case Op::FFloor:
    case Op::FCeil:
    case Op::FTrunc: return Bounds{make(nullptr, operation, {a.lo}), make(nullptr, operation, {a.hi}), a.nan};
    // Where the second is NaN, both give the first.
    case Op::FMin: return Bounds{min(a.lo, b.lo), select(b.nan, a.hi, min(a.hi, b.hi)), a.nan};
    case Op::FMax: return Bounds{select(b.nan, a.lo, max(a.lo, b.lo)), max(a.hi, b.hi), a.nan};
    case Op::FLt:
    case Op::FLe:
    case Op::FEq:
        return isSquare && operation.op != Op::FLt ? Bounds{!a.nan, Mask(true)} : comparison(operation.op, a, b);
    case Op::ToInt:
        return pick(a.nan || a.mayBeAtMost(-0x1p31f) || a.mayBeAtLeast(0x1p31f), Bounds::widest(Kind::I32),
                    {toInt(a.lo), toInt(a.hi)});
    default: return std::nullopt;
    }
}

/// It rises unless it wraps around at one of its ends.
Bounds integerSum(const Range& a, const Range& b, bool subtracts) {
    const auto wraps = [&](const Bounds& x, const Bounds& y) {
        const auto at = [&](I32 left, I32 right) {
            const I32 result = subtracts ? left - right : left + right;
            return ((left ^ result) & (subtracts ? left ^ right : right ^ result)) < 0;
        };
        return at(I32(x.lowest), I32(subtracts ? y.highest : y.lowest)) ||
               at(I32(x.highest), I32(subtracts ? y.lowest : y.highest));
    };
    const I32 aLo(a.lowest), aHi(a.highest), bLo(b.lowest), bHi(b.highest);
    return pick(wraps(a.everywhere, b.everywhere).isAlways(false) ? Mask(false) : wraps(a, b),
                Bounds::widest(Kind::I32), {subtracts ? aLo - bHi : aLo + bLo, subtracts ? aHi - bLo : aHi + bHi});
}

std::optional<Bounds> integerRule(Op op, const Range& a, const Range& b) {
    const I32 aLo(a.lowest), aHi(a.highest), bLo(b.lowest), bHi(b.highest);
    const bool isKnown = bLo.isConstant() && bLo.sameAs(bHi);
    const u32 known = isKnown ? bLo.bits() : 0;
    switch (op) {
    case Op::IEq: return Bounds{aLo == bHi && aHi == bLo, !(aHi < bLo || bHi < aLo)};
    case Op::ILt: return Bounds{aHi < bLo, aLo < bHi};
    case Op::IAdd:
    case Op::ISub: return integerSum(a, b, op == Op::ISub);
    case Op::ToFloat: return Bounds{toFloat(aLo), toFloat(aHi)};
    case Op::Join: {
        // The origin is aligned and the offset is from 0 to 15, whatever their ranges suggest.
        const bool fits = b.everywhere.lowest.bits() <= 15 && b.everywhere.highest.bits() <= 15;
        return Bounds{(aLo & ~15) | (fits ? bLo : I32(0)), (aHi & ~15) | (fits ? bHi : I32(15))};
    }
    case Op::And:
        if (isKnown && known <= INT32_MAX)
            return Bounds{I32(0), bHi};
        return std::has_single_bit(0 - known) ? std::optional(Bounds{aLo & bLo, aHi & bLo}) : std::nullopt;
    case Op::Shr: return Bounds{I32(0), I32(~0u >> known)};
    case Op::URem: return known <= INT32_MAX ? std::optional(Bounds{I32(0), I32(known - 1)}) : std::nullopt;
    default: return std::nullopt;
    }
}

} // namespace

Bounds Bounds::widest(Kind kind) {
    switch (kind) {
    case Kind::F32: return {F32(-kInfinity), F32(kInfinity), true};
    case Kind::Mask: return {Mask(false), Mask(true)};
    default: return {I32(INT32_MIN), I32(INT32_MAX)};
    }
}

std::optional<Bounds> applyRangeRule(const Operation& operation, std::span<const Range> operands, bool isSquare) {
    const Range &a = operands.front(), &b = operands.back();
    switch (operation.op) {
    case Op::Lanewise: return routineRule(operation.as<RoutineId>(), operands);
    case Op::Select: return choice(operands[0], operands[1], operands[2]);
    case Op::Not: return Bounds{!a.may(), !a.must()};
    case Op::Both: return Bounds{a.must() && b.must(), a.may() && b.may()};
    case Op::Either: return Bounds{a.must() || b.must(), a.may() || b.may()};
    default:
        return a.lowest.kind() == Kind::F32 ? floatRule(operation, a, b, isSquare) : integerRule(operation.op, a, b);
    }
}

Bounds intersection(const Bounds& first, const Bounds& second) {
    return {max(F32(first.lowest), F32(second.lowest)), min(F32(first.highest), F32(second.highest)),
            first.mayBeNan && second.mayBeNan};
}

Bounds assumedRange(const Bounds& value, const Range& lowest, const Range& highest) {
    const Floats low = lowest, high = highest;
    const Mask isVoid = low.nan || high.nan || low.mayBeInfinite() || high.mayBeInfinite();
    return pick(isVoid, value, intersection(value, {low.lo, high.hi}));
}

Bounds assumedMean(const Bounds& value, std::span<const std::pair<Mask, Range>> parts) {
    Bounds all{F32(kLargestMeanPart), F32(-kLargestMeanPart)};
    for (const auto& [counts, part] : parts)
        all = pick(counts, hull(all, part), all);
    const F32 lowest(all.lowest), highest(all.highest);
    const F32 size = max(-lowest, highest), margin = (size + 1.0f) * kMeanError;
    const Mask holds = !all.mayBeNan && lowest <= highest && size < kLargestMeanPart;
    return pick(holds, intersection(value, {lowest - margin, highest + margin}), value);
}

} // namespace woglac::passes
