#include "tools/render/palette_file.h"

namespace woglac::render {

Palette readPalette(const std::string& path, const World& world, Watch& watch, Diagnostics& diagnostics) {
    Files files(world.options().source.lookupDirectories, nullptr, diagnostics);
    const LoadedFile* file = files.load(path, {}, kMaxPairFileMiB);
    watch.add(files.loaded(), files.missed());
    Palette palette = file ? Palette(file->path, file->bytes, diagnostics) : Palette();
    if (world.isValid()) {
        std::vector<std::string> names;
        for (const ir::BlockUid& block : world.program().blockUids)
            names.push_back(block.uid);
        for (const ir::Biome& biome : world.program().biomes)
            names.push_back(biome.path);
        palette.file().warnOfMisspellings(names, diagnostics);
    }
    return palette;
}

} // namespace woglac::render
