#include "compiler/passes/expressions.h"

#include "compiler/passes/rewriter.h"
#include "compiler/support/stack.h"
#include "stdlib/structures.h"

namespace woglac::passes {
namespace {

/// Recomputing this much arithmetic, about one white noise, costs no more than fetching it.
constexpr u32 kCheapCost = 80;
constexpr std::size_t kMostInlinedSources = 4;

bool needsOneChunk(const GraphNode& node) {
    const bool isPerlin = node.op == Op::Lanewise &&
                          (node.as<RoutineId>() == RoutineId::perlin2D || node.as<RoutineId>() == RoutineId::perlin3D);
    return (node.kind == Kind::Ptr && node.op != Op::Constants) || node.op == Op::Sample ||
           (isPerlin && !node.isUniform());
}

Value fromBank(Graph& graph, Type type, Bank bank, std::size_t firstWord) {
    return Value::build(componentCount(type),
                        [&](int i) { return fromWord(stdlib::kindOf(type), bankWord(graph, bank, firstWord + i)); });
}

/// Plain arithmetic on the kernel's own cell, moved to another place.
Value relocate(const Value& value, const Place& own, const Place& place) {
    Rewriter move({.replace = [&](Term term) -> std::optional<Term> {
        for (int axis = 0; axis < 3; ++axis)
            if (term.sameAs(own.position[axis]))
                return place.position[axis];
        switch (term.node().op) {
        case Op::Origin: return place.origin[indexOf(term.node().as<Axis>())];
        case Op::Local: return place.local[indexOf(term.node().as<Axis>())];
        case Op::Cell: return place.cell(term.node().as<Shape>());
        default: return std::nullopt;
        }
    }});
    return Value::build(value.size, [&](int i) { return move(value.parts[i]); });
}

Variance varianceOf(const Value& value) {
    Variance variance = 0;
    for (const Term& term : value.terms())
        variance |= term.variance();
    return variance;
}

bool readsFields(Graph& graph, const Value& value) {
    return contains(graph, value, [](const GraphNode& node) { return node.field().has_value(); });
}

/// Whether a value reads fields at other places than its own. Inlining such values could grow without bound.
bool samplesOthers(Graph& graph, const Value& value) {
    return contains(graph, value,
                    [&](const GraphNode& node) { return node.field() && graph.accessOf(node) >= Access::Shifted; });
}

} // namespace

Term fetchedOnlyIf(Mask condition, Term value) {
    if (condition.isAlways(true) || value.isConstant() || !readsFields(*value.graph(), value))
        return value;
    // One kernel may get both copies of a loop, so this one needs rounds of its own.
    std::map<LoopId, LoopId> loops;
    const auto renew = [&](LoopId& loop) { loop = loops.try_emplace(loop, value.graph()->newLoop()).first->second; };
    const auto finish = [&](Term original, Term rebuilt) {
        if (!rebuilt.is(original.node().op) || isArithmetic(original.node().op))
            return rebuilt;
        Operation operation = rebuilt.node();
        std::vector<Term> args(rebuilt.node().args.size());
        for (std::size_t i = 0; i < args.size(); ++i)
            args[i] = rebuilt.arg(i);
        if (rebuilt.node().field())
            args[3] = Mask(args[3]) && condition;
        std::visit(Overloaded{renew, [&](LoopSlot& at) { renew(at.loop); }, [](auto&) {}}, operation.attribute);
        return make(rebuilt.graph(), operation, args);
    };
    return Rewriter({.finish = finish})(value);
}

Lowering::Lowering(Draft& draft)
    : draft_(draft), program_(draft.program), blocks_(draft), flow_(program_), own_(intern(draft.own)),
      frameOrigin_(intern(Place::at(stdlib::frameOrigin(draft.graph)))) {}

std::string Lowering::describe(ExprId expr) const {
    if (program_.exprs[expr].kind == ExprKind::Variable)
        return program_.variables[program_.exprs[expr].index].path;
    return lineOf(program_, program_.spans[expr]);
}

std::string Lowering::describeCall(ExprId call) const {
    return signatureOf(program_.exprs[call]).name + " at " + describe(call);
}

Span Lowering::spanOf(ExprId expr) const {
    const bool isVariable = program_.exprs[expr].kind == ExprKind::Variable;
    return isVariable ? program_.variables[program_.exprs[expr].index].span : program_.spans[expr];
}

Lowering::PlaceId Lowering::intern(const Place& place) {
    std::array<ValueId, 9> key{};
    for (int axis = 0; axis < 3; ++axis) {
        key[axis] = place.position[axis].idIn(draft_.graph);
        key[3 + axis] = place.origin[axis].idIn(draft_.graph);
        key[6 + axis] = place.local[axis].idIn(draft_.graph);
    }
    const auto [entry, isNew] = placeIds_.try_emplace(key, static_cast<PlaceId>(places_.size()));
    if (isNew)
        places_.push_back({place, {}});
    return entry->second;
}

I32 Lowering::dimOf(ExprId id) {
    const Expr& expr = program_.exprs[id];
    if (flow_.highestDim(id) == expr.dim)
        return static_cast<u32>(expr.dim);
    if (const auto found = dims_.find(id); found != dims_.end())
        return found->second;
    const I32 dim = withStack([&] {
        if (expr.kind == ExprKind::Param)
            return bankWord(draft_.graph, Bank::Params, paramWord(expr.index, offsetof(ParamSlot, dim)));
        if (expr.kind == ExprKind::Variable)
            return dimOf(program_.variables[expr.index].value);
        std::vector<I32> args(expr.args.size());
        std::ranges::transform(expr.args, args.begin(), [&](ExprId arg) { return dimOf(arg); });
        return applyRule<I32>(signatureOf(expr).dim, args, [](Dim known) { return I32(static_cast<u32>(known)); });
    });
    return dims_[id] = dim;
}

Lowering::PlaceId Lowering::project(PlaceId place, ExprId id) {
    const Expr& expr = program_.exprs[id];
    // Arguments project themselves, so only a call that is not pointwise can tell a higher dimensionality from its own.
    if (expr.kind == ExprKind::Call && !signatureOf(expr).isPointwise && !dimOf(id).isConstant())
        return intern(places_[place].place.projected(dimOf(id)));
    const Dim dim = flow_.highestDim(id);
    std::optional<PlaceId>& projection = places_[place].projections[static_cast<int>(dim)];
    if (!projection)
        projection = intern(places_[place].place.projected(dim));
    return *projection;
}

Lowering::InstanceId Lowering::instanceOf(ExprId expr, PlaceId unprojected) {
    const PlaceId place = project(unprojected, expr);
    const u64 key = u64{expr} << 32 | place;
    if (const auto found = instanceIds_.find(key); found != instanceIds_.end())
        return found->second;
    requireRoomAfter(instances_.size());
    coarseInstances_ += isCoarse(places_[place].place.position) ? 1 : 0;

    const auto id = static_cast<InstanceId>(instances_.size());
    Instance& instance = instances_.emplace_back(Instance{expr, place, {}, {}});
    instance.value = withStack([&] { return compute(instance); });
    instanceIds_.emplace(key, id);
    return id;
}

Value Lowering::reach(Instance& user, ExprId expr, PlaceId place, Mask guard) {
    const InstanceId id = instanceOf(expr, place);
    if (program_.exprs[expr].usesFrame)
        user.reaches.emplace_back(id, guard.isUniform() ? guard : Mask(true));
    return instances_[id].value;
}

Value Lowering::compute(Instance& instance) {
    const Expr& expr = program_.exprs[instance.expr];
    if (isWorthStoring(instance.expr, instance.place))
        return readStored(instance.expr, draft_.own, places_[instance.place].place);
    switch (expr.kind) {
    case ExprKind::Literal:
        return expr.type == Type::Block ? Term(blocks_.codeOf(expr.index))
                                        : Term(stdlib::kindOf(expr.type), expr.index);
    case ExprKind::Param: return computeParam(instance);
    case ExprKind::Variable: {
        const Value value = reach(instance, program_.variables[expr.index].value, instance.place);
        for (const Term& term : value.terms())
            if (!term.isConstant())
                draft_.variables[term.idIn(draft_.graph)].insert(expr.index);
        return value;
    }
    default: assert(expr.kind == ExprKind::Call); return computeCall(instance);
    }
}

Value Lowering::computeCall(Instance& instance) {
    const Expr& expr = program_.exprs[instance.expr];
    const Signature& signature = signatureOf(expr);
    std::vector<Value> args(expr.args.size());
    for (std::size_t i = 0; i < args.size(); ++i) {
        const Role role = signature.parameter(i).role;
        const Mask guard = !signature.isSelect || i == 0 ? Mask(true) : i == 1 ? args[0].mask() : !args[0].mask();
        if (isReadInOnePlace(role))
            args[i] = reach(instance, expr.args[i], role == Role::Plain ? instance.place : intern(Place{}), guard);
        if (signature.comparesBlocks)
            args[i] = blocks_.idOf(args[i].word());
    }
    const Value value = applyMeaning(instance, std::move(args));

    const auto pin = flow_.pins().find(instance.expr);
    if (pin == flow_.pins().end())
        return value;
    const std::size_t slot = pin->second * kWordsIn<PinSlot>;
    return select(bankWord(draft_.graph, Bank::Pins, slot) != 0,
                  fromBank(draft_.graph, expr.type, Bank::Pins, slot + 1), value);
}

std::vector<ExprId> Lowering::fetchedSources(u32 param) {
    std::vector<ExprId> sources = flow_.fieldSources(param);
    std::size_t inlined = draft_.switches.inlining ? 0 : kMostInlinedSources;
    // A source may belong to another structure that reads this one, and a fetch may be hoisted out of the test for
    // it. So what is inlined must fetch nothing, or a tile could wait for itself.
    std::erase_if(sources, [&](ExprId source) {
        const bool inlines = inlined < kMostInlinedSources && !program_.exprs[source].usesFrame &&
                             !readsFields(draft_.graph, lower(source, draft_.own));
        inlined += inlines ? 1 : 0;
        return inlines;
    });
    return sources;
}

FieldId Lowering::paramField(u32 param, const std::vector<ExprId>& sources) {
    const auto [entry, isNew] = paramFields_.try_emplace(param);
    if (!isNew)
        return entry->second;
    const auto& [name, type] = program_.params[param];
    ParamValue source{param};
    for (ExprId value : sources)
        source.sources.push_back(flow_.sourceId(value));
    return entry->second = draft_.addField(
               {.source = source,
                .shape = Shape::Solid,
                .usesFrame = true,
                .channels = std::vector(componentCount(type), channelFor(stdlib::kindOf(type), type == Type::Block)),
                .name = "param " + name,
                .span = program_.spans[sources.front()]});
}

Value Lowering::computeParam(Instance& instance) {
    const Expr& expr = program_.exprs[instance.expr];
    Graph& graph = draft_.graph;
    Value value = fromBank(graph, expr.type, Bank::Params, paramWord(expr.index, offsetof(ParamSlot, value)));

    const std::vector<ExprId> fetched = fetchedSources(expr.index);
    if (!fetched.empty()) {
        const FieldId stand = paramField(expr.index, fetched);
        const Value field =
            Value::build(value.size, [&](u32 i) { return draft_.read({stand, i}, places_[instance.place].place); });
        value = select(dimOf(instance.expr) == 0, value, field);
    }
    for (ExprId source : flow_.fieldSources(expr.index)) {
        const I32 given = bankWord(graph, Bank::Params, paramWord(expr.index, offsetof(ParamSlot, source)));
        if (std::ranges::find(fetched, source) == fetched.end())
            value = select(given == indexOf(flow_.sourceId(source)), reach(instance, source, instance.place), value);
    }
    return value;
}

bool Lowering::isCheap(const Value& value) {
    u32 cost = 0;
    draft_.graph.walk(idsIn(draft_.graph, value.terms()), [&](ValueId id) {
        cost += needsOneChunk(draft_.graph[id]) ? kCheapCost + 1 : draft_.graph[id].cost;
        return cost <= kCheapCost;
    });
    return cost <= kCheapCost;
}

/// A structure that reads the ground at a point shares that column's tile with the chunks around it. Variables and
/// noises are the units that are shared; the arithmetic between them is cheap to repeat.
bool Lowering::isWorthStoring(ExprId id, PlaceId placeId) {
    const Expr& expr = program_.exprs[id];
    const Place& place = places_[placeId].place;
    const bool isUnit =
        expr.kind == ExprKind::Variable || (expr.kind == ExprKind::Call && !signatureOf(expr).isPointwise);
    if (!isUnit || expr.usesFrame || expr.dim < Dim::Flat || samePosition(place.origin, draft_.own.origin, 2) ||
        isCoarse(place.position))
        return false;
    const Value value = lower(id, draft_.own);
    return (varianceOf(value) & varies::kVertical) == 0 && !isCheap(value);
}

ChannelRef Lowering::store(ExprId expr, Term value) {
    if (const std::optional<ChannelRef> direct = draft_.readOfOwnCell(value))
        return *direct;
    const bool isVariable = program_.exprs[expr].kind == ExprKind::Variable;
    const auto [entry, isNew] = draft_.stored.try_emplace(value.idIn(draft_.graph));
    if (isNew)
        entry->second = {draft_.addComputed({.name = isVariable ? describe(expr) : "sampled value at " + describe(expr),
                                             .values = {value},
                                             .exprs = {expr}},
                                            spanOf(expr), program_.exprs[expr].type == Type::Block),
                         0};
    return entry->second;
}

Value Lowering::readStored(ExprId expr, const Place& home, const Place& place) {
    const Value value = lower(expr, home);
    return Value::build(value.size, [&](int i) {
        const Term& term = value.parts[i];
        return (term.variance() & ~varies::kFrame) == 0 ? term : draft_.read(store(expr, term), place);
    });
}

Value Lowering::sample(Instance& user, ExprId expr, const Position& position) {
    if (isCoarse(position))
        return sampleCoarsely(expr, position);
    const Place place = Place::at(position);
    const bool isOnePoint = isUniform(position);
    if (samePosition(position, draft_.own.position) || (isOnePoint && program_.exprs[expr].usesFrame))
        return reach(user, expr, intern(place));

    const Value value = reach(user, expr, own_);
    if (draft_.switches.inlining && isCheap(value))
        return relocate(value, draft_.own, place);
    // One point of a 3D field is far cheaper than its chunk.
    if (draft_.switches.inlining && isOnePoint && (varianceOf(value) & varies::kVertical) != 0 &&
        !samplesOthers(draft_.graph, value))
        return lower(expr, place);
    return readStored(expr, draft_.own, place);
}

Position Lowering::nodePosition(Instance& user, ExprId expr) {
    const I32 named = reach(user, expr, user.place).word();
    const std::vector<u32> namedHere = flow_.referentsOf(expr, false);
    const I32 entryRule = bankWord(draft_.graph, Bank::Frame, offsetof(FrameWords, entryRule) / sizeof(u32));
    Position position;
    for (u32 node : named.isConstant() ? std::vector{named.bits()} : flow_.referentsOf(expr)) {
        // A param may name a node in one structure only, and that node's position may read another structure that has
        // a param of the same name. If the other fetched for that position too, its tiles would wait for themselves.
        Mask mayBeNamed = std::ranges::count(namedHere, node) > 0;
        for (u32 rule : mayBeNamed.isAlways(true) ? std::set<u32>() : flow_.structuresThatPass(node))
            mayBeNamed = mayBeNamed || entryRule == rule;
        const Mask isNamed = named == node;
        const Value value = reach(user, program_.nodes[node].position, frameOrigin_,
                                  isNamed.isUniform() ? mayBeNamed && isNamed : mayBeNamed);
        for (int axis = 0; axis < 3 && !mayBeNamed.isAlways(false); ++axis)
            position[axis] = ir::select(isNamed, I32(fetchedOnlyIf(mayBeNamed, toInt(value[axis]))), position[axis]);
    }
    return position;
}

} // namespace woglac::passes
