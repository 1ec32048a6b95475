#include "tools/render/render.h"

#include "compiler/support/text.h"
#include "tools/cli/area_flags.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/render/palette_file.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

using render::View;

constexpr std::size_t kMostSeeds = 16;

struct RenderFlags {
    CommonFlags common;
    AreaFlags where;
    render::Request request;
    std::string output;
    std::optional<std::string> palette;
    std::vector<i64> seeds;
    bool watches = false;
};

render::Request requestOf(const RenderFlags& flags) {
    if (flags.seeds.size() > kMostSeeds)
        throw UsageError(fmt::format("--seeds: there are {}, above the limit of {}", flags.seeds.size(), kMostSeeds));
    render::Request request = flags.request;
    request.threads = flags.common.threads;
    request.area = flags.where.area();
    request.hasHeights = flags.where.hasHeights();
    request.step = flags.where.step;
    request.isBare = flags.where.isBare;
    request.worlds = std::max(static_cast<int>(flags.seeds.size()), 1);
    return request;
}

/// Shows the palette's diagnostics, and gives nothing if there is an error among them.
std::optional<render::Palette> readPalette(const std::string& path, const World& world, render::Watch& watch) {
    Diagnostics diagnostics;
    const render::Palette palette = render::readPalette(path, world, watch, diagnostics);
    return report(diagnostics) ? std::optional(palette) : std::nullopt;
}

int renderOnce(const RenderFlags& flags, const render::Request& request, render::Watch& watch) try {
    std::optional<render::Palette> palette;
    std::optional<render::Image> image;
    std::string text;
    for (const i64 seed : flags.seeds.empty() ? std::vector{flags.common.world.seed} : flags.seeds) {
        WorldOptions options = flags.common.withAutoMapping();
        options.seed = seed;
        World world(options);
        watch.add(world.analysis().files, world.analysis().missedPaths);
        if (!image)
            palette = flags.palette ? readPalette(*flags.palette, world, watch) : render::Palette();
        watch.requireOutside(flags.output);

        auto picture = world.isValid() && palette ? render::draw(world, request, *palette) : std::nullopt;
        // The warnings are the same for all seeds.
        if (!image || !picture)
            report(world);
        if (!picture)
            return 1;
        if (image)
            image->append(picture->image);
        else
            image = std::move(picture->image);
        text += fmt::format("{}: {}{}\n{}", flags.output, flags.seeds.empty() ? "" : fmt::format("seed {}, ", seed),
                            picture->caption, picture->legend);
    }
    image->save(flags.output);
    return printResult(text);
} catch (const std::runtime_error& error) {
    printError(error.what());
    return 1;
}

int runRender(const RenderFlags& flags) {
    flags.common.check();
    const render::Request request = requestOf(flags);
    render::requireDrawable(request);
    while (true) {
        render::Watch watch;
        const int status = renderOnce(flags, request, watch);
        if (!flags.watches)
            return status;
        printResult(status == 0 ? "Watching for changes.\n" : "Not drawn. Watching for changes.\n");
        watch.waitForChange();
    }
}

} // namespace

void declareRender(Command& root) {
    Command command = root.subcommand("render", "Draw the world, or any variable, as a PNG");
    const auto flags = std::make_shared<RenderFlags>();
    flags->common.addTo(command);
    command.option(
        "-o,--output", "FILE", "The PNG file to write", [=](const std::string& path) { flags->output = path; }, true);
    const auto named = [](View view) { return Named<View>{nameOf(view), view}; };
    command.choice("--view", "A map, a vertical cut or an isometric view (default top)",
                   std::array{named(View::Top), named(View::Slice), named(View::Iso)},
                   [&view = flags->request.view](const Named<View>& choice) { view = choice.value; });
    flags->where.addTo(command, "without Z, the surface is found", "1, or more for a large area");
    command.option("--seeds", "N,N,...", "Draw the worlds of these seeds side by side", [=](const std::string& text) {
        for (const std::string_view item : splitAtCommas(text))
            flags->seeds.push_back(parseSeed("--seeds", item));
    });
    command.option("--field", "PATH",
                   fmt::format("Any global variable, or '{}' (default: the exported blocks)", kBiomePath),
                   [=](const std::string& path) { flags->request.field = path; });
    command.option("--palette", "FILE", "Lines such as 'block.stone #808080', which override the guessed colours",
                   [=](const std::string& path) { flags->palette = path; });
    command.option("--scale", "N", "Pixels for each block (default: what fits a screen)", [=](const std::string& text) {
        flags->request.scale = parseCount("--scale", text, 1, render::kLargestScale);
    });
    command.flag("--watch", "Draw again whenever a source, a .vox file or the palette changes", flags->watches);
    command.action([flags] { return runRender(*flags); });
}

} // namespace woglac::cli
