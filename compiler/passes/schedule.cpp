#include "compiler/passes/schedule.h"

#include "compiler/passes/attribution.h"
#include "compiler/passes/field_graph.h"
#include "compiler/passes/verify.h"

#include <ranges>

namespace woglac::passes {
namespace {

/// The least work worth a branch: on a patch's mask, which takes a test and is hard to predict, or on one flag.
constexpr u32 kLeastBehindMask = 20, kLeastBehindFlag = 8;
/// Deeper than the first, the links of a chain of choices stand side by side, each still with its own branch. Deeper
/// than the second, nothing branches. That keeps a chain of thousands quick to schedule and compile.
constexpr u32 kDeepestLink = 48, kDeepestScope = 96;

using ScopeId = u32;

/// A level's whole body, one side of a choice, or the body of a loop. The first scopes are the levels.
struct Scope {
    Level level;
    ScopeId parent = 0;
    u32 depth = 0;
    std::optional<ScopeId> aroundLoop; ///< Where the enclosing loop stands, if there is one.
    bool isConditional = false;
    u32 cost = 0;
    std::vector<ValueId> values; ///< Users first.
};

struct Home {
    std::optional<ScopeId> scope;
    std::array<std::optional<ScopeId>, 3> inner; ///< The scope made for each operand. A loop's body is the first.
    bool isAlwaysUsed = false;
    Register result{};
};

class Scheduler {
public:
    Scheduler(Graph& graph, bool isLazy, std::string name, Shape shape) : graph_(graph), isLazy_(isLazy) {
        kernel_.name = std::move(name);
        kernel_.shape = shape;
        for (u32 level = 0; level < kLevelCount; ++level)
            scopes_.push_back({static_cast<Level>(level)});
    }

    /// `stores` has the operation that writes each output.
    Kernel run(const std::vector<ValueId>& outputs, std::span<const Operation> stores) {
        const Level innermost = kernel_.shape == Shape::Solid  ? Level::Cell
                                : kernel_.shape == Shape::Flat ? Level::Plane
                                                               : Level::Uniform;
        for (ValueId output : outputs)
            use(output, static_cast<ScopeId>(innermost));
        const std::vector<ValueId> values = graph_.reachable(outputs);
        for (ValueId id : values | std::views::reverse)
            place(id);
        for (ScopeId scope = static_cast<ScopeId>(scopes_.size()); scope-- > kLevelCount;)
            scopes_[scopes_[scope].parent].cost += scopes_[scope].cost;

        for (ScopeId root = 0; root < kLevelCount; ++root) {
            level_ = static_cast<Level>(root);
            emitScope(root);
            for (std::size_t i = 0; i < outputs.size() && level_ == innermost; ++i)
                add(stores[i], {homes_[outputs[i]].result});
            kernel_.levelStarts[root + 1] = kernel_.code.nextId();
        }
        return std::move(kernel_);
    }

    /// The value that each instruction was made for.
    const IdVector<Register, std::optional<ValueId>>& sources() const { return sources_; }

private:
    ScopeId nest(ScopeId parent, bool isLoop) {
        const Scope& outer = scopes_[parent];
        scopes_.push_back(
            {outer.level, parent, outer.depth + 1, isLoop ? parent : outer.aroundLoop, outer.isConditional || !isLoop});
        return static_cast<ScopeId>(scopes_.size() - 1);
    }

    ScopeId commonScope(ScopeId a, ScopeId b) const {
        while (a != b) {
            ScopeId& deeper = scopes_[a].depth > scopes_[b].depth ? a : b;
            deeper = scopes_[deeper].parent;
        }
        return a;
    }

    void use(ValueId id, ScopeId scope) {
        const GraphNode& node = graph_[id];
        Home& home = homes_[id];
        home.isAlwaysUsed |= !scopes_[scope].isConditional;
        if ((node.variance & varies::kLoop) == 0) {
            const bool isHoisted = node.level() != scopes_[scope].level || node.op == Op::Const;
            scope = isHoisted ? static_cast<ScopeId>(node.level()) : scopes_[scope].aroundLoop.value_or(scope);
        }
        home.scope = commonScope(home.scope.value_or(scope), scope);
    }

    void place(ValueId id) {
        const GraphNode& node = graph_[id];
        Home& home = homes_[id];
        const ScopeId scope = *home.scope;
        assert((node.variance & varies::kLoop) == 0 || scopes_[scope].aroundLoop);
        scopes_[scope].values.push_back(id);
        scopes_[scope].cost += node.cost;

        const bool isLoop = node.op == Op::Loop || node.op == Op::Table;
        const bool isChoice = node.op == Op::Select || node.op == Op::Both || node.op == Op::Either;
        if (isLoop)
            home.inner[0] = nest(scope, true);
        for (std::size_t i = 0; i < node.args.size(); ++i) {
            const bool isLink = graph_[node.args[i]].op == node.op && i + 1 == node.args.size();
            if (isChoice && i > 0 && isLazy_ && scopes_[scope].depth < (isLink ? kDeepestLink : kDeepestScope))
                use(node.args[i], *(home.inner[i] = nest(scope, false)));
            else
                use(node.args[i], isLoop && i > (node.args.size() - 1) / 2 ? *home.inner[0] : scope);
        }
    }

    Register add(const Operation& operation, std::span<const Register> args, bool isVector = false) {
        Instruction instruction{
            operation, {}, static_cast<u8>(args.size()), level_, isVector && level_ != Level::Uniform};
        std::ranges::copy(args, instruction.args.begin());
        sources_.add(emitting_);
        return kernel_.code.add(instruction);
    }

    Register add(const Operation& operation, std::initializer_list<Register> args = {}, bool isVector = false) {
        return add(operation, std::span(args.begin(), args.size()), isVector);
    }

    Register operand(ValueId id) {
        const Register result = homes_[id].result;
        const Op op = kernel_.code[result].op;
        return op == Op::LazyWindow || op == Op::LazyCall ? add({Op::Force, Kind::Ptr}, {result}) : result;
    }

    void emitScope(ScopeId scope) {
        const std::optional<ValueId> outer = emitting_;
        for (ValueId id : scopes_[scope].values | std::views::reverse) {
            emitting_ = id;
            homes_[id].result = emit(id);
        }
        emitting_ = outer;
    }

    /// A tile that only some patches need is fetched or filled by the first of them.
    static bool isPutOff(const Home& home) { return !home.isAlwaysUsed && *home.scope == 0; }

    Register emit(ValueId id) {
        const GraphNode& node = graph_[id];
        const Home& home = homes_[id];
        const bool isVector = (node.variance & (varies::kCell | varies::kCarried)) != 0;
        switch (node.op) {
        case Op::Loop:
        case Op::Table: return emitLoop(node, *home.inner[0]);
        case Op::LoopIndex: return loop_;
        case Op::Carried: return carried_[node.as<LoopSlot>().slot];
        case Op::Result:
            return add({Op::Read, node.kind}, {variableOf(homes_[node.args[0]].result, node.as<LoopSlot>().slot)},
                       isVector);
        case Op::Prepare: return emitPrepare(node, isPutOff(home));
        default: break;
        }
        std::array<Register, native::kMostOperands> args{};
        for (std::size_t i = 0; i < node.args.size(); ++i)
            args[i] =
                i < home.inner.size() && home.inner[i] ? emitSide(node, i, *home.inner[i]) : operand(node.args[i]);
        if (isGivenBySkip(node, home))
            return args[1];
        Operation operation = node;
        if (node.op == Op::Window && isPutOff(home))
            operation.op = Op::LazyWindow;
        return add(operation, std::span(args).first(node.args.size()), isVector);
    }

    bool branches(const GraphNode& choice, ScopeId side) {
        return scopes_[side].cost >=
               (kernel_.code[homes_[choice.args[0]].result].isVector ? kLeastBehindMask : kLeastBehindFlag);
    }

    /// A skip gives zero, so a choice by one flag between what it skips and zero has nothing left to do.
    bool isGivenBySkip(const GraphNode& node, const Home& home) {
        const bool isOrZero = node.op == Op::Select && Term(graph_, node.args[2]).sameAs(Term(node.kind, 0));
        return (node.op == Op::Both || isOrZero) && !kernel_.code[homes_[node.args[0]].result].isVector &&
               home.inner[1] && branches(node, *home.inner[1]);
    }

    Register emitSide(const GraphNode& choice, std::size_t side, ScopeId scope) {
        const ValueId value = choice.args[side];
        const Register mask = homes_[choice.args[0]].result;
        if (!branches(choice, scope)) {
            emitScope(scope);
            return homes_[value].result;
        }
        const Register head = add({side == 1 && choice.op != Op::Either ? Op::If : Op::Unless, Kind::None}, {mask});
        emitScope(scope);
        const Register result = homes_[value].result;
        return end(head, add({Op::EndIf, graph_[value].kind}, {result}, kernel_.code[result].isVector));
    }

    Register end(Register head, Register last) {
        kernel_.code[head].attribute = Extent{last};
        return last;
    }

    Register buffer(u32 words) {
        constexpr u32 kCacheLine = 64;
        const Size part{words, kernel_.scratchBytes};
        kernel_.scratchBytes += (words * sizeof(u32) + kCacheLine - 1) / kCacheLine * kCacheLine;
        return add({Op::Buffer, Kind::Ptr, part});
    }

    static Register variableOf(Register first, u32 slot) { return Register{indexOf(first) + slot}; }

    Register emitPrepare(const GraphNode& node, bool isLazy) {
        const Register words = buffer(node.args.size());
        for (u32 i = 0; i < node.args.size(); ++i)
            add({Op::Put, Kind::None}, {words, add({Op::Const, Kind::I32, Literal{i}}), operand(node.args[i])});
        const Register result = buffer(resultWordsOf(node.as<RoutineId>()));
        if (isLazy)
            return add({Op::LazyCall, Kind::Ptr, node.attribute}, {words, result});
        add({Op::Call, Kind::None, node.attribute}, {words, result});
        return result;
    }

    /// Gives a table's buffer, or the first of a loop's variables, which are consecutive.
    Register emitLoop(const GraphNode& node, ScopeId body) {
        const auto slots = static_cast<u32>(node.args.size() - 1) / 2;
        const auto first = kernel_.code.nextId();
        if (node.op == Op::Table)
            buffer(graph_[node.args[0]].as<Literal>().bits);
        for (ValueId start : node.args.subspan(1, slots))
            add({Op::Variable, graph_[start].kind}, {homes_[start].result}, true);

        loop_ = add({Op::For, Kind::I32}, {homes_[node.args[0]].result});
        carried_.clear();
        for (u32 slot = 0; slot < slots; ++slot)
            carried_.push_back(
                add({Op::Read, kernel_.code[variableOf(first, slot)].kind}, {variableOf(first, slot)}, true));
        emitScope(body);
        for (u32 slot = 0; slot < slots; ++slot)
            add({Op::Write, Kind::None}, {variableOf(first, slot), homes_[node.args[1 + slots + slot]].result});
        if (node.op == Op::Table)
            add({Op::Put, Kind::None}, {first, loop_, homes_[node.args[1]].result});
        end(loop_, add({Op::EndFor, Kind::None}, {loop_}));
        return first;
    }

    Graph& graph_;
    bool isLazy_;
    std::vector<Scope> scopes_;
    std::unordered_map<ValueId, Home> homes_;

    Kernel kernel_;
    IdVector<Register, std::optional<ValueId>> sources_;
    std::optional<ValueId> emitting_;
    Level level_ = Level::Uniform;
    Register loop_{};
    std::vector<Register> carried_;
};

Kernel schedule(Draft& draft, KernelId id) {
    const Definition& definition = draft.definitions[id];
    std::vector<u32> constants;
    std::vector<ValueId> outputs;
    std::vector<Operation> stores;
    for (u32 i = 0; i < definition.values.size(); ++i) {
        const Term& value = definition.values[i];
        const bool isPoint = definition.shape == Shape::Point;
        if (isPoint)
            constants.push_back(value.isConstant() ? value.bits() : 0);
        if (!isPoint || !value.isConstant()) {
            const Array word{Storage::Word, static_cast<u32>(i * sizeof(u32))};
            outputs.push_back(value.idIn(draft.graph));
            stores.push_back({Op::Store, Kind::None, isPoint ? word : definition.targets[i]});
        }
    }
    Scheduler scheduler(draft.graph, draft.switches.lazy, definition.name, definition.shape);
    Kernel kernel = scheduler.run(outputs, stores);
    if (draft.explains && definition.field)
        draft.plan.fields[*definition.field].variables = shareOut(draft, *definition.field, scheduler.sources());
    kernel.constantOutput = std::move(constants);
    return kernel;
}

} // namespace

void scheduleKernels(Draft& draft) {
    const FieldGraph graph(draft);
    // The verifier is optional, but a cycle would be a deadlock.
    if (!graph.findCycle().empty())
        verify(draft, "fetches");
    draft.plan.kernels.resize(draft.definitions.size());
    for (KernelId id : graph.liveKernels())
        draft.plan.kernels[id] = schedule(draft, id);
    removeDeadCode(draft.plan, graph);
}

} // namespace woglac::passes
