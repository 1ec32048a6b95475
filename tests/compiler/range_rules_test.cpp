#include "compiler/passes/range_rules.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

namespace woglac::test {
namespace {

using namespace passes;

/// A value, and a range that holds it. On constants, both operations and their rules fold.
struct Operand {
    Term value;
    Range range;
};

class Operands {
public:
    explicit Operands(u32 seed) : random_(seed) {}

    Operand of(Kind kind) {
        switch (kind) {
        case Kind::F32: return someFloat();
        case Kind::I32: return someInteger([this] { return anInteger(); });
        default: {
            const bool value = isOneIn(2), isKnown = isOneIn(2);
            return within(Mask(value), {Mask(value && isKnown), Mask(value || !isKnown)});
        }
        }
    }

    Operand constant(Term value) { return {value, {{value, value}, {value, value}}}; }
    Operand shift() { return constant(I32(static_cast<u32>(1 + random_() % 31))); }
    Operand origin() {
        return someInteger([this] { return anInteger() & ~15; });
    }
    Operand offset() {
        return someInteger([this] { return static_cast<i32>(random_() % 16); });
    }
    Operand divisor() { return constant(I32(std::max(static_cast<u32>(anInteger()), 1u))); }
    /// Some rules know more of a constant, such as a whole exponent or a mask of high bits.
    Operand oftenConstant(Kind kind) {
        if (kind == Kind::Mask || isOneIn(2))
            return of(kind);
        return constant(kind == Kind::F32 ? Term(F32(aFloat())) : Term(I32(anInteger())));
    }
    bool isOneIn(u32 count) { return random_() % count == 0; }

private:
    float aFloat() {
        constexpr std::array kSpecials{0.0f,     1.0f,  0.5f,   2.0f,    3.0f,    4.0f,
                                       INFINITY, 3e38f, 1e-40f, 0x1p31f, 0x1p24f, 88.7f};
        const float sign = isOneIn(3) ? -1.0f : 1.0f;
        if (isOneIn(4))
            return sign * kSpecials[random_() % kSpecials.size()];
        return sign * (isOneIn(5) ? asFloat(random_() % 0x7f800000) : static_cast<float>(random_() % 20'000) / 1000);
    }

    i32 anInteger() {
        constexpr std::array kSpecials{0, 1, -1, 15, -16, 65535, INT32_MAX, INT32_MIN};
        return isOneIn(3) ? kSpecials[random_() % kSpecials.size()] : static_cast<i32>(random_()) >> random_() % 32;
    }

    Operand within(Term value, const Bounds& bounds) {
        return {value, {bounds, isOneIn(2) ? bounds : Bounds::widest(value.kind())}};
    }

    Operand someFloat() {
        std::array three{aFloat(), aFloat(), aFloat()};
        if (isOneIn(2))
            three = {three[0], three[0] * 1.01f, three[0] * 1.03f};
        std::ranges::sort(three);
        const bool mayBeNan = isOneIn(6);
        const float value = mayBeNan && isOneIn(2) ? NAN : three[random_() % 3];
        // Bounds do not tell the zeros apart.
        return within(F32(value == 0 && isOneIn(2) ? -value : value), {F32(three[0]), F32(three[2]), mayBeNan});
    }

    Operand someInteger(const std::function<i32()>& draw) {
        std::array three{draw(), draw(), draw()};
        std::ranges::sort(three);
        return within(I32(three[random_() % 3]), {I32(three[0]), I32(three[2])});
    }

    std::mt19937 random_;
};

struct Rule {
    std::string name;
    Operation operation;
    std::vector<Kind> operands;
};

std::ostream& operator<<(std::ostream& out, const Rule& rule) { return out << rule.name; }

std::vector<Rule> rules() {
    using enum Kind;
    // These scramble their operands, or only tell of their bits.
    constexpr std::array kWithoutRule{Op::IMul, Op::Or, Op::Xor, Op::Shl, Op::Rotl, Op::Bits, Op::FromBits};
    std::vector<Rule> all;
    for (u8 index = 0; isArithmetic(Op{index}); ++index) {
        const Op op{index};
        const std::string_view signature = infoOf(op).signature;
        for (const Kind any : op == Op::Select ? std::vector{F32, I32, Mask} : std::vector{None}) {
            const auto kindOf = [&](char letter) {
                return letter == 'f' ? F32 : letter == 'i' ? I32 : letter == 'm' ? Mask : any;
            };
            Rule rule{std::string(infoOf(op).name) + (any == None ? "" : std::to_string(indexOf(any))),
                      {op, kindOf(signature.back())}};
            for (const char letter : signature.substr(0, signature.find(':')))
                rule.operands.push_back(kindOf(letter));
            if (std::ranges::count(kWithoutRule, op) == 0)
                all.push_back(rule);
        }
    }
    const auto add = [&](RoutineId id, std::vector<Kind> operands) {
        all.push_back({std::string(infoOf(id).name), {Op::Lanewise, F32, id}, std::move(operands)});
    };
    for (const RoutineId id : {RoutineId::exp, RoutineId::log, RoutineId::sin, RoutineId::cos})
        add(id, {F32});
    for (const RoutineId id : {RoutineId::remainder, RoutineId::pow, RoutineId::cubeOrFourth, RoutineId::atan2})
        add(id, {F32, F32});
    add(RoutineId::simplex2D, {F32, F32, I32});
    add(RoutineId::simplex3D, {F32, F32, F32, I32});
    add(RoutineId::perlin2D, {I32, I32, I32, I32});
    add(RoutineId::perlin3D, {I32, I32, I32, I32, I32});
    return all;
}

std::vector<Operand> drawFor(const Rule& rule, Operands& draw) {
    const Op op = rule.operation.op;
    if (op == Op::Join)
        return {draw.origin(), draw.offset()};
    std::vector<Operand> operands;
    operands.reserve(rule.operands.size());
    for (const Kind kind : rule.operands)
        operands.push_back(operands.empty() ? draw.of(kind) : draw.oftenConstant(kind));
    if (op == Op::Shr)
        operands.back() = draw.shift();
    if (op == Op::URem || rule.name.starts_with("perlin"))
        operands.back() = draw.divisor();
    if (rule.name == "cubeOrFourth")
        operands.back() = draw.constant(F32(draw.isOneIn(2) ? 3.0f : 4.0f));
    return operands;
}

bool holds(const Bounds& bounds, Term value) {
    if (value.kind() != Kind::F32) {
        const auto number = [](Term term) { return static_cast<i32>(term.bits()); };
        return number(bounds.lowest) <= number(value) && number(value) <= number(bounds.highest);
    }
    const float lowest = asFloat(bounds.lowest.bits()), highest = asFloat(bounds.highest.bits()),
                x = asFloat(value.bits());
    return !std::isnan(lowest) && !std::isnan(highest) &&
           (std::isnan(x) ? bounds.mayBeNan.isAlways(true) : lowest <= x && x <= highest);
}

std::string show(Term term) {
    return term.kind() == Kind::F32 ? fmt::to_string(asFloat(term.bits()))
                                    : fmt::to_string(static_cast<i32>(term.bits()));
}

std::string show(Term value, const Bounds& bounds) {
    return fmt::format("{} in [{}, {}]{}; ", show(value), show(bounds.lowest), show(bounds.highest),
                       bounds.mayBeNan.isAlways(true) ? " or NaN" : "");
}

class RangeRules : public testing::TestWithParam<Rule> {};

TEST_P(RangeRules, HoldEveryValueAndOftenSaySomething) {
    constexpr int kRounds = 20'000;
    const Rule& rule = GetParam();
    const Bounds widest = Bounds::widest(rule.operation.kind);
    Operands draw(1);
    int telling = 0;
    for (int round = 0; round < kRounds; ++round) {
        std::vector<Operand> operands = drawFor(rule, draw);
        const bool isSquare =
            rule.operands == std::vector{Kind::F32, Kind::F32} && rule.name != "cubeOrFourth" && draw.isOneIn(8);
        operands.back() = isSquare ? operands.front() : operands.back();
        std::vector<Term> values;
        std::vector<Range> ranges;
        for (const auto& [value, range] : operands) {
            values.push_back(value);
            ranges.push_back(range);
        }
        const Term result = make(nullptr, rule.operation, values);
        const Bounds bounds = applyRangeRule(rule.operation, ranges, isSquare).value_or(widest);
        telling += bounds.lowest.sameAs(widest.lowest) && bounds.highest.sameAs(widest.highest) ? 0 : 1;
        if (holds(bounds, result))
            continue;
        std::string shown;
        for (const auto& [value, range] : operands)
            shown += show(value, range);
        FAIL() << shown << "gave " << show(result, bounds);
    }
    EXPECT_GT(telling, kRounds / 10);
}

INSTANTIATE_TEST_SUITE_P(Operations, RangeRules, testing::ValuesIn(rules()),
                         [](const testing::TestParamInfo<Rule>& rule) { return rule.param.name; });

} // namespace
} // namespace woglac::test
