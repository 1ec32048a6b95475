#include "tools/render/render.h"

#include "compiler/support/table.h"
#include "tools/render/surface.h"
#include "tools/render/views.h"
#include "tools/world/subject.h"

#include <fmt/core.h>

#include <numeric>

namespace woglac::render {
namespace {

constexpr i64 kLongestSide = 4096, kLongestIsoSide = 1024, kLongestPictureSide = 8192;
constexpr double kMostIsoBlocks = 0x1p28;
/// A picture is enlarged until it would exceed this many pixels either way.
constexpr i64 kComfortableSide = 1200;

/// A slice cuts through the middle of the area, along its longer side.
Box areaOf(const Request& request) {
    const i32 reach = request.view == View::Iso ? 96 : 256;
    Box area = request.area.value_or(Box{{-reach, -reach, 0}, {reach - 1, reach - 1, 0}});
    if (request.view == View::Slice) {
        const int across = sideOf(area, 1) <= sideOf(area, 0) ? 1 : 0;
        area.low[across] = area.high[across] = std::midpoint(area.high[across], area.low[across]);
    }
    return area;
}

/// Checks the limits, and gives the scale to draw at.
int scaleFor(const Request& request, const Box& area) {
    const bool isIso = request.view == View::Iso;
    requireSides(area, isIso ? kLongestIsoSide : kLongestSide, fmt::format("the {} view", nameOf(request.view)));
    if (isIso && area.volume() > kMostIsoBlocks)
        throw std::runtime_error(
            fmt::format("the area has {:.0f} blocks, above the limit of 2^28 for the iso view", area.volume()));

    const i64 x = sideOf(area, 0), y = sideOf(area, 1), z = sideOf(area, 2);
    const i64 side = isIso ? std::max(x + y, (x + y + 1) / 2 + z) : std::max({x, y, request.view == View::Top ? 1 : z});
    const int scale = request.scale.value_or(std::clamp<i64>(kComfortableSide / side, 1, 16));
    if (side * scale > kLongestPictureSide)
        throw std::runtime_error(
            fmt::format("at --scale {} the picture would be {} pixels across, above the limit of {}", scale,
                        side * scale, kLongestPictureSide));
    return scale;
}

/// A line for each named material that is seen, the commonest first. The lines can be pasted into a palette.
std::string legendOf(const Scene& scene, const std::vector<u64>& counts) {
    std::vector<std::size_t> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(-static_cast<i64>(counts[index]), index); });
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    std::vector<Row> rows;
    for (std::size_t index : order) {
        const Material& material = scene.materials[index];
        const double percent = 100 * static_cast<double>(counts[index]) / total;
        if (counts[index] > 0 && !material.name.empty())
            rows.push_back({"  " + material.name, material.colour.isVisible() ? toString(material.colour) : "none",
                            percent < 0.1 ? "// <0.1%" : fmt::format("// {:4.1f}%", percent)});
    }
    return tabulate(rows, "<<<");
}

std::string legendOf(std::string_view name, Extremes extremes) {
    if (extremes.isEmpty())
        return fmt::format("{} has no finite value\n", name);
    if (extremes.lowest == extremes.highest)
        return fmt::format("{} is {} throughout\n", name, extremes.lowest);
    constexpr std::array kHues{"violet", "blue", "teal", "green", "yellow"};
    std::vector<Row> rows;
    for (std::size_t i = 0; i < kHues.size(); ++i) {
        const float share = static_cast<float>(i) / (kHues.size() - 1);
        rows.push_back({fmt::format("  {:.6g}", extremes.at(share)), toString(heatColour(share)), kHues[i]});
    }
    return fmt::format("{} ranges from {} to {}\n{}", name, extremes.lowest, extremes.highest, tabulate(rows, "><<"));
}

/// Draws the first of an engine's outputs. The last may be another, which shows where the ground is.
class Artist {
public:
    Artist(const World& world, engine::Engine& engine, const std::vector<passes::Wanted>& subjects,
           const Request& request, const Palette& palette)
        : request_(request), outputs_(engine.plan().outputs), crew_(engine, request.threads), area_(areaOf(request)) {
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            const auto names = valueNames(world, subjects[i]);
            scenes_.push_back(names ? std::optional(namedScene(outputs_[i], *names, palette)) : std::nullopt);
        }
    }

    Picture draw() {
        const ir::Output& output = outputs_[0];
        if (!request_.hasHeights)
            chooseHeights();
        // Numbers hide all that lies under them, and so does whatever is the same at all heights.
        if (request_.view == View::Top && (!scenes_[0] || output.dim != Dim::Solid))
            area_.low[2] = area_.high[2];
        scale_ = scaleFor(request_, area_);

        Picture picture = scenes_[0] ? drawScene(*scenes_[0]) : drawNumbers(0);
        for (int component = 1; component < componentCount(output.type); ++component) {
            const Picture panel = drawNumbers(component);
            picture.image.append(panel.image);
            picture.legend += panel.legend;
        }
        picture.caption = fmt::format("{} view of {} from {}, {} x {} pixels{}", nameOf(request_.view), output.name,
                                      toString(area_), picture.image.width(), picture.image.height(), remark_);
        return picture;
    }

private:
    Picture drawScene(const Scene& scene) {
        constexpr std::array kViews{drawTop, drawSlice, drawIso};
        Drawing drawing = kViews[static_cast<int>(request_.view)](crew_, scene, area_, scale_);
        return {std::move(drawing.image), "", legendOf(scene, drawing.counts)};
    }

    Picture drawNumbers(int component) {
        const ir::Output& output = outputs_[0];
        const Extremes extremes = measureExtremes(crew_, output, component, area_);
        Picture picture = drawScene(heatScene(output, component, extremes, area_));
        const std::string part = output.type == Type::Float ? "" : fmt::format("::{}()", "xyz"[component]);
        picture.legend.insert(0, legendOf(output.name + part, extremes));
        return picture;
    }

    /// The subject's own surface if it has one under the sky, and otherwise the world's.
    std::optional<Surface> findGround(int stride) {
        std::optional<Surface> surface;
        for (const std::optional<Scene>& scene : scenes_)
            if (scene && !(surface && surface->isOpen))
                if (const std::optional<Surface> found = findSurface(crew_, *scene, area_, stride))
                    surface = found;
        return surface;
    }

    void chooseHeights() {
        const View view = request_.view;
        const auto choose = [&](i32 low, i32 high) {
            area_.low[2] = low;
            area_.high[2] = high;
        };
        if (outputs_[0].dim != Dim::Solid)
            return choose(0, view == View::Top ? 0 : scenes_[0] ? 7 : 63);

        // A map costs no more than the search, so it makes do with a sample and a margin for what that has missed.
        constexpr i32 kSampledSide = 256, kMapMargin = 256;
        const int stride =
            view == View::Top ? 1 + (std::max(sideOf(area_, 0), sideOf(area_, 1)) - 1) / kSampledSide : 1;
        std::optional<Surface> surface = findGround(stride);
        if (!surface && stride > 1)
            surface = findGround(1);
        if (!surface) {
            remark_ = fmt::format(" (no surface was found between z = {} and {})", kLowestSurface, kHighestSurface);
            return choose(0, view == View::Top && !scenes_[0] ? 0 : 127);
        }
        const auto [lowest, highest, isOpen] = *surface;
        if (view == View::Top && !scenes_[0])
            choose(lowest, std::midpoint(lowest, highest));
        else if (view == View::Top)
            choose(lowest - kMapMargin, highest + (isOpen ? kMapMargin : 0));
        else if (view == View::Slice)
            choose(lowest - 64, highest + 16);
        else
            choose(std::max<i32>(lowest - 12, highest - kLongestIsoSide + 1), highest);
    }

    const Request& request_;
    const std::vector<ir::Output>& outputs_;
    std::vector<std::optional<Scene>> scenes_; ///< For each output, unless it is made of numbers.
    Crew crew_;
    Box area_;
    int scale_ = 1;
    std::string remark_;
};

} // namespace

void requireDrawable(const Request& request) { scaleFor(request, areaOf(request)); }

std::optional<Picture> draw(World& world, const Request& request, const Palette& palette) {
    const std::optional<passes::Wanted> ground = mainBlocks(world.program());
    if (!request.field && !ground)
        throw std::runtime_error("the program exports no Block; name what to draw with --field");
    std::vector subjects{request.field ? subjectAt(world.program(), *request.field) : *ground};
    const bool isSolid = subjects[0].expr && world.program().exprs[*subjects[0].expr].dim == Dim::Solid;
    if (isSolid && !request.hasHeights && ground && ground->name != subjects[0].name)
        subjects.push_back(*ground);

    const std::unique_ptr<engine::Engine> engine = world.start(subjects);
    if (!engine)
        return std::nullopt;
    Picture picture = Artist(world, *engine, subjects, request, palette).draw();
    engine->warnings().summarise();
    return picture;
}

} // namespace woglac::render
