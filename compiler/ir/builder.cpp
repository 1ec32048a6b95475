#include "compiler/ir/builder.h"

#include <algorithm>

namespace woglac::ir {
namespace {

bool commutes(Op op) {
    switch (op) {
    case Op::FAdd:
    case Op::FMul:
    case Op::FEq:
    case Op::IEq:
    case Op::IAdd:
    case Op::IMul:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Both:
    case Op::Either: return true;
    default: return false;
    }
}

/// Whether dividing by it equals multiplying by its reciprocal, for every dividend.
bool hasExactReciprocal(float divisor) {
    return (asBits(divisor) & 0x7fffff) == 0 && std::isnormal(divisor) && std::isnormal(1 / divisor);
}

std::optional<Term> simplifySelect(Mask mask, const Term& a, const Term& b) {
    if (mask.isConstant())
        return mask.bits() != 0 ? a : b;
    if (a.sameAs(b))
        return a;
    if (mask.is(Op::Not))
        return selectTerm(Mask(mask.arg(0)), b, a);
    if (a.kind() == Kind::Mask && a.isConstant())
        return a.bits() != 0 ? mask || Mask(b) : !mask && Mask(b);
    if (b.kind() == Kind::Mask && b.isConstant())
        return b.bits() != 0 ? !mask || Mask(a) : mask && Mask(a);
    return std::nullopt;
}

/// Rules for `a op constant`. Those on floats hold for NaN, infinities and both zeros.
std::optional<Term> simplifyWithConstant(Op op, const Term& a, const Term& b) {
    const u32 k = b.bits();
    switch (op) {
    case Op::FMul: return k == asBits(1) ? std::optional(a) : std::nullopt;
    case Op::FDiv:
        return hasExactReciprocal(asFloat(k)) ? std::optional<Term>(F32(a) * (1 / asFloat(k))) : std::nullopt;
    case Op::ISub: return I32(a) + (0 - k);
    case Op::IAdd:
        if (a.is(Op::IAdd) && a.arg(1).isConstant())
            return I32(a.arg(0)) + (a.arg(1).bits() + k);
        [[fallthrough]];
    case Op::FSub:
    case Op::Or:
    case Op::Xor:
    case Op::Join:
    case Op::Offset: return k == 0 ? std::optional(a) : std::nullopt;
    case Op::IMul: return k == 0 ? std::optional(b) : k == 1 ? std::optional(a) : std::nullopt;
    case Op::And:
        if (a.is(Op::Join) && (k == 15 || k == ~15u))
            return a.arg(k == 15 ? 1 : 0);
        if (a.is(Op::Origin) && (k == 15 || k == ~15u))
            return k == 15 ? Term(I32(0)) : a;
        return k == 0 ? std::optional(b) : k == ~0u ? std::optional(a) : std::nullopt;
    case Op::Both: return k != 0 ? a : b;
    case Op::Either: return k != 0 ? b : a;
    default: return std::nullopt;
    }
}

std::optional<Term> simplify(const Operation& operation, std::span<const Term> args) {
    const Op op = operation.op;
    if ((isArithmetic(op) || (op == Op::Lanewise && infoOf(operation.as<RoutineId>()).results == 1)) &&
        std::ranges::all_of(args, &Term::isConstant)) {
        static const native::Routines kRoutines;
        std::array<u32, native::kMostOperands> words{};
        std::ranges::transform(args, words.begin(), &Term::bits);
        return Term(operation.kind, isArithmetic(op) ? evaluate(op, words[0], words[1], words[2])
                                                     : kRoutines.apply(operation.as<RoutineId>(), words));
    }
    if (op == Op::Select)
        return simplifySelect(Mask(args[0]), args[1], args[2]);
    if ((isAssumption(op) || op == Op::Sparse) && args[0].isConstant())
        return args[0];
    if ((op == Op::Not && args[0].is(Op::Not)) || (op == Op::FNeg && args[0].is(Op::FNeg)) ||
        (op == Op::Bits && args[0].is(Op::FromBits)) || (op == Op::FromBits && args[0].is(Op::Bits)))
        return args[0].arg(0);
    if (args.size() != 2)
        return std::nullopt;
    if (commutes(op) && args[0].isConstant())
        return make(nullptr, operation, {args[1], args[0]});
    if (args[0].sameAs(args[1]) && (op == Op::Both || op == Op::Either || op == Op::FMin || op == Op::FMax))
        return args[0];
    return args[1].isConstant() ? simplifyWithConstant(op, args[0], args[1]) : std::nullopt;
}

} // namespace

Term::Term(Graph& graph, ValueId id) : graph_(&graph), word_(indexOf(id)), kind_(graph[id].kind) {
    if (graph[id].op == Op::Const)
        *this = Term(kind_, graph[id].as<Literal>().bits);
}

ValueId Term::idIn(Graph& graph) const {
    return isConstant() ? graph.intern({Op::Const, kind_, Literal{word_}}, {}) : id();
}

std::vector<ValueId> idsIn(Graph& graph, std::span<const Term> terms) {
    std::vector<ValueId> ids;
    ids.reserve(terms.size());
    for (const Term& term : terms)
        ids.push_back(term.idIn(graph));
    return ids;
}

Term make(Graph* graph, const Operation& operation, std::span<const Term> args) {
    if (const std::optional<Term> simpler = simplify(operation, args))
        return *simpler;
    for (const Term& arg : args)
        graph = arg.isConstant() ? graph : arg.graph();
    return {*graph, graph->intern(operation, idsIn(*graph, args))};
}

F32 assumeMean(F32 value, std::span<const std::pair<Mask, F32>> parts) {
    std::vector<Term> args{value};
    for (const auto& [counts, part] : parts)
        args.insert(args.end(), {counts, part});
    return F32(make(nullptr, {Op::AssumeMean, Kind::F32}, args));
}

Term assumeSummary(Term load, Ptr summary) {
    return load.arg(1).is(Op::Cell) ? make(nullptr, {Op::AssumeSummary, load.kind()}, {load, summary}) : load;
}

I32 toWord(Term value) {
    switch (value.kind()) {
    case Kind::F32: return bitsOf(F32(value));
    case Kind::Mask: return select(Mask(value), I32(1), I32(0));
    default: return I32(value);
    }
}

Term fromWord(Kind kind, I32 word) {
    switch (kind) {
    case Kind::F32: return fromBits(word);
    case Kind::Mask: return word != 0;
    default: return word;
    }
}

static I32 loopIndex(Graph& graph, LoopId loop) { return I32(make(&graph, {Op::LoopIndex, Kind::I32, loop})); }

std::vector<Term> repeat(Graph& graph, I32 count, std::vector<Term> first, const LoopBody& body) {
    return repeatAs(graph.newLoop(), graph, count, std::move(first), body);
}

std::vector<Term> repeatAs(LoopId loop, Graph& graph, I32 count, std::vector<Term> first, const LoopBody& body) {
    std::vector<Term> slots(first.size());
    for (u32 slot = 0; slot < first.size(); ++slot)
        slots[slot] = make(&graph, {Op::Carried, first[slot].kind(), LoopSlot{loop, slot}});
    const std::vector<Term> next = body(loopIndex(graph, loop), slots);

    first.insert(first.begin(), count);
    first.insert(first.end(), next.begin(), next.end());
    const Term whole = make(&graph, {Op::Loop, Kind::None, loop}, first);
    for (u32 slot = 0; slot < slots.size(); ++slot)
        slots[slot] = make(&graph, {Op::Result, slots[slot].kind(), LoopSlot{loop, slot}}, {whole});
    return slots;
}

Ptr tabulate(Graph& graph, u32 count, const std::function<Term(I32)>& element) {
    const LoopId loop = graph.newLoop();
    const Term value = element(loopIndex(graph, loop));
    return Ptr(make(&graph, {Op::Table, Kind::Ptr, loop}, {I32(count), value}));
}

} // namespace woglac::ir
