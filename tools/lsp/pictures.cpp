#include "tools/lsp/pictures.h"

#include "tools/render/render.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include <thread>

namespace woglac::lsp {
namespace {

constexpr i32 kSide = 128;
constexpr auto kPatience = std::chrono::seconds(2);

std::string base64Of(const std::vector<u8>& bytes) {
    using namespace boost::archive::iterators;
    using Digits = base64_from_binary<transform_width<std::vector<u8>::const_iterator, 6, 8>>;
    return std::string(Digits(bytes.begin()), Digits(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

/// A character for every 4 x 8 pixels, fuller where they are lighter.
std::string shadesOf(const render::Image& image) {
    constexpr std::array kShades{" ", "░", "▒", "▓", "█"};
    std::string text;
    for (int y = 4; y < image.height(); y += 8) {
        for (int x = 2; x < image.width(); x += 4) {
            const render::Colour colour = image.at(x, y);
            const int lightness = (3 * colour.red + 6 * colour.green + colour.blue) / 10;
            text += kShades.at(lightness * kShades.size() / 256);
        }
        text += '\n';
    }
    return text;
}

render::Request requestFor(ir::ExprId value, bool isSolid, i32 step) {
    const i32 reach = kSide / 2 * step;
    const Box map{{-reach, -reach, 0}, {reach - 1, reach - 1, 0}},
        cut{{-reach, 0, 64 - reach}, {reach - 1, 0, 63 + reach}};
    return {.view = isSolid ? render::View::Slice : render::View::Top,
            .field = "value",
            .value = value,
            .area = isSolid ? cut : map,
            .hasHeights = true,
            .scale = 1,
            .step = step,
            .isBare = step > 1};
}

/// From near and, unless the parts of a vector take the room, from far.
std::string paint(WorldOptions options, ir::ExprId value, PictureStyle style, bool inMarkdown) {
    options.source.lint = options.source.wantsModel = false;
    options.interprets = true;
    World world(options);
    if (!world.isValid())
        return {};
    const ir::Expr& expr = world.program().exprs.at(value);
    const bool isSolid = expr.dim == Dim::Solid, hasFarView = componentCount(expr.type) == 1;
    const i32 farStep = isSolid ? 4 : 16;
    std::optional<render::Picture> near = draw(world, requestFor(value, isSolid, 1), {});
    if (!near)
        return {};
    if (const auto far = hasFarView ? draw(world, requestFor(value, isSolid, farStep), {}) : std::nullopt)
        near->image.append(far->image);

    const std::string caption =
        fmt::format("{}, {}{} blocks across", isSolid ? "Cut at y = 0 around z = 64" : "From above the origin", kSide,
                    hasFarView ? fmt::format(" and {}", kSide * farStep) : "");
    if (style == PictureStyle::Png && inMarkdown)
        return fmt::format("![](data:image/png;base64,{})\n\n{}", base64Of(near->image.asPng()), caption);
    return fmt::format("{0}{1}{0}\n{2}", inMarkdown ? "```\n" : "", shadesOf(near->image), caption);
}

} // namespace

std::string Painter::draw(const SharedProgram& program, ir::ExprId value, bool inMarkdown) {
    const auto isDone = [&](auto patience) { return latest_.wait_for(patience) == std::future_status::ready; };
    if (style_ == PictureStyle::None)
        return {};
    if (program != program_.lock() || value != value_) {
        if (latest_.valid() && !isDone(std::chrono::seconds(0)))
            return {};
        // The thread compiles the very texts again, and so shares nothing with us.
        WorldOptions options = program->options;
        for (const Document& document : program->documents)
            options.source.unsavedFiles.push_back({document.path, std::string(document.text.bytes())});
        std::packaged_task<std::string()> job(std::bind_front(paint, std::move(options), value, style_, inMarkdown));
        latest_ = job.get_future();
        std::thread(std::move(job)).detach();
        program_ = program;
        value_ = value;
    }
    return isDone(kPatience) ? latest_.get() : "";
}

} // namespace woglac::lsp
