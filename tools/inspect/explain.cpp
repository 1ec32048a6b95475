#include "tools/inspect/explain.h"

#include "compiler/text.h"
#include "tools/inspect/census.h"
#include "tools/inspect/subject.h"
#include "tools/inspect/table.h"

#include <fmt/format.h>

#include <numeric>

namespace woglac::inspect {
namespace {

constexpr i64 kLongestSide = 4096;
constexpr double kMostBlocks = 0x1p32;

using Milliseconds = std::chrono::duration<double, std::milli>;

/// Words a census.
class StructureReport {
public:
    StructureReport(const World& world, Census census) : program_(world.program()), census_(std::move(census)) {
        for (const LoadedFile& file : world.analysis().files)
            if (std::ranges::find(program_.files, file.path) != program_.files.end())
                lines_[file.path] = splitLines(withoutBom(*file.bytes));
    }

    std::string toString() {
        if (census_.spawns.empty())
            return "Structures\n  No spawn2D is used by these values.\n";
        std::string text = "Structures that start in the area's columns\n";
        for (const SpawnTally& spawn : census_.spawns)
            text += describe(spawn);

        addHeading("Rules");
        for (const ir::Rule& rule : program_.rules) {
            add("  ", rule.body.path, rule.body);
            for (const ir::Expansion& expansion : rule.expansions)
                add("    ", "-> " + targetOf(expansion), expansion.body);
        }
        addHeading("Components");
        for (const ir::Component& component : program_.components)
            add("  ", component.body.path, component.body);
        return text + tabulate(rows_, "<>>>>><");
    }

private:
    std::string describe(const SpawnTally& spawn) const {
        std::string text = fmt::format("  spawn2D at {}: {} started, {} grown, {} failed, {} not opened\n",
                                       lineOf(program_, spawn.field->span), spawn.started, spawn.grown,
                                       spawn.started - spawn.grown - spawn.unopened, spawn.unopened);
        if (spawn.started == 0)
            text += "    its condition holds in none of these columns\n";
        if (spawn.unopened > 0)
            text += fmt::format("    {} not opened: the entry rule was rejected\n", spawn.unopened);
        for (const auto& [failure, origin, count] : spawn.failures)
            text += fmt::format("    {} failed, the first at {}: {} ({})\n", count, fmt::join(origin, ","),
                                failure.what, lineOf(program_, failure.span));
        if (!spawn.cutOff.empty())
            text += fmt::format("    {} cut off by maxRadius {}; {} would show them all\n", spawn.cutOff.size(),
                                spawn.radius,
                                std::ranges::max(spawn.cutOff, {}, &SpawnTally::CutOff::radiusNeeded).radiusNeeded);
        for (const auto& [rule, origin, radiusNeeded] : spawn.cutOff)
            text += fmt::format("      {} at {} needs maxRadius {}\n", program_.rules[rule].body.path,
                                fmt::join(origin, ","), radiusNeeded);
        return text;
    }

    std::string targetOf(const ir::Expansion& expansion) const {
        switch (expansion.kind) {
        case ir::ExpansionKind::Rule: return program_.rules[expansion.target].body.path;
        case ir::ExpansionKind::Component: return program_.components[expansion.target].body.path;
        default: return "void";
        }
    }

    void addHeading(const std::string& title) {
        rows_.push_back({""});
        rows_.push_back({title, "tried", "placed", "merged", "rejected", "undone"});
    }

    void add(const std::string& indent, const std::string& name, const ir::FrameBody& body) {
        Tally& tally = census_.tallies[&body];
        Row row{indent + name};
        for (u64 count : {tally.tried, tally.placed, tally.merged, tally.rejected(), tally.undone()})
            row.push_back(fmt::to_string(count));
        row.push_back(lineOf(program_, body.span));
        rows_.push_back(std::move(row));

        constexpr std::array kCauses{"by the condition", "by the area", "by the rule of the node",
                                     "for want of an expansion"};
        std::ranges::stable_sort(tally.rejections, std::greater(), &Tally::Rejection::count);
        for (const auto& [reason, cause, count] : tally.rejections)
            rows_.push_back({fmt::format("{}    {} rejected {} at {}: {}", indent, count,
                                         kCauses[static_cast<int>(reason)], lineOf(program_, cause), quote(cause))});
    }

    /// The part of the line that holds the statement at a place.
    std::string_view quote(Span span) const {
        constexpr std::size_t kLongestQuote = 100;
        const std::string_view line = lines_.at(program_.files[span.file]).at(span.line - 1);
        const std::string_view before = firstCodePoints(line, span.column - 1);
        const std::size_t start = before.find_last_of(";{}") + 1;
        return firstCodePoints(trimmed(line.substr(start, line.find(';', before.size()) - start)), kLongestQuote);
    }

    const ir::Program& program_;
    Census census_;
    std::map<std::string, std::vector<std::string_view>> lines_;
    std::vector<Row> rows_;
};

/// The variables of a stage, as lines that hang below it.
void addVariables(std::vector<Row>& rows, const ir::Program& program, const ir::Field& field) {
    constexpr std::size_t kWidth = 110;
    const std::string indent(12, ' ');
    std::string line = indent + "with";
    for (const u32& variable : field.variables) {
        const std::string& path = program.variables[variable].path;
        if (line.size() + path.size() > kWidth)
            rows.push_back({std::exchange(line, indent + "    ")});
        line += fmt::format(" {}{}", path, &variable == &field.variables.back() ? "" : ",");
    }
    if (!field.variables.empty())
        rows.push_back({line});
}

std::string timeReport(engine::Engine& engine, const Box& area, unsigned threads) {
    const ir::Plan& plan = engine.plan();
    const auto start = std::chrono::steady_clock::now();
    engine.code().compileAll();
    const Milliseconds compiling = std::chrono::steady_clock::now() - start;

    const ChunkGrid grid(area);
    Crew crew(engine, threads, true);
    crew.forEach(grid.columnCount(), [&](engine::Worker& worker, std::size_t column) {
        std::array<std::byte, kChunkCells * recordBytes(Type::Float3)> payload;
        for (const ir::Output& output : plan.outputs)
            for (int layer = 0; layer < (output.dim == Dim::Solid ? grid.counts[2] : 1); ++layer)
                worker.generateUnlessUniform(output, grid.origin(column, layer), payload.data());
    });

    const std::vector<engine::Instruments::Cost> costs = crew.costs();
    std::vector<ir::FieldId> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](ir::FieldId id) { return costs[id].runs == 0; });
    std::ranges::stable_sort(order, std::greater(), [&](ir::FieldId id) { return costs[id].time; });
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
        addVariables(rows, *plan.program, field);
    }
    return fmt::format("Time: {:.1f} ms over all threads for {}, after {:.0f} ms of compiling\n{}", total.count(),
                       counted(grid.columnCount() * grid.counts[2], "chunk"), compiling.count(),
                       tabulate(rows, ">>><<"));
}

} // namespace

void requireExplainable(const Box& area) {
    requireSides(area, kLongestSide, "explain");
    if (area.volume() > kMostBlocks)
        throw std::runtime_error(
            fmt::format("the area has {:.0f} blocks, above the limit of 2^32 for explain", area.volume()));
}

std::optional<std::string> explain(World& world, const Box& area, const std::vector<std::string>& paths,
                                   unsigned threads) {
    std::vector<passes::Wanted> subjects = paths.empty() ? world.exports() : std::vector<passes::Wanted>();
    for (const std::string& path : paths)
        subjects.push_back(subjectAt(world.program(), path));
    if (subjects.empty())
        throw std::runtime_error("the program exports nothing; name a variable with --field");
    const std::unique_ptr<engine::Engine> engine = world.start(std::move(subjects));
    if (!engine)
        return std::nullopt;
    // The census would fill the caches, so the clock runs first.
    const std::string time = timeReport(*engine, area, threads);
    return StructureReport(world, takeCensus(*engine, area)).toString() + '\n' + time;
}

} // namespace woglac::inspect
