#include "compiler/support/table.h"
#include "compiler/support/text.h"
#include "tools/inspect/reports.h"

#include <fmt/format.h>

namespace woglac::inspect {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// The variables of a stage, as lines that hang below it.
void addVariables(std::vector<Row>& rows, const ir::Field& field) {
    constexpr std::size_t kWidth = 110;
    const std::string indent(12, ' ');
    std::string line = indent + "with";
    for (const ir::VariableShare& variable : field.variables) {
        const std::string& path = variable.path;
        if (line.size() + path.size() > kWidth)
            rows.push_back({std::exchange(line, indent + "    ")});
        line += fmt::format(" {}{}", path, &variable == &field.variables.back() ? "" : ",");
    }
    if (!field.variables.empty())
        rows.push_back({line});
}

} // namespace

std::string timeReport(engine::Engine& engine, const Box& area, unsigned threads) {
    const ir::Plan& plan = engine.plan();
    const auto start = std::chrono::steady_clock::now();
    engine.code().compileAll();
    const Milliseconds compiling = std::chrono::steady_clock::now() - start;

    const ChunkGrid grid(area);
    Crew crew(engine, threads, true);
    crew.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) {
        std::array<std::byte, kChunkCells * recordBytes(Type::Float3)> payload;
        for (const ir::Output& output : plan.outputs)
            for (int layer = 0; layer < (output.dim == Dim::Solid ? grid.counts[2] : 1); ++layer)
                worker.generateUnlessUniform(output, grid.origin(column, layer), payload.data());
    });

    const engine::Instruments::Costs costs = crew.costs();
    const auto ids = costs.ids();
    std::vector<ir::FieldId> order(ids.begin(), ids.end());
    std::erase_if(order, [&](ir::FieldId id) { return costs[id].runs == 0; });
    std::ranges::sort(order, std::greater(), [&](ir::FieldId id) { return costs[id].time; });
    Milliseconds total{};
    for (const auto& cost : costs)
        total += cost.time;

    std::vector<Row> rows{{"  share", "ms", "runs", "shape", "stage"}};
    for (ir::FieldId id : order) {
        const ir::Field& field = plan.fields[id];
        const Milliseconds time = costs[id].time;
        constexpr std::array kShapes{"PC", "2D", "3D"};
        rows.push_back({fmt::format("{:.1f}%", time / total * 100), fmt::format("{:.2f}", time.count()),
                        fmt::to_string(costs[id].runs), kShapes[static_cast<int>(field.shape)], field.name});
        addVariables(rows, field);
    }
    return fmt::format("Time: {:.1f} ms over all threads for {}, after {:.0f} ms of compiling\n{}", total.count(),
                       counted(grid.columnCount() * grid.counts[2], "chunk"), compiling.count(),
                       tabulate(rows, ">>><<"));
}

} // namespace woglac::inspect
