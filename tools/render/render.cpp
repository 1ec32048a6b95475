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

/// In blocks. A slice cuts through the middle of the area, along its longer side.
Box areaOf(const Request& request) {
    const i32 reach = (request.view == View::Iso ? 96 : 256) * request.step.value_or(1);
    Box area = request.area.value_or(Box{{-reach, -reach, 0}, {reach - 1, reach - 1, 0}});
    if (request.view == View::Slice) {
        const int across = sideOf(area, 1) <= sideOf(area, 0) ? 1 : 0;
        area.low[across] = area.high[across] = std::midpoint(area.high[across], area.low[across]);
    }
    return area;
}

/// A map looks at every height.
Lens lensFor(View view, i32 step) { return {{step, step, view == View::Top ? 1 : step}}; }

/// In pixels, at a scale of 1.
i64 pictureSide(View view, const Box& samples) {
    const i64 x = sideOf(samples, 0), y = sideOf(samples, 1), z = sideOf(samples, 2);
    return view == View::Iso ? std::max(x + y, (x + y + 1) / 2 + z) : std::max({x, y, view == View::Top ? 1 : z});
}

/// Checks the limits, and gives the scale to draw at.
int scaleFor(const Request& request, i32 step, const Box& samples) {
    const bool isIso = request.view == View::Iso;
    const std::string_view unit = step == 1 ? "blocks" : "samples";
    requireSides(samples, isIso ? kLongestIsoSide : kLongestSide, fmt::format("the {} view", nameOf(request.view)),
                 unit);
    if (isIso && samples.volume() > kMostIsoBlocks)
        throw std::runtime_error(
            fmt::format("the area has {:.0f} {}, above the limit of 2^28 for the iso view", samples.volume(), unit));

    const i64 side = pictureSide(request.view, samples), across = side * request.worlds;
    const int scale = request.scale.value_or(
        std::clamp<i64>(std::min(kComfortableSide / side, 2 * kComfortableSide / across), 1, 16));
    if (across * scale > kLongestPictureSide)
        throw std::runtime_error(
            fmt::format("at --scale {} the picture would be {} pixels across, above the limit of {}", scale,
                        across * scale, kLongestPictureSide));
    return scale;
}

/// An area that is past the limits at full detail gets the step at which it is comfortable to look at.
i32 stepFor(const Request& request) {
    const Box area = areaOf(request);
    const bool isIso = request.view == View::Iso;
    const i64 longest = std::max({sideOf(area, 0), sideOf(area, 1), request.view == View::Top ? 1 : sideOf(area, 2)});
    const bool fits = longest <= (isIso ? kLongestIsoSide : kLongestSide) &&
                      !(isIso && area.volume() > kMostIsoBlocks) &&
                      pictureSide(request.view, area) * request.worlds <= kLongestPictureSide;
    if (request.step || fits)
        return request.step.value_or(1);
    const i64 comfortable = std::min(kComfortableSide, kLongestPictureSide / request.worlds);
    i32 step = 2;
    while (step < kLargestStep && pictureSide(request.view, lensFor(request.view, step).samplesIn(area)) > comfortable)
        step *= 2;
    return step;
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
        : request_(request), outputs_(engine.plan().outputs), crew_(engine, request.threads), step_(stepFor(request)),
          lens_(lensFor(request.view, step_)), area_(lens_.samplesIn(areaOf(request))) {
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
        scale_ = scaleFor(request_, step_, area_);

        Picture picture = scenes_[0] ? drawScene(*scenes_[0]) : drawNumbers(0);
        for (int component = 1; component < componentCount(output.type); ++component) {
            const Picture panel = drawNumbers(component);
            picture.image.append(panel.image);
            picture.legend += panel.legend;
        }
        picture.caption =
            fmt::format("{} view of {} from {}{}{}, {} x {} pixels{}", nameOf(request_.view), output.name,
                        toString(lens_.blocksAt(area_)), step_ > 1 ? fmt::format(", step {}", step_) : "",
                        request_.isBare ? ", bare" : "", picture.image.width(), picture.image.height(), remark_);
        return picture;
    }

private:
    Picture drawScene(Scene scene) {
        scene.lens = lens_;
        constexpr std::array kViews{drawTop, drawSlice, drawIso};
        Drawing drawing = kViews[static_cast<int>(request_.view)](crew_, scene, area_, scale_);
        return {std::move(drawing.image), "", legendOf(scene, drawing.counts)};
    }

    Picture drawNumbers(int component) {
        const ir::Output& output = outputs_[0];
        const Extremes extremes = measureExtremes(crew_, output, component, area_, lens_);
        Picture picture = drawScene(heatScene(output, component, extremes, area_));
        const std::string part = output.type == Type::Float ? "" : fmt::format("::{}()", "xyz"[component]);
        picture.legend.insert(0, legendOf(output.name + part, extremes));
        return picture;
    }

    /// The subject's own surface if it has one under the sky, and otherwise the world's.
    std::optional<Surface> findGround(int stride) {
        std::optional<Surface> surface;
        for (std::optional<Scene> scene : scenes_) {
            if (!scene || (surface && surface->isOpen))
                continue;
            scene->lens = lensFor(View::Top, step_);
            if (const std::optional<Surface> found = findSurface(crew_, *scene, area_, stride))
                surface = found;
        }
        return surface;
    }

    void chooseHeights() {
        const View view = request_.view;
        const auto choose = [&](i32 low, i32 high) {
            const Box heights = lens_.samplesIn({{0, 0, low}, {0, 0, high}});
            area_.low[2] = heights.low[2];
            area_.high[2] = heights.high[2];
        };
        if (outputs_[0].dim != Dim::Solid)
            return choose(0, view == View::Top ? 0 : (scenes_[0] ? 7 : 63) * step_);

        // A map costs no more than the search, so it makes do with a sample and a margin for what that has missed.
        constexpr i32 kSampledSide = 256, kMapMargin = 256;
        const int stride =
            view == View::Top ? 1 + (std::max(sideOf(area_, 0), sideOf(area_, 1)) - 1) / kSampledSide : 1;
        std::optional<Surface> surface = findGround(stride);
        if (!surface && stride > 1)
            surface = findGround(1);
        if (!surface) {
            remark_ = fmt::format(" (no surface was found between z = {} and {})", kLowestGround, kHighestGround);
            return choose(0, view == View::Top && !scenes_[0] ? 0 : 127);
        }
        const auto [lowest, highest, isOpen] = *surface;
        if (view == View::Top && !scenes_[0])
            choose(lowest, std::midpoint(lowest, highest));
        else if (view == View::Top)
            choose(lowest - kMapMargin, highest + (isOpen ? kMapMargin : 0));
        else if (view == View::Slice)
            choose(lowest - 64 * step_, highest + 16 * step_);
        else
            choose(std::max<i32>(lowest - 12 * step_, highest - (kLongestIsoSide - 1) * step_), highest);
    }

    const Request& request_;
    const std::vector<ir::Output>& outputs_;
    std::vector<std::optional<Scene>> scenes_; ///< For each output, unless it is made of numbers.
    Crew crew_;
    i32 step_;
    Lens lens_;
    Box area_; ///< In samples.
    int scale_ = 1;
    std::string remark_;
};

} // namespace

void requireDrawable(const Request& request) {
    const i32 step = stepFor(request);
    scaleFor(request, step, lensFor(request.view, step).samplesIn(areaOf(request)));
}

std::optional<Picture> draw(World& world, const Request& request, const Palette& palette) {
    const std::optional<passes::Wanted> ground = mainBlocks(world.program());
    if (!request.field && !ground)
        throw std::runtime_error("the program exports no Block; name what to draw with --field");
    std::vector subjects{request.value   ? passes::Wanted{request.field.value(), request.value}
                         : request.field ? subjectAt(world.program(), *request.field)
                                         : *ground};
    const bool isSolid = dimOf(world.program(), subjects[0]) == Dim::Solid;
    if (isSolid && !request.hasHeights && ground && ground->name != subjects[0].name)
        subjects.push_back(*ground);

    const std::unique_ptr<engine::Engine> engine =
        world.start(subjects, Detail{stepFor(request), request.isBare}.variant());
    if (!engine)
        return std::nullopt;
    Picture picture = Artist(world, *engine, subjects, request, palette).draw();
    engine->warnings().summarise();
    return picture;
}

} // namespace woglac::render
