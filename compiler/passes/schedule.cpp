#include "compiler/passes/schedule.h"

#include "compiler/passes/rewriter.h"

#include <ranges>

namespace woglac::passes {
namespace {

/// The least work worth a branch: on a row's mask, which takes a test and is hard to predict, or on one flag.
constexpr u32 kLeastBehindMask = 20, kLeastBehindFlag = 8;
/// Deeper choices are computed on both sides, which keeps a chain of thousands quick to schedule and compile.
constexpr u32 kDeepestRegion = 64;

using RegionId = u32;

/// A level's whole body, one side of a choice, or the body of a loop. Regions 0 to 5 are the levels.
struct Region {
    Level level;
    RegionId parent = 0;
    u32 depth = 0;
    std::optional<RegionId> aroundLoop; ///< Where the enclosing loop stands, if there is one.
    bool isConditional = false;
    u32 cost = 0;
    std::vector<ValueId> values; ///< Users first.
};

struct Placement {
    std::optional<RegionId> region;
    std::array<std::optional<RegionId>, 3> inner; ///< The region made for each operand. A loop's body is the first.
    bool isAlwaysUsed = false;
    Register result = 0;
};

class Scheduler {
public:
    Scheduler(Graph& graph, bool isLazy, std::string name, Shape shape) : graph_(graph), isLazy_(isLazy) {
        kernel_.name = std::move(name);
        kernel_.shape = shape;
        for (int level = 0; level < kLevelCount; ++level)
            regions_.push_back({static_cast<Level>(level)});
    }

    /// `stores` has the operation that writes each output.
    Kernel run(const std::vector<ValueId>& outputs, std::span<const Operation> stores) {
        const Level innermost = kernel_.shape == Shape::Solid  ? Level::Cell
                                : kernel_.shape == Shape::Flat ? Level::Plane
                                                               : Level::Uniform;
        for (ValueId output : outputs)
            use(output, static_cast<RegionId>(innermost));
        const std::vector<ValueId> values = graph_.reachable(outputs);
        for (ValueId id : values | std::views::reverse)
            place(id);
        for (RegionId region = static_cast<RegionId>(regions_.size()); region-- > kLevelCount;)
            regions_[regions_[region].parent].cost += regions_[region].cost;

        for (RegionId root = 0; root < kLevelCount; ++root) {
            level_ = static_cast<Level>(root);
            emitRegion(root);
            for (std::size_t i = 0; i < outputs.size() && level_ == innermost; ++i)
                add(stores[i], {placed_[outputs[i]].result});
            kernel_.levelStarts[root + 1] = static_cast<Register>(kernel_.code.size());
        }
        return std::move(kernel_);
    }

private:
    RegionId nest(RegionId parent, bool isLoop) {
        const Region& outer = regions_[parent];
        regions_.push_back(
            {outer.level, parent, outer.depth + 1, isLoop ? parent : outer.aroundLoop, outer.isConditional || !isLoop});
        return static_cast<RegionId>(regions_.size() - 1);
    }

    RegionId commonRegion(RegionId a, RegionId b) const {
        while (a != b) {
            RegionId& deeper = regions_[a].depth > regions_[b].depth ? a : b;
            deeper = regions_[deeper].parent;
        }
        return a;
    }

    void use(ValueId id, RegionId region) {
        const GraphNode& node = graph_[id];
        Placement& placement = placed_[id];
        placement.isAlwaysUsed |= !regions_[region].isConditional;
        if ((node.variance & varies::kLoop) == 0) {
            const bool isHoisted = node.level() != regions_[region].level || node.op == Op::Const;
            region = isHoisted ? static_cast<RegionId>(node.level()) : regions_[region].aroundLoop.value_or(region);
        }
        placement.region = commonRegion(placement.region.value_or(region), region);
    }

    void place(ValueId id) {
        const GraphNode& node = graph_[id];
        Placement& placement = placed_[id];
        const RegionId region = *placement.region;
        assert(node.kind != Kind::Ptr || (node.variance & varies::kCell) == 0);
        assert((node.variance & varies::kLoop) == 0 || regions_[region].aroundLoop);
        regions_[region].values.push_back(id);
        regions_[region].cost += graph_.ownCost(id);

        const bool isLoop = node.op == Op::Loop || node.op == Op::Table;
        const bool isChoice = node.op == Op::Select || node.op == Op::Both || node.op == Op::Either;
        if (isLoop)
            placement.inner[0] = nest(region, true);
        for (std::size_t i = 0; i < node.args.size(); ++i) {
            if (isChoice && i > 0 && isLazy_ && regions_[region].depth < kDeepestRegion)
                use(node.args[i], *(placement.inner[i] = nest(region, false)));
            else
                use(node.args[i], isLoop && i > (node.args.size() - 1) / 2 ? *placement.inner[0] : region);
        }
    }

    Register add(const Operation& operation, std::span<const Register> args, bool isVector = false) {
        Instruction instruction{
            operation, {}, static_cast<u8>(args.size()), level_, isVector && level_ != Level::Uniform};
        std::ranges::copy(args, instruction.args.begin());
        kernel_.code.push_back(instruction);
        return static_cast<Register>(kernel_.code.size() - 1);
    }

    Register add(const Operation& operation, std::initializer_list<Register> args = {}, bool isVector = false) {
        return add(operation, std::span(args.begin(), args.size()), isVector);
    }

    Register operand(ValueId id) {
        const Register result = placed_[id].result;
        return kernel_.code[result].op == Op::LazyWindow ? add({Op::Force, Kind::Ptr}, {result}) : result;
    }

    void emitRegion(RegionId region) {
        for (ValueId id : regions_[region].values | std::views::reverse)
            placed_[id].result = emit(id);
    }

    Register emit(ValueId id) {
        const GraphNode& node = graph_[id];
        const Placement& placement = placed_[id];
        const bool isVector = (node.variance & (varies::kCell | varies::kCarried)) != 0;
        switch (node.op) {
        case Op::Loop:
        case Op::Table: return emitLoop(node, *placement.inner[0]);
        case Op::LoopIndex: return loop_;
        case Op::Carried: return carried_[node.detail];
        case Op::Result: return add({Op::Read, node.kind}, {placed_[node.args[0]].result + node.detail}, isVector);
        case Op::Prepare: return emitPrepare(node);
        default: break;
        }
        std::array<Register, 3> args{};
        for (std::size_t i = 0; i < node.args.size(); ++i)
            args[i] = placement.inner[i] ? emitSide(node, i, *placement.inner[i]) : operand(node.args[i]);
        Operation operation = node;
        // A tile that only some rows need is fetched by the first of them.
        if (node.op == Op::Window && !placement.isAlwaysUsed && *placement.region == 0)
            operation.op = Op::LazyWindow;
        return add(operation, std::span(args).first(node.args.size()), isVector);
    }

    Register emitSide(const GraphNode& choice, std::size_t side, RegionId region) {
        const ValueId value = choice.args[side];
        const Register mask = placed_[choice.args[0]].result;
        const bool branches =
            regions_[region].cost >= (kernel_.code[mask].isVector ? kLeastBehindMask : kLeastBehindFlag);
        if (!branches) {
            emitRegion(region);
            return placed_[value].result;
        }
        const Register head =
            add({.op = Op::If, .kind = Kind::None, .detail = side == 1 && choice.op != Op::Either}, {mask});
        emitRegion(region);
        const Register result = placed_[value].result;
        return kernel_.code[head].index = add({Op::EndIf, graph_[value].kind}, {result}, kernel_.code[result].isVector);
    }

    Register emitPrepare(const GraphNode& node) {
        const Register words = add({.op = Op::Buffer, .kind = Kind::Ptr, .index = static_cast<u32>(node.args.size())});
        for (u32 i = 0; i < node.args.size(); ++i)
            add({Op::Put, Kind::None},
                {words, add({.op = Op::Const, .kind = Kind::I32, .index = i}), operand(node.args[i])});
        const Register result = add({.op = Op::Buffer, .kind = Kind::Ptr, .index = node.routine->resultWords});
        add({.op = Op::Call, .kind = Kind::None, .routine = node.routine}, {words, result});
        return result;
    }

    /// Gives a table's buffer, or the first of a loop's variables, which are consecutive.
    Register emitLoop(const GraphNode& node, RegionId body) {
        const auto slots = static_cast<u32>(node.args.size() - 1) / 2;
        const auto first = static_cast<Register>(kernel_.code.size());
        if (node.op == Op::Table)
            add({.op = Op::Buffer, .kind = Kind::Ptr, .index = graph_[node.args[0]].index});
        for (ValueId start : node.args.subspan(1, slots))
            add({Op::Variable, graph_[start].kind}, {placed_[start].result}, true);

        loop_ = add({Op::For, Kind::I32}, {placed_[node.args[0]].result});
        carried_.clear();
        for (u32 slot = 0; slot < slots; ++slot)
            carried_.push_back(add({Op::Read, kernel_.code[first + slot].kind}, {first + slot}, true));
        emitRegion(body);
        for (u32 slot = 0; slot < slots; ++slot)
            add({Op::Write, Kind::None}, {first + slot, placed_[node.args[1 + slots + slot]].result});
        if (node.op == Op::Table)
            add({Op::Put, Kind::None}, {first, loop_, placed_[node.args[1]].result});
        const Register end = add({Op::EndFor, Kind::None}, {loop_});
        kernel_.code[loop_].index = end;
        return first;
    }

    Graph& graph_;
    bool isLazy_;
    std::vector<Region> regions_;
    std::unordered_map<ValueId, Placement> placed_;

    Kernel kernel_;
    Level level_ = Level::Uniform;
    Register loop_ = 0;
    std::vector<Register> carried_;
};

} // namespace

void scheduleKernels(Draft& draft) {
    Graph& graph = draft.graph;
    Plan& plan = draft.plan;
    Rewriter withoutBounds([](Rewriter& self, Term value) {
        return isAssumption(value.node().op) ? self(value.arg(0)) : self.rebuild(value);
    });

    for (const Draft::Point& point : draft.points) {
        std::vector<u32> constants;
        std::vector<ValueId> outputs;
        std::vector<Operation> stores;
        for (const Term& word : withoutBounds(point.words)) {
            if (!word.isConstant()) {
                outputs.push_back(word.idIn(graph));
                stores.push_back(
                    {.op = Op::Store, .kind = Kind::None, .index = static_cast<u32>(constants.size() * sizeof(u32))});
            }
            constants.push_back(word.isConstant() ? word.bits() : 0);
        }
        plan.kernels.push_back(Scheduler(graph, draft.switches.lazy, point.name, Shape::Point).run(outputs, stores));
        plan.kernels.back().constantOutput = std::move(constants);
    }

    for (FieldId id : draft.liveFields()) {
        Field& field = plan.fields[id];
        if (field.kind != FieldKind::Computed)
            continue;
        std::vector<Operation> stores;
        stores.reserve(field.channels.size());
        for (const Channel& channel : field.channels)
            stores.push_back({.op = Op::Store,
                              .kind = Kind::None,
                              .storage = channel.storage,
                              .index = channel.offset - field.channels[0].offset});
        const std::vector<ValueId> outputs = idsIn(graph, withoutBounds(draft.values[id]));
        field.kernel = static_cast<KernelId>(plan.kernels.size());
        plan.kernels.push_back(Scheduler(graph, draft.switches.lazy, field.name, field.shape).run(outputs, stores));
    }
}

} // namespace woglac::passes
