// A Sponge schematic, in version 2, which more tools read than version 3.

#include "tools/export/anvil.h"
#include "tools/export/outputs.h"

#include <fmt/format.h>

namespace woglac::exporting {
namespace {

constexpr i64 kLongestSide = INT16_MAX, kMostBlocks = i64{1} << 30;
constexpr Int3 kTileSize{64, 64, 256};

/// The states of the area, on disk. The file wants them layer by layer, but a world is cheapest column by column.
class Spool {
public:
    Spool(Source& source, const games::Translation& translation, const std::filesystem::path& path)
        : counts(translation.states().size()), area_(source.area()), tiles_(area_, kTileSize), file_(path) {
        source.forEachPart(tiles_, [&](Source::Reader& reader, const Box& tile) {
            games::Volume volume = translation.read(reader.blocks, tile, tile);
            std::vector<u32> own(counts.size());
            for (const u16 state : volume.cells)
                ++own[state];
            return [this, cells = std::move(volume.cells), own = std::move(own)] {
                std::ranges::transform(counts, own, counts.begin(), std::plus());
                offsets_.push_back(file_.size());
                file_.append({reinterpret_cast<const u8*>(cells.data()), cells.size() * sizeof(u16)});
            };
        });
    }

    /// Visits the rows along x in Minecraft's order: upwards, and in each layer from north to south.
    void forEachRow(const std::function<void(std::span<const u16>)>& visit) const {
        const i64 across = tiles_.countAlong(0), deep = tiles_.countAlong(1);
        for (i64 slab = 0; slab < tiles_.countAlong(2); ++slab) {
            const Box first = tiles_[slab * deep * across];
            for (i64 z = 0; z < sideOf(first, 2); ++z) {
                for (i64 strip = deep - 1; strip >= 0; --strip) {
                    const games::Volume rows = readStrip((slab * deep + strip) * across, z);
                    for (std::size_t end = rows.layer; end > 0; end -= rows.width)
                        visit(std::span(rows.cells).subspan(end - rows.width, rows.width));
                }
            }
        }
    }

    std::vector<u64> counts; ///< By state.

private:
    /// One layer of a row of tiles.
    games::Volume readStrip(u64 firstTile, i64 layer) const {
        const Box first = tiles_[firstTile];
        games::Volume strip({{area_.low[0], first.low[1], 0}, {area_.high[0], first.high[1], 0}}, 0);
        for (u64 index = firstTile; index < firstTile + tiles_.countAlong(0); ++index) {
            const Box tile = tiles_[index];
            std::vector<u16> cells(sideOf(tile, 0) * sideOf(tile, 1));
            const std::span bytes(reinterpret_cast<u8*>(cells.data()), cells.size() * sizeof(u16));
            file_.read(offsets_[index] + layer * bytes.size(), bytes);
            for (i32 row = 0; row < sideOf(tile, 1); ++row)
                std::copy_n(&cells[row * sideOf(tile, 0)], sideOf(tile, 0),
                            strip.from({tile.low[0], tile.low[1] + row, 0}));
        }
        return strip;
    }

    Box area_;
    Tiling tiles_;
    PlainFile file_;
    std::vector<u64> offsets_;
};

} // namespace

void checkSchematic(const Box& area) {
    requireSides(area, kLongestSide, "a schematic");
    if (area.volume() > kMostBlocks)
        throw std::runtime_error(fmt::format("the area has {:.0f} blocks, above the limit of {} for a schematic",
                                             area.volume(), kMostBlocks));
}

void writeSchematic(Source& source, const games::Translation& translation, const Draft& draft) {
    const Spool spool(source, translation, draft.scratch());
    LocalPalette palette(spool.counts.size());
    u64 dataBytes = 0;
    for (std::size_t state = 0; state < spool.counts.size(); ++state) {
        if (spool.counts[state] > 0) {
            Bytes varint;
            appendVarint(varint, palette.indexOf(state));
            dataBytes += spool.counts[state] * varint.size();
        }
    }
    if (dataBytes > INT32_MAX)
        throw std::runtime_error("the blocks take more than the limit of 2 GiB for a schematic");

    Nbt nbt;
    nbt.openCompound("Schematic");
    nbt.addInt("Version", 2);
    nbt.addInt("DataVersion", kDataVersion);
    nbt.addShort("Width", sideOf(source.area(), 0));
    nbt.addShort("Height", sideOf(source.area(), 2));
    nbt.addShort("Length", sideOf(source.area(), 1));
    nbt.addInts("Offset", Int3{});
    nbt.addInt("PaletteMax", std::ssize(palette.values()));
    nbt.addCompound("Palette", [&] {
        for (i32 index = 0; const u16 number : palette.values()) {
            const games::State& state = translation.states()[number];
            nbt.addInt(games::toString(state.name, state.properties), index++);
        }
    });
    nbt.announceBytes("BlockData", dataBytes);

    GzipFile file(draft.path());
    file.append(nbt.take());
    Bytes varints;
    spool.forEachRow([&](std::span<const u16> row) {
        source.checkInterruption();
        varints.clear();
        for (const u16 state : row)
            appendVarint(varints, palette.indexOf(state));
        file.append(varints);
    });
    nbt.closeCompound();
    file.append(nbt.take());
    file.close();
}

} // namespace woglac::exporting
