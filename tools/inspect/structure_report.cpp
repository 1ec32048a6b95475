#include "compiler/support/table.h"
#include "compiler/support/text.h"
#include "tools/inspect/reports.h"

#include <fmt/format.h>

namespace woglac::inspect {
namespace {

/// Words a census.
class StructureReport {
public:
    StructureReport(const World& world, const ir::Plan& plan, Census census) : plan_(plan), census_(std::move(census)) {
        for (const LoadedFile& file : world.analysis().files)
            if (std::ranges::find(plan_.files, file.path) != plan_.files.end())
                lines_[file.path] = splitLines(withoutBom(*file.bytes));
    }

    std::string toString() {
        if (census_.spawns.empty())
            return "Structures\n  No spawn is used by these values.\n";
        std::string text = "Structures that start in the area's columns\n";
        for (const SpawnTally& spawn : census_.spawns)
            text += describe(spawn);

        addHeading("Rules");
        for (const ir::RuleCode& rule : plan_.structures.rules) {
            add("  ", rule.frame.path, rule.frame);
            for (const ir::ExpansionCode& expansion : rule.expansions)
                add("    ", "-> " + targetOf(expansion), expansion.frame);
        }
        addHeading("Components");
        for (const ir::ComponentCode& component : plan_.structures.components)
            add("  ", component.frame.path, component.frame);
        return text + tabulate(rows_, "<>>>>><");
    }

private:
    std::string describe(const SpawnTally& spawn) const {
        u64 failed = 0;
        for (const SpawnTally::Failed& some : spawn.failures)
            failed += some.count;
        std::string text =
            fmt::format("  spawn{} at {}: {} started, {} grown, {} failed, {} not opened\n",
                        spawn.field->as<ir::Spawn>()->heights ? "3D" : "2D", lineOf(plan_, spawn.field->span),
                        spawn.started, spawn.grown, failed, spawn.unopened);
        if (spawn.started == 0)
            text += "    its condition holds in none of these columns\n";
        if (spawn.unopened > 0)
            text += fmt::format("    {} not opened: the entry rule was rejected\n", spawn.unopened);
        for (const auto& [component, count] : spawn.lacking)
            text += fmt::format("    {} left out, with fewer of '{}' than its minCount\n", count, component->path);
        for (const auto& [failure, origin, count] : spawn.failures)
            text += fmt::format("    {} failed, the first at {}: {} ({})\n", count, fmt::join(origin, ","),
                                failure.what, lineOf(plan_, failure.span));
        if (!spawn.cutOff.empty())
            text += fmt::format("    {} cut off by maxRadius {}; {} would show them all\n", spawn.cutOff.size(),
                                spawn.radius,
                                std::ranges::max(spawn.cutOff, {}, &SpawnTally::CutOff::radiusNeeded).radiusNeeded);
        for (const auto& [rule, origin, radiusNeeded] : spawn.cutOff)
            text += fmt::format("      {} at {} needs maxRadius {}\n", plan_.structures.rules[rule].frame.path,
                                fmt::join(origin, ","), radiusNeeded);
        return text;
    }

    std::string targetOf(const ir::ExpansionCode& expansion) const {
        switch (expansion.kind) {
        case ir::ExpansionKind::Rule: return plan_.structures.rules[expansion.target].frame.path;
        case ir::ExpansionKind::Component: return plan_.structures.components[expansion.target].frame.path;
        default: return "void";
        }
    }

    void addHeading(const std::string& title) {
        rows_.push_back({""});
        rows_.push_back({title, "tried", "placed", "merged", "rejected", "undone"});
    }

    void add(const std::string& indent, const std::string& name, const ir::FrameCode& code) {
        Tally& tally = census_.tallies[&code];
        Row row{indent + name};
        for (u64 count : {tally.tried, tally.placed, tally.merged, tally.rejected(), tally.undone()})
            row.push_back(fmt::to_string(count));
        row.push_back(lineOf(plan_, code.span));
        rows_.push_back(std::move(row));

        constexpr std::array kCauses{"by the condition", "by the area", "by the rule of the node",
                                     "for want of an expansion", "by the maxCount of the component"};
        std::ranges::sort(tally.rejections, {}, [](const Tally::Rejection& one) {
            return std::tuple(-static_cast<i64>(one.count), one.cause.file, one.cause.line, one.cause.column);
        });
        for (const auto& [reason, cause, count] : tally.rejections)
            rows_.push_back({fmt::format("{}    {} rejected {} at {}: {}", indent, count,
                                         kCauses[static_cast<int>(reason)], lineOf(plan_, cause), quote(cause))});
    }

    /// The part of the line that holds the statement at a place.
    std::string_view quote(Span span) const {
        constexpr std::size_t kLongestQuote = 100;
        const std::string_view line = lines_.at(plan_.files[span.file]).at(span.line - 1);
        const std::string_view before = firstCodePoints(line, span.column - 1);
        const std::size_t start = before.find_last_of(";{}") + 1;
        return firstCodePoints(trimmed(line.substr(start, line.find(';', before.size()) - start)), kLongestQuote);
    }

    const ir::Plan& plan_;
    Census census_;
    std::map<std::string, std::vector<std::string_view>> lines_;
    std::vector<Row> rows_;
};

} // namespace

std::string structureReport(const World& world, const ir::Plan& plan, Census census) {
    return StructureReport(world, plan, std::move(census)).toString();
}

} // namespace woglac::inspect
