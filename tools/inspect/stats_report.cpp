#include "tools/inspect/stats_report.h"

#include "compiler/support/table.h"
#include "tools/render/scene.h"

#include <fmt/format.h>

namespace woglac::inspect {
namespace {

using render::Chart;
using render::Colour;

double shareOf(const Stats::Count& count, const Stats::Group& group) {
    return static_cast<double>(count.count) / static_cast<double>(group.samples);
}

std::string nameOfComponent(const Stats& stats, std::size_t component) {
    return stats.type == Type::Float ? stats.subject : fmt::format("{}::{}()", stats.subject, "xyz"[component]);
}

/// With a heading. Each row starts with its group's label, if there are groups.
std::vector<Row> tableOf(const Stats& stats, const std::function<std::string(double)>& showShare) {
    std::vector<Row> rows{{stats.grouping, "name", "count", stats.names ? "share" : "nan"}};
    if (!stats.names)
        for (const auto percentile : kPercentiles)
            rows[0].push_back(percentile == 0 ? "min" : percentile == 100 ? "max" : fmt::format("p{}", percentile));
    for (const Stats::Group& group : stats.groups) {
        for (const Stats::Count& count : group.counts)
            rows.push_back({group.label, stats.names->at(count.value), fmt::to_string(count.count),
                            showShare(shareOf(count, group))});
        for (std::size_t component = 0; component < group.spreads.size(); ++component) {
            const auto& [nans, percentiles] = group.spreads[component];
            rows.push_back(
                {group.label, nameOfComponent(stats, component), fmt::to_string(group.samples), fmt::to_string(nans)});
            for (const float value : percentiles)
                rows.back().push_back(fmt::to_string(value));
        }
    }
    if (stats.grouping.empty())
        for (Row& row : rows)
            row.erase(row.begin());
    return rows;
}

/// Blocks of one kind look alike, as ores do. So only the first to claim a colour gets it.
std::map<u32, Colour> coloursFor(const Stats& stats) {
    std::map<u32, Colour> colours;
    const auto isClose = [](Colour a, Colour b) {
        return std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue) < 48;
    };
    u32 spare = 0;
    for (const Stats::Group& group : stats.groups) {
        for (const auto& [value, count] : group.counts) {
            if (colours.contains(value))
                continue;
            const Colour guess = render::materialOf(stats.type, stats.names->at(value), value).colour;
            const Colour own = guess.isVisible() ? guess : Colour::of(0x46506a);
            const bool isTaken =
                std::ranges::any_of(colours, [&](const auto& other) { return isClose(own, other.second); });
            colours[value] = isTaken ? render::distinctColour(spare++) : own;
        }
    }
    return colours;
}

/// A bar for each name or, with groups, a stack of them for each group.
void chartCounts(const Stats& stats, Chart& chart) {
    const std::map<u32, Colour> colours = coloursFor(stats);
    chart.unit = "%";
    for (Stats::Group group : stats.groups) {
        if (stats.grouping.empty()) {
            for (const Stats::Count& count : group.counts)
                chart.rows.push_back(
                    {stats.names->at(count.value), {{0, 100 * shareOf(count, group), colours.at(count.value)}}});
            return;
        }
        std::ranges::sort(group.counts, {}, &Stats::Count::value);
        Chart::Row& row = chart.rows.emplace_back(Chart::Row{group.label});
        for (double end = 0; const Stats::Count& count : group.counts) {
            row.bars.push_back({end, end + 100 * shareOf(count, group), colours.at(count.value)});
            end = row.bars.back().to;
        }
    }
    for (const auto& [value, colour] : colours)
        chart.legend.emplace_back(stats.names->at(value), colour);
}

/// A bar between each pair of percentiles, and the thicker the closer they are to the median.
void chartSpreads(const Stats& stats, Chart& chart) {
    constexpr std::size_t kPairs = kPercentiles.size() / 2 + 1;
    const auto colourOf = [](std::size_t pair) { return render::heatColour(static_cast<float>(pair + 1) / kPairs); };
    for (const Stats::Group& group : stats.groups) {
        for (std::size_t component = 0; component < group.spreads.size(); ++component) {
            const bool isNamed = stats.grouping.empty() || stats.type != Type::Float;
            Chart::Row& row = chart.rows.emplace_back(
                Chart::Row{group.label + (isNamed ? " " + nameOfComponent(stats, component) : "")});
            const auto& values = group.spreads[component].percentiles;
            for (std::size_t pair = 0; pair < kPairs && !std::isnan(values[0]); ++pair)
                row.bars.push_back({values[pair], values[values.size() - 1 - pair], colourOf(pair),
                                    static_cast<float>(pair + 1) / kPairs});
        }
    }
    for (std::size_t pair = 0; pair < kPairs; ++pair)
        chart.legend.emplace_back(
            pair + 1 == kPairs ? "median" : fmt::format("{}% to {}%", kPercentiles[pair], 100 - kPercentiles[pair]),
            colourOf(pair));
}

} // namespace

std::string statsAsText(const Stats& stats) {
    const std::vector<Row> rows = tableOf(stats, [](double share) { return fmt::format("{:.4f}%", 100 * share); });
    std::string alignment = stats.grouping.empty() ? "<" : stats.grouping == "z" ? "><" : "<<";
    alignment.resize(rows[0].size(), '>');
    return tabulate(rows, alignment);
}

std::string statsAsCsv(const Stats& stats) {
    std::string text;
    for (Row row : tableOf(stats, [](double share) { return fmt::to_string(share); })) {
        // Commas part a block's states. No name has a quote.
        for (std::string& cell : row)
            if (cell.find(',') != std::string::npos)
                cell = fmt::format("\"{}\"", cell);
        text += fmt::format("{}\n", fmt::join(row, ","));
    }
    return text;
}

Chart statsAsChart(const Stats& stats) {
    Chart chart{stats.subject + (stats.grouping.empty() ? "" : " by " + stats.grouping)};
    (stats.names ? chartCounts : chartSpreads)(stats, chart);
    if (stats.grouping == "z")
        std::ranges::reverse(chart.rows);
    return chart;
}

} // namespace woglac::inspect
