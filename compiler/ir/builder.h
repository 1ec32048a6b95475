#pragma once

#include "compiler/ir/graph.h"

#include <functional>
#include <initializer_list>
#include <optional>

/// Builds kernel IR from ordinary-looking arithmetic. Every operation is simplified as it is made, by rules that
/// change no result, and arithmetic on constants is done on the spot and needs no graph.
namespace woglac::ir {

/// A value in a graph, or a constant.
class Term {
public:
    Term() = default;
    Term(Kind kind, u32 bits) : word_(bits), kind_(kind) {}
    Term(Graph& graph, ValueId id);

    Kind kind() const { return kind_; }
    Graph* graph() const { return graph_; }
    bool isConstant() const { return graph_ == nullptr; }
    /// Only of a constant.
    u32 bits() const { return word_; }
    /// These three only of what is not a constant.
    const GraphNode& node() const { return (*graph_)[id()]; }
    ValueId id() const { return ValueId{word_}; }
    Term arg(std::size_t i) const { return {*graph_, node().args[i]}; }

    bool is(Op op) const { return !isConstant() && node().op == op; }
    Variance variance() const { return isConstant() ? 0 : node().variance; }
    bool isUniform() const { return isConstant() || node().isUniform(); }
    /// Adds a constant to the graph if need be.
    ValueId idIn(Graph& graph) const;

    /// Whether both are one node, or one constant. `==` on the typed terms builds a comparison instead.
    bool sameAs(const Term& other) const {
        return graph_ == other.graph_ && word_ == other.word_ && kind_ == other.kind_;
    }

private:
    Graph* graph_ = nullptr;
    u32 word_ = 0;
    Kind kind_ = Kind::I32;
};

/// The simplest term for an operation on these operands. `graph` may be null if an operand has one, or if it folds.
Term make(Graph* graph, const Operation& operation, std::span<const Term> args);

inline Term make(Graph* graph, const Operation& operation, std::initializer_list<Term> args = {}) {
    return make(graph, operation, std::span(args.begin(), args.size()));
}

std::vector<ValueId> idsIn(Graph& graph, std::span<const Term> terms);

template <Kind K>
struct Typed : Term {
    static constexpr Kind kKind = K;
    Typed() : Term(K, 0) {}
    explicit Typed(Term term) : Term(term) { assert(term.kind() == K); }
};

template <class T>
T apply(Op op, std::initializer_list<Term> args) {
    return T(make(nullptr, {op, T::kKind}, args));
}

struct Mask : Typed<Kind::Mask> {
    using Typed::Typed;
    Mask(bool value) : Typed(Term(kKind, value)) {}

    bool isAlways(bool value) const { return sameAs(Mask(value)); }

    friend Mask operator!(Mask a) { return apply<Mask>(Op::Not, {a}); }
    friend Mask operator&&(Mask a, Mask b) { return apply<Mask>(Op::Both, {a, b}); }
    friend Mask operator||(Mask a, Mask b) { return apply<Mask>(Op::Either, {a, b}); }
};

struct F32 : Typed<Kind::F32> {
    using Typed::Typed;
    F32(float value) : Typed(Term(kKind, asBits(value))) {}

    std::optional<float> known() const { return isConstant() ? std::optional(asFloat(bits())) : std::nullopt; }

    friend F32 operator-(F32 a) { return apply<F32>(Op::FNeg, {a}); }
    friend F32 operator+(F32 a, F32 b) { return apply<F32>(Op::FAdd, {a, b}); }
    friend F32 operator-(F32 a, F32 b) { return apply<F32>(Op::FSub, {a, b}); }
    friend F32 operator*(F32 a, F32 b) { return apply<F32>(Op::FMul, {a, b}); }
    friend F32 operator/(F32 a, F32 b) { return apply<F32>(Op::FDiv, {a, b}); }
    friend Mask operator<(F32 a, F32 b) { return apply<Mask>(Op::FLt, {a, b}); }
    friend Mask operator<=(F32 a, F32 b) { return apply<Mask>(Op::FLe, {a, b}); }
    friend Mask operator>(F32 a, F32 b) { return b < a; }
    friend Mask operator>=(F32 a, F32 b) { return b <= a; }
    friend Mask operator==(F32 a, F32 b) { return apply<Mask>(Op::FEq, {a, b}); }
    friend Mask operator!=(F32 a, F32 b) { return !(a == b); }
};

/// Wraps at 32 bits. `>>` and `%` take it as unsigned, `<` as signed.
struct I32 : Typed<Kind::I32> {
    using Typed::Typed;
    template <std::integral T>
    I32(T value) : Typed(Term(kKind, static_cast<u32>(value))) {}

    friend I32 operator+(I32 a, I32 b) { return apply<I32>(Op::IAdd, {a, b}); }
    friend I32 operator-(I32 a, I32 b) { return apply<I32>(Op::ISub, {a, b}); }
    friend I32 operator*(I32 a, I32 b) { return apply<I32>(Op::IMul, {a, b}); }
    friend I32 operator&(I32 a, I32 b) { return apply<I32>(Op::And, {a, b}); }
    friend I32 operator|(I32 a, I32 b) { return apply<I32>(Op::Or, {a, b}); }
    friend I32 operator^(I32 a, I32 b) { return apply<I32>(Op::Xor, {a, b}); }
    friend I32 operator%(I32 a, u32 divisor) { return apply<I32>(Op::URem, {a, I32(divisor)}); }
    friend I32 operator<<(I32 a, int count) { return apply<I32>(Op::Shl, {a, I32(count)}); }
    friend I32 operator>>(I32 a, int count) { return apply<I32>(Op::Shr, {a, I32(count)}); }
    friend I32 rotl(I32 a, int count) { return apply<I32>(Op::Rotl, {a, I32(count)}); }
    friend Mask operator<(I32 a, I32 b) { return apply<Mask>(Op::ILt, {a, b}); }
    friend Mask operator==(I32 a, I32 b) { return apply<Mask>(Op::IEq, {a, b}); }
    friend Mask operator!=(I32 a, I32 b) { return !(a == b); }
};

using Ptr = Typed<Kind::Ptr>;

inline Term selectTerm(Mask mask, Term a, Term b) { return make(nullptr, {Op::Select, a.kind()}, {mask, a, b}); }
inline F32 select(Mask mask, F32 a, F32 b) { return F32(selectTerm(mask, a, b)); }
inline I32 select(Mask mask, I32 a, I32 b) { return I32(selectTerm(mask, a, b)); }
inline Mask select(Mask mask, Mask a, Mask b) { return Mask(selectTerm(mask, a, b)); }

inline F32 abs(F32 a) { return apply<F32>(Op::FAbs, {a}); }
inline F32 sqrt(F32 a) { return apply<F32>(Op::FSqrt, {a}); }
inline F32 floor(F32 a) { return apply<F32>(Op::FFloor, {a}); }
inline F32 ceil(F32 a) { return apply<F32>(Op::FCeil, {a}); }
inline F32 trunc(F32 a) { return apply<F32>(Op::FTrunc, {a}); }
inline F32 min(F32 a, F32 b) { return apply<F32>(Op::FMin, {a, b}); }
inline F32 max(F32 a, F32 b) { return apply<F32>(Op::FMax, {a, b}); }
inline I32 min(I32 a, I32 b) { return select(b < a, b, a); }
inline I32 max(I32 a, I32 b) { return select(a < b, b, a); }
inline I32 toInt(F32 a) { return apply<I32>(Op::ToInt, {a}); }
inline F32 toFloat(I32 a) { return apply<F32>(Op::ToFloat, {a}); }
inline I32 bitsOf(F32 a) { return apply<I32>(Op::Bits, {a}); }
inline F32 fromBits(I32 a) { return apply<F32>(Op::FromBits, {a}); }
inline Mask isFinite(F32 a) { return abs(a) < INFINITY; }

/// The word that stands for a value of any kind: a float's bits, or 0 or 1 for a mask.
I32 toWord(Term value);
Term fromWord(Kind kind, I32 word);

// Assumptions tell the range analysis what the operations alone do not. Pruning relies on them, so each use needs a
// proof.

/// States that `value` is a number from `lowest` to `highest`, wherever those are finite.
inline F32 assumeRange(F32 value, F32 lowest, F32 highest) {
    return apply<F32>(Op::AssumeRange, {value, lowest, highest});
}
inline F32 assumeEqual(F32 value, F32 same) { return apply<F32>(Op::AssumeEqual, {value, same}); }
/// States that a load from a 2D array lies within a `PatchSummary`.
Term assumeSummary(Term load, Ptr summary);

/// States that `value` is a weighted mean of the parts whose masks hold, of which there is at least one. It may be
/// off by `kMeanError` times the largest of them plus 1, as long as that is below `kLargestMeanPart`.
F32 assumeMean(F32 value, std::span<const std::pair<Mask, F32>> parts);
constexpr float kMeanError = 1e-5f, kLargestMeanPart = 1e20f;

template <class T = F32>
T lanewise(RoutineId routine, std::initializer_list<Term> operands) {
    return T(make(nullptr, {Op::Lanewise, T::kKind, routine}, operands));
}

/// The second result of an operation that has two.
inline Term secondOf(Term first) { return make(nullptr, {Op::Second, first.kind()}, {first}); }

/// Runs a routine once a chunk, on words that are the same for the whole chunk.
inline Ptr prepare(Graph& graph, RoutineId routine, std::initializer_list<Term> words) {
    return Ptr(make(&graph, {Op::Prepare, Kind::Ptr, routine}, words));
}

inline Ptr constants(Graph& graph, RoutineId table) { return Ptr(make(&graph, {Op::Constants, Kind::Ptr, table})); }

/// One element of the array that starts `byteOffset` after the pointer.
template <class T>
T load(Ptr base, std::size_t byteOffset, I32 element = 0, Storage storage = Storage::Word) {
    return T(make(nullptr, {Op::Load, T::kKind, Array{storage, static_cast<u32>(byteOffset)}}, {base, element}));
}

inline Ptr offset(Ptr base, I32 bytes) { return apply<Ptr>(Op::Offset, {base, bytes}); }

/// Runs `body` on the carried values `count` times, and gives their last values. `count` is the same for a whole
/// chunk. Loops do not nest.
using LoopBody = std::function<std::vector<Term>(I32 round, std::span<const Term> carried)>;
std::vector<Term> repeat(Graph& graph, I32 count, std::vector<Term> first, const LoopBody& body);
/// The same with the rounds of an existing loop, which must stand in another kernel.
std::vector<Term> repeatAs(LoopId loop, Graph& graph, I32 count, std::vector<Term> first, const LoopBody& body);

/// An array of `element(0)`, `element(1)`..., each the same for a whole chunk.
Ptr tabulate(Graph& graph, u32 count, const std::function<Term(I32 index)>& element);

} // namespace woglac::ir
