// Checks the files that Synvael and Pile wrote against what their README lists.

#include "tests/region/support.h"

#include "runtime/region/index.h"
#include "runtime/region/pile/settings.h"
#include "runtime/region/pile/transfer.h"

namespace woglac::region::pile {
namespace {

using testing::_;
using testing::FieldsAre;

constexpr EncodeOptions kPlain{.level = CompressionLevel::None};
const Settings kMixedSettings{"Žula", {-7, 300, 70}, 5'000'000'000, 12, -3, 99, true, false, true, false, 1, 3};

Bytes reference(const std::string& name) {
    const char* folder = std::getenv("WOGLAC_FORMATS");
    if (!folder)
        throw std::runtime_error("set WOGLAC_FORMATS to the folder of the reference files");
    std::optional<Bytes> bytes = readFile(hostFileSystem(), folder + ('/' + name));
    if (!bytes)
        throw std::runtime_error(name + " is not in " + folder);
    return std::move(*bytes);
}

void expectIndex(const std::string& name, const RegionIndex& expected, const std::string& reencoded) {
    EXPECT_EQ(decodeIndex(reference(name)), expected) << name;
    EXPECT_EQ(encodeIndex(expected), reference(reencoded)) << name;
}

TEST(ReferenceIndex, DecodesAndReencodes) {
    const RegionIndex basic{3,
                            5,
                            {{{-1, 5, 2}, {8192, 1234}},
                             {{0, 0, 1}, {12308, 28}},
                             {{0, 0, 256}, {12288, 20}},
                             {{0, 1, -1}, {4114, 700}},
                             {{1, 0, 0}, {16384, 99}},
                             {{INT32_MAX, INT32_MIN, 0}, {4294967312, 4294967295, 2147483649}}},
                            {{9426, 2862}, {4096, 18}},
                            {{{-1, 5, 2}, 0}, {{1, 0, 0}, 70000}, {{9, 9, 9}, 5}}};
    expectIndex("basic.synr", basic, "basic.synr");
    expectIndex("trailing.synr", basic, "basic.synr");
    expectIndex("empty.synr", {7, 0}, "empty.synr");

    const RegionIndex sorted{
        2, 0, {{{-5, 0, 0}, {200, 20}}, {{5, 0, 0}, {300, 30}}}, {}, {{{-5, 0, 0}, 2}, {{5, 0, 0}, 9}}};
    expectIndex("unsorted.synr", sorted, "unsorted-reencoded.synr");
    expectIndex("unsorted-reencoded.synr", sorted, "unsorted-reencoded.synr");

    RegionIndex tile{7, 4294967294};
    expectIndex("tile-before.synr", tile, "tile-before.synr");
    for (int bump = 0; bump < 3; ++bump)
        tile.bumpTileVersion();
    expectIndex("tile-after.synr", tile, "tile-after.synr");
}

TEST(ReferenceIndex, ReportsFaults) {
    const Bytes basic = reference("basic.synr");
    for (std::size_t size = 0; size < basic.size(); ++size)
        EXPECT_EQ(codeOf([&] { decodeIndex(ByteView(basic).first(size)); }), ErrorCode::Truncated);
    for (const std::string table : {"entries", "free", "stamps"})
        EXPECT_EQ(codeOf([&] { decodeIndex(reference("huge-" + table + ".synr")); }), ErrorCode::Truncated);
    EXPECT_THAT(detailsOf([&] { decodeIndex(reference("bad-magic.synr")); }),
                FieldsAre(ErrorCode::BadMagic, _, loadRaw<u32>(bytesOf("SYNC").data())));
    EXPECT_THAT(detailsOf([&] { decodeIndex(reference("bad-version.synr")); }),
                FieldsAre(ErrorCode::UnsupportedVersion, 1, 2));
}

Cells cellsBy(std::vector<std::string> names, std::size_t wordCount, const std::function<int(int, int, int)>& indexAt) {
    for (std::string& name : names)
        if (name.find(':') == std::string::npos)
            name.insert(0, "minecraft:");
    CellIndices indices;
    for (int i = 0; i < 4096; ++i)
        indices[i] = static_cast<u16>(indexAt(i % 16, i / 256, i / 16 % 16) % names.size());
    Cells cells{std::move(names)};
    cells.pack(indices);
    EXPECT_EQ(cells.words.size(), wordCount);
    EXPECT_EQ(cells.unpack(), indices);
    return cells;
}

std::vector<std::string> numbered(const std::string& prefix, std::size_t count) {
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i)
        names[i] = prefix + std::to_string(i);
    return names;
}

std::vector<Column> mixedColumns() {
    const std::vector<Section> empty(3);
    Column west{{-1, 2}, empty}, origin{{0, 0}, empty}, east{{3, -4}, empty};
    west.sections[0].blocks = {{"minecraft:stone"}};
    west.sections[1].blocks =
        cellsBy({"air", "gold_block"}, 64, [](int x, int y, int z) { return x == 1 && y == 2 && z == 3; });
    origin.sections[0] = {cellsBy({"air", "stone", "dirt", "sand", R"(oak_log[pillar_axis="y"])"}, 196,
                                  [](int x, int y, int z) { return x + 2 * z + 3 * y; }),
                          cellsBy({"plains", "desert", "river"}, 128, [](int x, int, int z) { return x + z / 4; })};
    origin.sections[1].blocks =
        cellsBy(numbered("test:a", 16), 256, [](int x, int y, int z) { return x + 3 * z + 5 * y; });
    origin.sections[2].biomes = {{"minecraft:desert"}};
    origin.blockEntities = {{0x53, -9, "Chest", {0x0a, 0, 0}}};
    origin.entities = {{"minecraft:zombie",
                        "00112233-4455-6677-8899-aabbccddeeff",
                        {1.5, -2.25, 3, 90, -45, 0, -0.5, 0.125},
                        {1, 2, 3, 0xff}}};
    origin.ticks = {{0x0f, 20, "minecraft:water", 5'000'000'000}, {0xf0, -16, "", -1}};
    appendBytes(origin.userData, bytesOf("column"));
    east.sections[0].blocks =
        cellsBy(numbered("test:b", 17), 342, [](int x, int y, int z) { return x + 2 * z + 5 * y; });
    east.sections[2].blocks =
        cellsBy(numbered("test:c", 300), 586, [](int x, int y, int z) { return x + 16 * z + 256 * y; });
    return {west, origin, east};
}

TEST(ReferencePile, EmptyWorld) {
    const World world{{{-4, 20}}};
    EXPECT_TRUE(decodeWorld(reference("empty.pile")) == world);
    EXPECT_EQ(encodeWorld(world, {}), reference("empty.pile"));
}

TEST(ReferencePile, MixedWorld) {
    for (const std::string kind : {"none", "fast", "default", "best", "stream-none", "stream-default"}) {
        SCOPED_TRACE(kind);
        const World world = decodeWorld(reference("mixed-" + kind + ".pile"));
        EXPECT_EQ(world.header.range, (SectionRange{-1, 2}));
        EXPECT_EQ(decodeSettings(world.header.userData), kMixedSettings);
        EXPECT_TRUE(world.columns == mixedColumns());
        EXPECT_EQ(encodeWorld(world, kPlain), reference("mixed-none.pile"));
        EXPECT_EQ(encodeWorld(world, {.level = CompressionLevel::None, .streaming = true}),
                  reference("mixed-stream-none.pile"));
    }
    EXPECT_EQ(encodeSettings(kMixedSettings).size(), 176U);
}

TEST(ReferencePile, LegacyWorld) {
    std::vector<Column> columns = mixedColumns();
    columns[1].heightmaps = {9, 8, 7};
    for (const std::string name : {"legacy-none.pile", "legacy-default.pile"}) {
        EXPECT_EQ(detectLayout(reference(name)), Layout::Legacy);
        const World world = decodeWorld(reference(name));
        EXPECT_EQ(decodeSettings(world.header.userData), kMixedSettings);
        EXPECT_TRUE(world.columns == columns);
        EXPECT_EQ(encodeWorld(world, {Layout::Legacy, CompressionLevel::None}), reference("legacy-none.pile"));
    }
}

TEST(ReferencePile, MixedWorldGoesThroughAStore) {
    const TemporaryDirectory directory;
    const Store store = Provider::open(directory / "store");
    Import(reference("mixed-default.pile"), "mixed", {}).into(*store);
    useProgram(*store, 1, {{"block.gold_block", 7}});
    Blocks gold(4096);
    gold[(-15 & 15) + 16 * (35 & 15) + 256 * 2] = 7;
    EXPECT_EQ(loadValues(*store, {-15 >> 4, 35 >> 4, 0}), gold);

    exportFile(*store, directory / "out.pile");
    const World world = decodeWorld(readFile(hostFileSystem(), directory / "out.pile").value());
    EXPECT_TRUE(world.columns == mixedColumns());
    EXPECT_EQ(decodeSettings(world.header.userData), kMixedSettings);
}

TEST(ReferencePile, OverworldHasItsGround) {
    const TemporaryDirectory directory;
    const Store store = Provider::open(directory / "store");
    EXPECT_THAT(Import(reference("overworld.pile"), "overworld", {}).into(*store),
                FieldsAre(1, Layout::Current, SectionRange{-4, 19}, 2, 46, true));
    EXPECT_EQ(store->settings(), Settings());
    useProgram(*store, 1, {{"block.stone", 10}, {"block.dirt", 11}});
    for (const ChunkPos pos : store->list(store->layer({}))) {
        Blocks expected(4096);
        for (int i = 0; i < 4096; ++i) {
            const int height = pos.z * 16 + i / 256;
            expected[i] = height < 60 ? 10 : (height < 63 ? 11 : 0);
        }
        EXPECT_TRUE((pos.x == -1 || pos.x == 0) && pos.y == 0);
        EXPECT_EQ(loadValues(*store, pos), expected);
    }
}

} // namespace
} // namespace woglac::region::pile
