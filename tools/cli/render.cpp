#include "tools/render/render.h"
#include "compiler/support/text.h"

#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/render/watch.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

using render::View;

struct Corner {
    Int3 position;
    bool hasHeight;
};

struct RenderFlags {
    CommonFlags common;
    render::Request request;
    std::string output;
    std::optional<std::string> palette;
    std::optional<Corner> from, to;
    bool watches = false;
};

Corner parseCorner(std::string_view flag, const std::string& text) try {
    const bool hasHeight = std::ranges::count(text, ',') != 1;
    return {parsePosition(flag, hasHeight ? text : text + ",0"), hasHeight};
} catch (const UsageError&) {
    throw UsageError(fmt::format("{}: {:?} is not X,Y,Z or X,Y in 32-bit integers", flag, text));
}

int parseScale(const std::string& text) {
    const std::optional<int> scale = parseWhole<int>(text);
    if (!scale || *scale < 1 || *scale > render::kLargestScale)
        throw UsageError(fmt::format("--scale: {:?} is not a whole number from 1 to {}", text, render::kLargestScale));
    return *scale;
}

render::Request requestOf(const RenderFlags& flags) {
    render::Request request = flags.request;
    request.threads = flags.common.threads;
    if (flags.from.has_value() != flags.to.has_value())
        throw UsageError("--from and --to go together");
    if (flags.from) {
        if (flags.from->hasHeight != flags.to->hasHeight)
            throw UsageError("give a Z in both of --from and --to, or in neither");
        request.area = Box::spanning(flags.from->position, flags.to->position);
        request.hasHeights = flags.from->hasHeight;
    }
    return request;
}

/// Shows the palette's diagnostics, and gives nothing if there is an error among them.
std::optional<render::Palette> readPalette(const std::string& path, const World& world, render::Watch& watch) {
    Diagnostics diagnostics;
    Files files(world.options().source.lookupDirectories, nullptr, diagnostics);
    const LoadedFile* file = files.load(path, {}, render::kMaxPaletteMiB);
    watch.add(files.loaded(), files.missed());
    const render::Palette palette = file ? render::Palette(file->path, file->bytes, diagnostics) : render::Palette();
    if (world.isValid()) {
        std::vector<std::string> names;
        for (const ir::BlockUid& block : world.program().blockUids)
            names.push_back(block.uid);
        for (const ir::Biome& biome : world.program().biomes)
            names.push_back(biome.path);
        palette.warnOfMisspellings(names, diagnostics);
    }
    std::fputs(diagnostics.toString().c_str(), stderr);
    return diagnostics.hasErrors() ? std::nullopt : std::optional(palette);
}

int renderOnce(const RenderFlags& flags, const render::Request& request, render::Watch& watch) try {
    World world(flags.common.withAutoMapping());
    watch.add(world.analysis().files, world.analysis().missedPaths);
    const auto palette = flags.palette ? readPalette(*flags.palette, world, watch) : render::Palette();
    if (watch.includes(flags.output))
        throw std::runtime_error(fmt::format("cannot write '{}': it is one of the inputs", flags.output));

    const auto picture = world.isValid() && palette ? render::draw(world, request, *palette) : std::nullopt;
    if (!report(world) || !picture)
        return 1;
    picture->image.save(flags.output);
    return printResult(fmt::format("{}: {}\n{}", flags.output, picture->caption, picture->legend));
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
    command.option("--from", "X,Y[,Z]", "A corner block of the area; without Z, the surface is found",
                   [=](const std::string& text) { flags->from = parseCorner("--from", text); });
    command.option("--to", "X,Y[,Z]", "The opposite corner block",
                   [=](const std::string& text) { flags->to = parseCorner("--to", text); });
    command.option("--field", "PATH",
                   fmt::format("Any global variable, or '{}' (default: the exported blocks)", kBiomePath),
                   [=](const std::string& path) { flags->request.field = path; });
    command.option("--palette", "FILE", "Lines such as 'block.stone #808080', which override the guessed colours",
                   [=](const std::string& path) { flags->palette = path; });
    command.option("--scale", "N", "Pixels for each block (default: what fits a screen)",
                   [=](const std::string& text) { flags->request.scale = parseScale(text); });
    command.flag("--watch", "Draw again whenever a source, a .vox file or the palette changes", flags->watches);
    command.action([flags] { return runRender(*flags); });
}

} // namespace woglac::cli
