// What the store reads. A mutated input never has the right checksum, so each is tried as it is and then sealed anew.

#include "runtime/region/manifest.h"
#include "runtime/region/pile/format.h"
#include "runtime/region/pile/settings.h"
#include "runtime/region/region_file.h"
#include "tests/fuzz/target.h"
#include "tests/region/fake_file_system.h"

#include <algorithm>

namespace woglac::fuzz {
namespace {

using namespace region;

constexpr std::string_view kFixture = "tests/region/fixture";
constexpr RecordStamp kStamp{{1, -2, 3}, 4};

Bytes copyOf(std::string_view input) { return {input.begin(), input.end()}; }
std::string inputOf(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

/// What a decoder gives, unless it refuses its input.
template <class Decode>
auto ifAccepted(const Decode& decode) -> std::optional<decltype(decode())> {
    try {
        return decode();
    } catch (const StoreError&) {
        return std::nullopt;
    }
}

/// The records of a region, by slot. Those that are too long or cut off are left out.
std::map<Slot, Bytes> recordsOf(const RegionFile& region, const RegionIndex& index) {
    std::map<Slot, Bytes> records;
    for (const auto& entry : index.entries) {
        const Slot slot = slotOf(entry.first);
        ifAccepted([&] {
            Bytes record;
            region.read(region.find(slot), record);
            return records.emplace(slot, record);
        });
    }
    return records;
}

/// Opens a file that starts with this index and, if that works, saves a chunk in it.
bool openAndSave(Bytes file, const RegionIndex& index) {
    const std::string path = "/region";
    const Bytes sealed = sealIndex(index);
    file.resize(std::max(file.size(), sealed.size()));
    std::ranges::copy(sealed, file.begin());
    FakeFileSystem files;
    files.create(path)->write(0, file);

    const RegionPos pos = regionOf(index.entries.empty() ? ChunkPos() : index.entries.begin()->first);
    const auto opened = ifAccepted([&] { return RegionFile(files, path, pos, Access::Write); });
    if (!opened)
        return false;
    const Change change{.slot = slotOf(kStamp.pos), .record = encodeUniformRecord(kStamp, 7)};
    std::map<Slot, Bytes> expected = recordsOf(*opened, index);
    expected[change.slot] = change.record;
    Changes changes;
    changes.put(change);
    opened->commit(changes, {.level = change.level});

    const RegionIndex saved = decodeIndex(files.bytesOf(path));
    require(std::ranges::includes(recordsOf(RegionFile(files, path, pos, Access::Read), saved), expected),
            "a save keeps all other chunks");
    require(saved.entries.size() >= index.entries.size(), "a save keeps the entries of records that were cut off");
    return true;
}

bool runIndex(std::string_view input) {
    for (const ByteView sealed : {leadingSealedIndex(bytesOf(input)), trailingSealedIndex(bytesOf(input))})
        require(sealed.empty() || sealed.size() >= kSealSize, "a sealed index has its seal");
    const auto index = ifAccepted([&] { return decodeIndex(bytesOf(input)); });
    if (!index)
        return false;
    const Bytes sealed = sealIndex(*index);
    require(decodeIndex(sealed) == *index, "an index survives encoding");
    require(leadingSealedIndex(sealed).size() == sealed.size() && trailingSealedIndex(sealed).size() == sealed.size(),
            "a seal is found from both ends");
    return openAndSave(copyOf(input), *index);
}

Inputs indexSeeds() { return contentsOf(filesUnder(kFixture, ".synr")); }

using Values = std::vector<std::byte>;

std::optional<Values> valuesOf(ByteView record, ValueType type) {
    Values values(kChunkValues * valueSize(type));
    const auto count = ifAccepted([&] { return decodeRecord(record, kStamp, type, values); });
    if (!count)
        return std::nullopt;
    values.resize(*count * valueSize(type));
    return values;
}

bool runRecord(std::string_view input) {
    constexpr std::size_t kTypeOffset = 5;
    Bytes record = copyOf(input);
    if (record.size() < kRecordHeaderSize) {
        require(!valuesOf(record, ValueType::Block), "a record has a header");
        return false;
    }
    const auto type = static_cast<ValueType>(record[kTypeOffset] % kValueSizes.size());
    const bool wasIntact = valuesOf(record, type).has_value();
    sealRecord(record, kStamp);
    require(!wasIntact || record == copyOf(input), "a wrong checksum is noticed");

    const std::optional<Values> values = valuesOf(record, type);
    if (const std::optional<u16> block = decodeUniformRecord(record, kStamp))
        require(values && record == encodeUniformRecord(kStamp, *block), "the shortcut takes only uniform records");
    if (!values)
        return false;
    const auto level = static_cast<CompressionLevel>(input.size() % 2);
    require(valuesOf(encodeRecord(kStamp, type, *values, level), type) == values, "values survive encoding");
    require(valuesOf(recompressRecord(record, kStamp, level), type) == values, "values survive recompression");
    return true;
}

/// Every type, count and width of palette index, plain and compressed.
Inputs recordSeeds() {
    Inputs seeds;
    for (std::size_t type = 0; type < kValueSizes.size(); ++type) {
        for (const std::size_t count : {1, 256, 4096}) {
            for (const std::size_t distinct : {1, 2, 3, 5, 17, 257}) {
                Values values(count * kValueSizes[type]);
                for (std::size_t i = 0; i < count; ++i)
                    std::memcpy(&values[i * kValueSizes[type]], std::array{i % distinct}.data(), type == 0 ? 1 : 2);
                for (const auto level : {CompressionLevel::None, CompressionLevel::Fast})
                    seeds.push_back(inputOf(encodeRecord(kStamp, static_cast<ValueType>(type), values, level)));
            }
        }
    }
    return seeds;
}

bool runManifest(std::string_view input) {
    Bytes file = copyOf(input);
    const bool wasIntact = ifAccepted([&] { return decodeManifest(file); }).has_value();
    file.resize(file.size() - std::min(file.size(), sizeof(u32)));
    appendRaw(file, checksum(file));
    require(!wasIntact || file == copyOf(input), "a wrong checksum is noticed");

    const auto manifest = ifAccepted([&] { return decodeManifest(file); });
    if (!manifest)
        return false;
    require(decodeManifest(encodeManifest(*manifest)) == *manifest, "a manifest survives encoding");
    return true;
}

Inputs manifestSeeds() {
    return {contentOf(std::filesystem::path(WOGLAC_SOURCE_DIR) / kFixture / "manifest"), inputOf(encodeManifest({}))};
}

bool runSettings(ByteView blob) {
    const std::optional<Settings> settings = pile::decodeSettings(blob);
    require(!settings || pile::decodeSettings(pile::encodeSettings(*settings)) == settings,
            "settings survive encoding");
    return settings.has_value();
}

void repack(pile::Cells cells) {
    const pile::CellIndices indices = cells.unpack();
    require(std::ranges::max(indices) < std::max<std::size_t>(cells.palette.size(), 1), "every cell is in the palette");
    cells.pack(indices);
    require(cells.unpack() == indices, "cells survive packing");
}

/// The input is a file or, since a length in front would hinder their mutation, the settings by themselves.
bool runPile(std::string_view input) {
    const auto decoded = ifAccepted([&] { return pile::decodeWorld(bytesOf(input)); });
    if (!decoded)
        return runSettings(bytesOf(input));
    const pile::World& world = *decoded;
    runSettings(world.header.userData);
    if (!world.columns.empty() && world.header.range.size() > 0)
        repack(world.columns.front().sections.front().blocks);

    // Files are compared rather than worlds, in which an entity's NaN would differ from itself.
    const pile::EncodeOptions options{pile::Layout::Legacy, static_cast<CompressionLevel>(input.size() % 2),
                                      input.size() % 4 > 1};
    const Bytes file = encodeWorld(world, options);
    require(encodeWorld(decodeWorld(file, options.layout), options) == file, "a world survives encoding");
    return true;
}

Inputs pileSeeds() {
    pile::Column column{.pos = {-1, 2},
                        .sections = std::vector<pile::Section>(2),
                        .blockEntities = {{0x21, -3, "minecraft:chest", {10, 0, 0}}},
                        .entities = {{"minecraft:pig", "an id", {1, 2, 3}, {10, 0, 0}}},
                        .ticks = {{0x43, 5, "minecraft:water", 600}},
                        .heightmaps = {1, 2},
                        .userData = {3}};
    column.sections[0].blocks = {{"minecraft:air", "core:dirt", "minecraft:oak_log[pillar_axis=\"y\"]"}, {0x2424, 9}};
    const pile::World world{{{-1, 1}, pile::encodeSettings({})}, {column}};

    Inputs seeds = contentsOf(filesUnder(kFixture, ".pile"));
    seeds.push_back(inputOf(world.header.userData));
    for (const auto layout : {pile::Layout::Current, pile::Layout::Legacy})
        for (const auto level : {CompressionLevel::None, CompressionLevel::Fast})
            seeds.push_back(inputOf(encodeWorld(world, {layout, level, true})));
    return seeds;
}

} // namespace

const Target kIndex{"synr", runIndex, indexSeeds};
const Target kRecord{"sync", runRecord, recordSeeds};
const Target kManifest{"manifest", runManifest, manifestSeeds};
const Target kPile{"pile", runPile, pileSeeds};

} // namespace woglac::fuzz
