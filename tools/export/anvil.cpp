#include "tools/export/anvil.h"

#include "tools/export/outputs.h"
#include "tools/games/spawn.h"

#include <fmt/format.h>
#include <zlib.h>

namespace woglac::exporting {
namespace {

constexpr i32 kLowestY = kLowestSection * kChunkSide, kHeight = kSectionCount * kChunkSide;
constexpr i64 kWorldBorder = 29'999'984;

constexpr i32 kRegionColumns = 32, kPatchColumns = 4;
constexpr std::size_t kSector = 4096, kMostSectors = 255;

/// A column as a region file holds it.
struct Record {
    i32 x, z;
    Bytes sectors;
};

Record recordOf(Int3 corner, ByteView nbt) {
    constexpr u8 kZlib = 2;
    Bytes stream(compressBound(nbt.size()));
    uLongf size = stream.size();
    if (compress(stream.data(), &size, nbt.data(), nbt.size()) != Z_OK)
        throw std::bad_alloc();
    Record record{corner[0] >> 4, inMinecraft(corner, 0)[2] >> 4};
    appendBigEndian(record.sectors, static_cast<u32>(size + 1));
    record.sectors.push_back(kZlib);
    appendBytes(record.sectors, ByteView(stream).first(size));
    record.sectors.resize((record.sectors.size() + kSector - 1) / kSector * kSector);
    if (record.sectors.size() > kMostSectors * kSector)
        throw std::runtime_error(
            fmt::format("the chunk column at {},{} is too large for a region file", corner[0], corner[1]));
    return record;
}

/// Takes all the columns of one region before any of the next.
class RegionFiles {
public:
    explicit RegionFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
        std::filesystem::create_directory(folder_);
    }

    void add(const Record& record) {
        if (std::string name = fmt::format("r.{}.{}.mca", record.x >> 5, record.z >> 5); name != name_ || !file_) {
            name_ = std::move(name);
            file_.emplace(folder_ / name_).append(Bytes(2 * kSector));
        }
        Bytes place;
        appendBigEndian(place, static_cast<u32>(file_->size() / kSector << 8 | record.sectors.size() / kSector));
        file_->overwrite(place.size() * ((record.x & 31) + kRegionColumns * (record.z & 31)), place);
        file_->append(record.sectors);
    }

private:
    std::filesystem::path folder_;
    std::string name_;
    std::optional<PlainFile> file_;
};

/// Squares of chunk columns, each as tall as the area.
Tiling squaresOver(const Box& area, i32 columns) {
    return {area, {columns * kChunkSide, columns * kChunkSide, kHeight}, {0, 0, area.low[2]}};
}

} // namespace

i32 liftForAnvil(const Box& area) {
    const i64 least = i64{kLowestY} - (area.low[2] & -kChunkSide);
    const i64 most = i64{kLowestY} + kHeight - kChunkSide - (area.high[2] & -kChunkSide);
    return static_cast<i32>(least > 0 ? least : std::min<i64>(most, 0));
}

void checkAnvil(const Box& area, i32 lift) {
    if (const i32 layers = ChunkGrid(area).counts[2]; layers > kSectionCount)
        throw std::runtime_error(fmt::format("z from {} to {} spans {} chunks, and a Minecraft world is {} tall",
                                             area.low[2], area.high[2], layers, kSectionCount));
    if (const i64 low = i64{area.low[2]} + lift, high = i64{area.high[2]} + lift;
        low < kLowestY || high >= kLowestY + kHeight)
        throw std::runtime_error(fmt::format("with --lift {}, the area has Y from {} to {}, and Minecraft has {} to {}",
                                             lift, low, high, kLowestY, kLowestY + kHeight - 1));
    for (const auto [x, y, z] : {area.low, area.high})
        if (std::min(x, y) < -kWorldBorder || std::max(x, y) >= kWorldBorder)
            throw std::runtime_error(fmt::format("{},{} is beyond Minecraft's border at ±{}", x, y, kWorldBorder));
}

Int3 writeAnvil(Source& source, const games::Translation& translation, i32 lift, const Biomes& biomes,
                const Draft& draft) {
    constexpr u64 kPatches = u64{kRegionColumns / kPatchColumns} * (kRegionColumns / kPatchColumns);
    const Tiling regions = squaresOver(source.area(), kRegionColumns);
    const auto patchAt = [&](u64 index) {
        const Tiling patches = squaresOver(regions[index / kPatches], kPatchColumns);
        return index % kPatches < patches.count() ? patches[index % kPatches] : Box::empty();
    };
    RegionFiles files(draft.path() / "region");
    source.forEachPart(regions.count() * kPatches, patchAt, [&](Source::Reader& reader, const Box& patch) {
        ColumnEncoder encoder(reader, translation, biomes, source.area(), lift);
        const ChunkGrid grid(patch);
        std::vector<Record> records;
        records.reserve(grid.columnCount());
        for (std::size_t column = 0; column < grid.columnCount(); ++column)
            records.push_back(recordOf(grid.origin(column, 0), encoder.encode(grid.origin(column, 0))));
        return [&files, records = std::move(records)] {
            for (const Record& record : records)
                files.add(record);
        };
    });

    Int3 spawn{};
    source.withReader([&](Source::Reader& reader) { spawn = findSpawn(translation, reader.blocks, source.area()); });
    GzipFile level(draft.path() / "level.dat");
    level.append(encodeLevel(draft.name(), inMinecraft(spawn, lift)));
    level.close();
    return spawn;
}

} // namespace woglac::exporting
