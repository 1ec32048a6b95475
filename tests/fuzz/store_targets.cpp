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
constexpr RecordPin kPin{{1, -2, 3}, 4};

Bytes copyOf(std::string_view input) { return {input.begin(), input.end()}; }
std::string inputOf(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

/// The records of a region, by slot. One that is too long to be read is empty.
std::map<Slot, Bytes> recordsOf(const RegionFile& region, const RegionIndex& index) {
    std::map<Slot, Bytes> records;
    for (const auto& [pos, entry] : index.entries)
        if (Bytes& record = records[slotOf(pos)]; entry.length <= kMaxRecordSize)
            region.read(region.find(slotOf(pos)), record);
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
    const auto opened = guarded([&] { return RegionFile(files, path, pos, Access::Write); });
    if (!opened.ok())
        return false;
    const Change change{.slot = slotOf(kPin.pos), .record = encodeUniformRecord(kPin, 7)};
    std::map<Slot, Bytes> expected = recordsOf(opened.value(), index);
    expected[change.slot] = change.record;
    Changes changes;
    changes.put(change);
    opened.value().commit(changes, {.level = change.level});

    const RegionIndex saved = decodeIndex(files.bytesOf(path)).value();
    require(recordsOf(RegionFile(files, path, pos, Access::Read), saved) == expected, "a save keeps all other chunks");
    return true;
}

bool runIndex(std::string_view input) {
    for (const ByteView sealed : {leadingSealedIndex(bytesOf(input)), trailingSealedIndex(bytesOf(input))})
        require(sealed.empty() || sealed.size() >= kSealSize, "a sealed index has its seal");
    const Result<RegionIndex> index = decodeIndex(bytesOf(input));
    if (!index.ok())
        return false;
    const Bytes sealed = sealIndex(index.value());
    require(decodeIndex(sealed).value() == index.value(), "an index survives encoding");
    require(leadingSealedIndex(sealed).size() == sealed.size() && trailingSealedIndex(sealed).size() == sealed.size(),
            "a seal is found from both ends");
    return openAndSave(copyOf(input), index.value());
}

Inputs indexSeeds() { return contentsOf(filesUnder(kFixture, ".synr")); }

using Values = std::vector<std::byte>;

std::optional<Values> valuesOf(ByteView record, ValueType type) {
    Values values(kChunkValues * valueSize(type));
    const Result<size_t> count = decodeRecord(record, kPin, type, values);
    if (!count.ok())
        return std::nullopt;
    values.resize(count.value() * valueSize(type));
    return values;
}

bool runRecord(std::string_view input) {
    constexpr size_t kTypeOffset = 5;
    Bytes record = copyOf(input);
    if (record.size() < kRecordHeaderSize) {
        require(!valuesOf(record, ValueType::Block), "a record has a header");
        return false;
    }
    const auto type = ValueType(record[kTypeOffset] % kValueSizes.size());
    const bool wasIntact = valuesOf(record, type).has_value();
    sealRecord(record, kPin);
    require(!wasIntact || record == copyOf(input), "a wrong checksum is noticed");

    const std::optional<Values> values = valuesOf(record, type);
    if (const std::optional<uint16_t> block = decodeUniformRecord(record, kPin))
        require(values && record == encodeUniformRecord(kPin, *block), "the shortcut takes only uniform records");
    if (!values)
        return false;
    const auto level = CompressionLevel(input.size() % 2);
    require(valuesOf(encodeRecord(kPin, type, *values, level).value(), type) == values, "values survive encoding");
    require(valuesOf(recompressRecord(record, kPin, level).value(), type) == values, "values survive recompression");
    return true;
}

/// Every type, count and width of palette index, plain and compressed.
Inputs recordSeeds() {
    Inputs seeds;
    for (size_t type = 0; type < kValueSizes.size(); ++type) {
        for (const size_t count : {1, 256, 4096}) {
            for (const size_t distinct : {1, 2, 3, 5, 17, 257}) {
                Values values(count * kValueSizes[type]);
                for (size_t i = 0; i < count; ++i)
                    std::memcpy(&values[i * kValueSizes[type]], std::array{i % distinct}.data(), type == 0 ? 1 : 2);
                for (const auto level : {CompressionLevel::None, CompressionLevel::Fast})
                    seeds.push_back(inputOf(encodeRecord(kPin, ValueType(type), values, level).value()));
            }
        }
    }
    return seeds;
}

bool runManifest(std::string_view input) {
    Bytes file = copyOf(input);
    const bool wasIntact = decodeManifest(file).ok();
    file.resize(file.size() - std::min(file.size(), sizeof(uint32_t)));
    appendRaw(file, checksum(file));
    require(!wasIntact || file == copyOf(input), "a wrong checksum is noticed");

    const Result<Manifest> manifest = decodeManifest(file);
    if (!manifest.ok())
        return false;
    require(decodeManifest(encodeManifest(manifest.value())).value() == manifest.value(),
            "a manifest survives encoding");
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
    require(std::ranges::max(indices) < std::max<size_t>(cells.palette.size(), 1), "every cell is in the palette");
    cells.pack(indices);
    require(cells.unpack() == indices, "cells survive packing");
}

/// The input is a file or, since a length in front would hinder their mutation, the settings by themselves.
bool runPile(std::string_view input) {
    const Result<pile::World> decoded = pile::decodeWorld(bytesOf(input));
    if (!decoded.ok())
        return runSettings(bytesOf(input));
    const pile::World& world = decoded.value();
    runSettings(world.header.userData);
    if (!world.columns.empty() && world.header.range.size() > 0)
        repack(world.columns.front().sections.front().blocks);

    // Files are compared rather than worlds, in which an entity's NaN would differ from itself.
    const pile::EncodeOptions options{pile::Layout::Legacy, CompressionLevel(input.size() % 2), input.size() % 4 > 1};
    const Bytes file = encodeWorld(world, options).value();
    require(encodeWorld(decodeWorld(file, options.layout).value(), options).value() == file,
            "a world survives encoding");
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
            seeds.push_back(inputOf(encodeWorld(world, {layout, level, true}).value()));
    return seeds;
}

} // namespace

const Target kIndex{"synr", runIndex, indexSeeds};
const Target kRecord{"sync", runRecord, recordSeeds};
const Target kManifest{"manifest", runManifest, manifestSeeds};
const Target kPile{"pile", runPile, pileSeeds};

} // namespace woglac::fuzz
