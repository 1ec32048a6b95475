#include "tools/render/chart.h"

#include <fmt/format.h>
#include <stb/stb_easy_font.h>

#include <cmath>

namespace woglac::render {
namespace {

constexpr Colour kInk = Colour::of(0xd8dce6), kGrid = Colour::of(0x343a48);
/// In pixels.
constexpr int kTextScale = 2, kLine = 24, kMargin = 16, kPlotWidth = 720, kComfortableHeight = 768;
constexpr std::size_t kLongestText = 80;

/// The font has nothing but ASCII.
std::string printable(std::string_view text) {
    std::string kept(text.substr(0, kLongestText));
    std::ranges::replace_if(kept, [](char c) { return c < ' ' || c > '~'; }, '?');
    return kept;
}

int widthOf(std::string_view text) { return stb_easy_font_width(printable(text).data()) * kTextScale; }

/// `middle` is the height of the middle of the capitals.
void write(Image& image, int left, int middle, std::string_view text) {
    struct Vertex {
        float x, y, z;
        u32 colour;
    };
    std::vector<std::array<Vertex, 4>> quads(16 * kLongestText);
    quads.resize(stb_easy_font_print(0, 0, printable(text).data(), nullptr, quads.data(),
                                     static_cast<int>(quads.size() * sizeof quads[0])));
    const auto pixels = [](float units) { return static_cast<int>(units) * kTextScale; };
    for (const auto& quad : quads)
        image.fill(left + pixels(quad[0].x), middle - pixels(4) + pixels(quad[0].y), pixels(quad[2].x - quad[0].x),
                   pixels(quad[2].y - quad[0].y), kInk);
}

struct Axis {
    explicit Axis(const Chart& chart) {
        double least = HUGE_VAL, most = -HUGE_VAL;
        for (const Chart::Row& row : chart.rows) {
            for (const Chart::Bar& bar : row.bars) {
                least = std::isfinite(bar.from) ? std::min(least, bar.from) : least;
                most = std::isfinite(bar.to) ? std::max(most, bar.to) : most;
            }
        }
        least = least <= most ? least : 0;
        most = least < most ? most : least + std::max(1.0, std::abs(least));
        // A round number that makes up to six intervals.
        const double rough = (most - least) / 6, power = std::pow(10, std::floor(std::log10(rough)));
        interval = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
        first = std::floor(least / interval);
        intervals = static_cast<int>(std::ceil(most / interval - 1e-9) - first);
    }

    double at(int mark) const { return (first + mark) * interval; }
    int pixelOf(double value) const {
        return static_cast<int>(std::lround(std::clamp((value / interval - first) / intervals, 0.0, 1.0) * kPlotWidth));
    }

    double interval, first;
    int intervals;
};

} // namespace

Image draw(const Chart& chart) {
    int labelWidth = 0, legendWidth = 0;
    for (const Chart::Row& row : chart.rows)
        labelWidth = std::max(labelWidth, widthOf(row.label));
    for (const auto& [name, colour] : chart.legend)
        legendWidth = std::max(legendWidth, kLine + widthOf(name));
    const auto rows = static_cast<int>(chart.rows.size());
    const int pitch = std::clamp(kComfortableHeight / std::max(rows, 1), 1, kLine + 8);
    const int left = 3 * kMargin + labelWidth, top = 2 * kMargin + kLine, bottom = top + rows * pitch;
    const int legendLeft = left + kPlotWidth + 3 * kMargin;
    Image image(std::max(legendLeft + legendWidth, widthOf(chart.title) + kMargin) + kMargin,
                std::max(bottom + kLine, top + kLine * static_cast<int>(chart.legend.size())) + kMargin);
    write(image, kMargin, kMargin + kLine / 2, chart.title);

    const Axis axis(chart);
    for (int mark = 0; mark <= axis.intervals; ++mark) {
        const int x = left + axis.pixelOf(axis.at(mark));
        const std::string number = fmt::format("{:.6g}{}", axis.at(mark), chart.unit);
        image.fill(x, top, 1, bottom - top + 4, kGrid);
        write(image, x - widthOf(number) / 2, bottom + kLine * 3 / 4, number);
    }
    for (int index = 0; index < rows; ++index) {
        const Chart::Row& row = chart.rows[index];
        const int middle = top + index * pitch + pitch / 2;
        if (index % ((kLine + pitch - 1) / pitch) == 0)
            write(image, left - kMargin - widthOf(row.label), middle, row.label);
        for (const auto& [from, to, colour, thickness] : row.bars) {
            const int thickest = pitch - pitch / 6;
            const int height = std::max(static_cast<int>(static_cast<float>(thickest) * thickness), 1);
            image.fill(left + axis.pixelOf(from), middle - height / 2,
                       std::max(axis.pixelOf(to) - axis.pixelOf(from), 1), height, colour);
        }
    }
    for (int line = top; const auto& [name, colour] : chart.legend) {
        image.fill(legendLeft, line + 4, 16, 16, colour);
        write(image, legendLeft + kLine, line + kLine / 2, name);
        line += kLine;
    }
    return image;
}

} // namespace woglac::render
