#include "compiler/support/table.h"
#include "compiler/support/text.h"
#include "tools/inspect/reports.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace woglac::inspect {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::size_t kSampledColumns = 12, kMostStages = 12;
constexpr double kLeastShare = 0.01;

void generateColumn(engine::Worker& worker, const ChunkGrid& grid, std::size_t column) {
    std::array<std::byte, kChunkCells * recordBytes(Type::Float3)> payload;
    for (const ir::Output& output : worker.engine().plan().outputs)
        for (int layer = 0; layer < (output.dim == Dim::Solid ? grid.counts[2] : 1); ++layer)
            worker.generateUnlessUniform(output, grid.origin(column, layer), payload.data());
}

/// A kernel fuses its variables, so no clock can tell them apart. But the interpreter can count what each computes.
class Sample {
public:
    Sample(const ir::Plan& plan, const ChunkGrid& grid) : engine_(plan, nullptr) {
        engine_.code().startCounting();
        engine::Worker worker(engine_);
        // A step that shares no factor with the number of columns spreads them over the area.
        constexpr u64 kPrime = 1'000'003;
        for (u64 i = 0; i < std::min<u64>(kSampledColumns, grid.columnCount()); ++i)
            generateColumn(worker, grid, i * kPrime % grid.columnCount());
    }

    bool hasRun(ir::KernelId kernel) {
        return std::ranges::any_of(engine_.code().counts(kernel), [](u64 count) { return count > 0; });
    }

    /// The part of a field's work that one of its variables does.
    double shareOf(const ir::Field& field, const ir::VariableUse& variable) {
        const ir::KernelId kernel = field.as<ir::Computed>()->kernel;
        const auto workOf = [&](const auto& instructions) {
            double work = 0;
            for (ir::Register r : instructions)
                work += runsOf(kernel, r) * costOf(kernel, r);
            return work;
        };
        return workOf(variable.instructions) / std::max(workOf(engine_.plan().kernels[kernel].code.ids()), 1.0);
    }

private:
    /// What the sample has missed counts as if each instruction ran alike.
    double runsOf(ir::KernelId kernel, ir::Register r) {
        // The interpreter computes a band again for each of its layers, and compiled code does not.
        constexpr double kLayersInBand = 8;
        const bool isBand = engine_.plan().kernels[kernel].code[r].level == ir::Level::Band;
        return static_cast<double>(engine_.code().counts(kernel)[indexOf(r)] + 1) / (isBand ? kLayersInBand : 1);
    }

    u32 costOf(ir::KernelId id, ir::Register r) const {
        const ir::Kernel& kernel = engine_.plan().kernels[id];
        const ir::Instruction& at = kernel.code[r];
        if (at.op == ir::Op::Lanewise)
            return infoOf(at.as<ir::RoutineId>()).cost;
        // A routine fills a buffer for the cells that will read it.
        const bool readsCell = at.op == ir::Op::Load && kernel.code[at.args[1]].op == ir::Op::Cell;
        const ir::Instruction& from = kernel.code[at.args[0]];
        const ir::Instruction& source = readsCell && from.op == ir::Op::Force ? kernel.code[from.args[0]] : from;
        if (readsCell && (source.op == ir::Op::Buffer || source.op == ir::Op::LazyCall))
            return infoOf(ir::RoutineId::perlin3DTile).cost;
        return infoOf(at.op).cost;
    }

    engine::Engine engine_;
};

class TimeTable {
public:
    TimeTable(const ir::Plan& plan, Milliseconds total, bool showsAll)
        : plan_(plan), total_(total), least_(showsAll ? Milliseconds() : total * kLeastShare) {}

    bool isWorthARow(Milliseconds time) const { return time >= least_; }

    void addStage(const ir::Field& field, const engine::Instruments::Cost& cost, Sample& sample) {
        constexpr std::array kShapes{"PC", "2D", "3D"};
        const std::string place = lineOf(plan_, field.span), suffix = " at " + place;
        const std::string name =
            field.name.substr(0, field.name.size() - (field.name.ends_with(suffix) ? suffix.size() : 0));
        add(cost.time, {fmt::to_string(cost.runs), kShapes[indexOf(field.shape)], name, place});

        std::multimap<Milliseconds, const ir::VariableUse*, std::greater<>> parts;
        for (const ir::VariableUse& variable : field.variables)
            parts.emplace(cost.time * sample.shareOf(field, variable), &variable);
        for (const auto& [time, variable] : parts)
            if (isWorthARow(time) && (parts.size() > 1 || variable->path != name))
                add(time, {"", "", "  " + variable->path, lineOf(plan_, variable->span)});
    }

    void add(Milliseconds time, Row rest) {
        rest.insert(rest.begin(), {fmt::format("{:.1f}%", time / total_ * 100), fmt::format("{:.2f}", time.count())});
        rows_.push_back(std::move(rest));
    }

    std::string toString() const { return tabulate(rows_, ">>><<<"); }

private:
    const ir::Plan& plan_;
    Milliseconds total_, least_;
    std::vector<Row> rows_{{"  share", "ms", "runs", "shape", "stage, and its variables", "place"}};
};

std::string lostBoundsIn(const ir::Plan& plan, std::span<const ir::FieldId> fields) {
    std::vector<Row> rows;
    std::set<Row> seen;
    for (ir::FieldId id : fields)
        for (const auto& [variable, span, reason] : plan.fields[id].lostBounds)
            if (const Row row{"  " + variable, lineOf(plan, span), reason}; seen.insert(row).second)
                rows.push_back(row);
    return rows.empty() ? "" : "\nBounds may be lost, so that every block is computed\n" + tabulate(rows, "<<<");
}

} // namespace

std::string timeReport(engine::Engine& engine, const Box& area, const TimeOptions& options) {
    const ir::Plan& plan = engine.plan();
    const ChunkGrid grid(area);
    Sample sample(plan, grid);
    const auto start = std::chrono::steady_clock::now();
    for (ir::KernelId kernel : plan.kernels.ids())
        if (plan.kernels[kernel].shape != ir::Shape::Point && sample.hasRun(kernel))
            engine.code().compile(kernel);
    const Milliseconds compiling = std::chrono::steady_clock::now() - start;

    Crew crew(engine, options.threads, true);
    crew.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) { generateColumn(worker, grid, column); });
    const engine::Instruments::Costs costs = crew.costs();
    const auto ids = costs.ids();
    std::vector<ir::FieldId> order(ids.begin(), ids.end());
    std::erase_if(order, [&](ir::FieldId id) { return costs[id].runs == 0; });
    std::ranges::sort(order, std::greater(), [&](ir::FieldId id) { return costs[id].time; });
    Milliseconds total{};
    for (const auto& cost : costs)
        total += cost.time;

    TimeTable table(plan, total, options.showsAll);
    Milliseconds rest = total;
    std::size_t shown = 0;
    for (; shown < order.size() && (options.showsAll || shown < kMostStages) &&
           table.isWorthARow(costs[order[shown]].time);
         ++shown) {
        table.addStage(plan.fields[order[shown]], costs[order[shown]], sample);
        rest -= costs[order[shown]].time;
    }
    const std::string others = shown == order.size()
                                   ? ""
                                   : fmt::format("  {:.1f}% went to {}, which --all lists\n", rest / total * 100,
                                                 counted(order.size() - shown, "smaller stage"));
    return fmt::format("Time: {:.1f} ms over all threads for {}, after {:.0f} ms of compiling\n{}{}{}", total.count(),
                       counted(grid.columnCount() * grid.counts[2], "chunk"), compiling.count(), table.toString(),
                       others, lostBoundsIn(plan, std::span(order).first(shown)));
}

} // namespace woglac::inspect
