#include "tests/region/support.h"

#include "runtime/region/pile/settings.h"
#include "runtime/region/pile/transfer.h"

namespace woglac::region::pile {
namespace {

using enum ErrorCode;
using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr EncodeOptions kPlain{.level = CompressionLevel::None};
const Settings kSettings{"Žula", {-7, 300, 70}, 5'000'000'000, 12, -3, 99, true, false, true, false, 1, 3};
const std::string kLog = R"(minecraft:oak_log[pillar_axis="y"])";

/// Goes through the palette over and over.
Cells cellsOf(const std::vector<std::string>& palette) {
    Cells cells{palette};
    CellIndices indices;
    for (std::size_t i = 0; i < indices.size(); ++i)
        indices[i] = static_cast<u16>(i % palette.size());
    cells.pack(indices);
    return cells;
}

World sampleWorld() {
    Column busy{{-1, 2}, {{cellsOf({"minecraft:air", kLog, "core:dirt"})}, {.biomes = cellsOf({"a:hot", "a:wet"})}}};
    busy.blockEntities = {{0x53, -9, "Chest", {10, 0, 0}}};
    busy.entities = {{"minecraft:pig", "00000000-0000-0000-0000-000000000001", {1.5, -2, 3, 90}, {1, 2}}};
    busy.ticks = {{0xF0, 4, "minecraft:water", -5'000'000'000}};
    busy.userData = {7};
    return {{{-1, 1}, encodeSettings(kSettings)}, {busy, {{20, -40}, {{}, {cellsOf({"minecraft:stone"})}}}}};
}

/// An uncompressed file with the given bytes after its section range.
Bytes fileOf(u8 min, u8 max, const Bytes& rest) {
    Bytes file{'P', 'i', 'l', 'e', 0, 1, 0, 0, 0, 0, 0, min, 0, 0, 0, max};
    appendBytes(file, rest);
    return file;
}

TEST(PileFormat, HasTheDocumentedLayout) {
    const World world{{{0, 1}, {9}}, {{{1, -2}, {Section{Cells{{"a"}, {0x0102}}}}, {}, {}, {{0x21, 3, "b", -1}}}}};
    Bytes expected =
        fileOf(0, 1, {2, 9, 2, 0, 0, 0, 1, 255, 255, 255, 254, 2, 2, 'a', 2, 0, 0, 0, 0, 0, 0, 1, 2, 2, 32});
    appendBytes(expected, bytesOf(kPlainsName));
    appendBytes(expected, Bytes{0, 0, 0, 2, 0x21, 0, 0, 0, 3, 2, 'b', 1, 0});
    EXPECT_EQ(encodeWorld(world, {.level = CompressionLevel::None, .streaming = true}), expected);
    expected[7] = static_cast<u8>(2 * (expected.size() - 8));
    EXPECT_EQ(encodeWorld(world, {.level = CompressionLevel::None}), expected);
}

TEST(PileFormat, ASmallFileCannotDemandUnboundedMemory) {
    // One column of no sections, whose block entities are zeros up to their data.
    const auto fileWith = [](std::size_t blockEntities, std::size_t dataBytes) {
        Bytes file{'P', 'i', 'l', 'e', 0, 1, 1, 0};
        const ByteSink sink = [&](ByteView bytes) { appendBytes(file, bytes); };
        Bytes head{0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0}, entity(6);
        appendVarint(head, 2 * blockEntities);
        appendVarint(entity, 2 * dataBytes);
        entity.resize(entity.size() + dataBytes);
        StreamCompressor compressor(CompressionLevel::Fast);
        compressor.write(head, false, sink);
        for (std::size_t i = 0; i < blockEntities; ++i)
            compressor.write(entity, false, sink);
        compressor.write(Bytes(3), true, sink);
        return file;
    };
    EXPECT_EQ(codeOf([&] { detectLayout(fileWith(2, kMaxBlob), Layout::Current); }), std::nullopt);
    EXPECT_EQ(codeOf([&] { detectLayout(fileWith(8, kMaxBlob), Layout::Current); }), PayloadTooLarge);
    EXPECT_EQ(codeOf([&] { detectLayout(fileWith(kMaxColumnItems + 1, 0), Layout::Current); }), PayloadTooLarge);
    const Bytes hugeWindow{'P', 'i', 'l', 'e', 0, 1, 1, 0, 0x28, 0xb5, 0x2f, 0xfd, 0, 0xa8, 0, 0, 0};
    EXPECT_EQ(codeOf([&] { detectLayout(hugeWindow); }), PayloadTooLarge);

    World crowded{{}, {{.ticks = std::vector<Tick>(kMaxColumnItems + 1)}}};
    EXPECT_EQ(codeOf([&] { encodeWorld(crowded, kPlain); }), PayloadTooLarge);
}

TEST(PileFormat, RoundTripsInEveryEncoding) {
    for (const Layout layout : {Layout::Current, Layout::Legacy}) {
        World world = sampleWorld();
        world.columns[0].userData = randomBytes(200'000, 1);
        world.columns[1].userData = Bytes(20'000);
        if (layout == Layout::Legacy)
            world.columns[0].heightmaps = {9, 8, 7};
        for (const auto level : {CompressionLevel::None, CompressionLevel::Fast, CompressionLevel::Best}) {
            for (const bool streaming : {false, true}) {
                const Bytes file = encodeWorld(world, {layout, level, streaming});
                EXPECT_EQ(file[6], level != CompressionLevel::None);
                EXPECT_EQ(detectLayout(file), layout);
                EXPECT_THROW(detectLayout(file, layout == Layout::Legacy ? Layout::Current : Layout::Legacy),
                             StoreError);
                EXPECT_TRUE(decodeWorld(file) == world);
            }
        }
    }
}

TEST(PileFormat, IndicesNeverStraddleWordsAndDefaultToZero) {
    Cells cells = cellsOf({"a", "b", "c", "d", "e"});
    EXPECT_EQ(cells.words.size(), 196U);
    EXPECT_EQ(cells.words[1] & 0777, 0321U);
    cells.words = {0471};
    const CellIndices indices = cells.unpack();
    EXPECT_THAT(std::vector(indices.begin(), indices.begin() + 4), ElementsAre(1, 0, 4, 0));
    EXPECT_EQ(indices.back(), 0);
}

TEST(PileFormat, RefusesHostileFiles) {
    const auto column = [](const Bytes& rest) {
        Bytes file = fileOf(0, 1, {0, 2, 0, 0, 0, 0, 0, 0, 0, 0});
        appendBytes(file, rest);
        return file;
    };
    const auto patched = [](std::size_t at, u8 value) {
        Bytes file = fileOf(0, 0, {0, 0});
        file[at] = value;
        return file;
    };
    ASSERT_NO_THROW(decodeWorld(column(Bytes(8))));
    const std::vector<std::tuple<Bytes, ErrorCode, std::string>> cases{
        {patched(0, 'p'), BadMagic, "Pile"},
        {patched(5, 2), UnsupportedVersion, "version 2"},
        {patched(6, 2), Malformed, "compression 2"},
        {patched(6, 1), Malformed, "zstd"},
        {patched(14, 17), Malformed, "0..4352"},
        {fileOf(2, 1, {0, 0}), Malformed, "2..1"},
        {fileOf(0, 0, {1}), Malformed, "-1 bytes"},
        {fileOf(0, 0, {0x82, 0x80, 0x80, 0x10}), Malformed, "16777217 bytes"},
        {fileOf(0, 0, {0, 0x82, 0x89, 0x7a}), Malformed, "1000001 columns"},
        {fileOf(0, 0, Bytes(11, 0x80)), Malformed, "64 bits"},
        {fileOf(0, 0, {0, 0, 0}), Malformed, "follow the last column"},
        {column({0x82, 0x80, 0x08}), Malformed, "65537 palette entries"},
        {column({0, 0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f}), Truncated, "column 1 of 1"},
    };
    for (const auto& [file, code, message] : cases) {
        const StoreError error = errorOf([&] { decodeWorld(file); }).value();
        EXPECT_EQ(error.code, code) << message;
        EXPECT_THAT(error.what(), HasSubstr(message));
    }

    for (const EncodeOptions options : {kPlain, EncodeOptions()}) {
        const Bytes file = encodeWorld(sampleWorld(), options);
        for (std::size_t size = 0; size < file.size(); ++size)
            ASSERT_EQ(codeOf([&] { detectLayout(ByteView(file).first(size)); }), Truncated) << size;
    }
}

TEST(PileSettings, AreOnlyTakenFromBlobsOfKnownTags) {
    const Bytes blob = encodeSettings(kSettings);
    EXPECT_EQ(decodeSettings(blob), kSettings);
    for (std::size_t size = 0; size < blob.size(); ++size)
        EXPECT_FALSE(decodeSettings(ByteView(blob).first(size)));

    using namespace std::string_view_literals;
    EXPECT_EQ(decodeSettings(bytesOf("\x0a\0\3\6spawnY\x0e\0"sv)).value().spawn, (Int3{0, 0, 7}));
    for (const std::string_view other : {"\x0a\0\3\6spawnW\x0e\0"sv, "\x0a\0\4\6spawnY\x0e\0"sv,
                                         "\x0a\0\3\6spawnY\x0e\0\0"sv, "\x0a\0\3\6spawnY\x80\x80\x80\x80\x10\0"sv})
        EXPECT_FALSE(decodeSettings(bytesOf(other)));
}

NameTable tableOf(const std::string& text) {
    Diagnostics diagnostics;
    const PairFile file(PairFile::kNames, "names", std::make_shared<std::string>(text), diagnostics);
    EXPECT_EQ(diagnostics.toString(), "");
    return NameTable(file);
}

TEST(PileNames, FollowTheDefaultRuleAndTheTable) {
    const std::map<std::string, std::string> pairs{{"block.stone", "minecraft:stone"},
                                                   {"block.core.dirt", "core:dirt"},
                                                   {"block.minecraft.a.b", "minecraft:a.b"},
                                                   {"block.žula", "minecraft:granite"},
                                                   {"block.post", kLog}};
    const NameTable table =
        tableOf("\xEF\xBB\xBF# Blocks\r\n\r\n block.žula = minecraft:granite \r\nblock.post\t" + kLog);
    for (const auto& [uid, name] : pairs) {
        EXPECT_EQ(table.nameOf(uid), name);
        EXPECT_EQ(table.uidOf(name), uid);
    }
    EXPECT_EQ(NameTable().uidOf(kLog), "block.oak_log");
    EXPECT_EQ(table.uidOf("minecraft:granite[polished=1]"), "block.žula");
}

TEST(PileNames, MatchPropertiesInAnyOrder) {
    const NameTable table = tableOf("block.step a:stairs[upside_down_bit=0,weirdo_direction=2]");
    EXPECT_EQ(table.uidOf("a:stairs[upside_down_bit=0,weirdo_direction=2]"), "block.step");
    EXPECT_EQ(table.uidOf("a:stairs[weirdo_direction=2,upside_down_bit=0]"), "block.step");
    EXPECT_EQ(table.uidOf("a:stairs[weirdo_direction=1,upside_down_bit=0]"), "block.a.stairs");
}

TEST(PileFile, NoFlippedBitGivesAnotherWorld) {
    const Bytes file = encodeWorld(sampleWorld(), {});
    int refused = 0;
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
        Bytes damaged = file;
        damaged[bit / 8] ^= 1 << bit % 8;
        try {
            EXPECT_TRUE(decodeWorld(damaged) == sampleWorld()) << bit;
        } catch (const StoreError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 7 * file.size());
}

TEST(PileFile, TheNextFormatIsNamed) {
    EXPECT_THAT(messageOf([] { decodeWorld(bytesOf("PILE and so on")); }), HasSubstr("only version 1 is read"));
}

class PileTransfer : public testing::Test {
protected:
    ImportReport import(const World& world, Layout layout = Layout::Current) {
        const Bytes file = encodeWorld(world, {layout});
        return Import(file, "in.pile", {static_cast<u8>(checksum(file))}).into(*store);
    }

    World exported(const ExportOptions& options = {}) {
        exportFile(*store, output, options);
        return decodeWorld(readFile(hostFileSystem(), output).value(), options.encoding.layout);
    }

    TemporaryDirectory directory;
    std::string output = directory / "out.pile";
    Store store = Provider::open(directory / "store");
};

TEST_F(PileTransfer, ExportRestoresAnImportWhateverTheMapping) {
    World world = sampleWorld();
    world.columns[0].heightmaps = {9, 8, 7};
    EXPECT_THAT(import(world, Layout::Legacy), FieldsAre(1, Layout::Legacy, SectionRange{-1, 1}, 2, 4, true));
    EXPECT_FALSE(store->isDirty());
    EXPECT_EQ(store->settings(), kSettings);
    useProgram(*store, 1, {{"block.oak_log", 40}});
    EXPECT_EQ(loadValues(*store, {-1, 2, -1}), cycle({0, 40, 1}));
    EXPECT_EQ(loadValues(*store, {-1, 2, 0}), cycle({0}));

    EXPECT_TRUE(exported({.encoding = {.layout = Layout::Legacy, .streaming = true}}) == world);
    EXPECT_TRUE(exported() == sampleWorld());
}

TEST_F(PileTransfer, TakesForeignUserDataAndTheLastDuplicate) {
    const World world{{{0, 1}, {1, 2, 3}}, {{{}, {{cellsOf({"a:b"})}}, {}, {}, {}, {}, {1}}, {{}, {{Cells()}}}}};
    EXPECT_THAT(import(world), FieldsAre(_, _, _, 1, 1, false));
    EXPECT_TRUE(exported() == (World{world.header, {{{}, {Section()}}}}));
}

TEST_F(PileTransfer, ABadFileChangesNothing) {
    Bytes file = encodeWorld(sampleWorld(), kPlain);
    file.pop_back();
    EXPECT_EQ(messageOf([&] { Import(file, "in.pile", {}).into(*store); }),
              "in.pile: column 2 of 2: the payload ends early");

    World crowded{{{0, 1}}, {{{}, {Section()}}}};
    for (int i = 0; i < 65535; ++i)
        crowded.columns[0].sections[0].blocks.palette.push_back(std::to_string(i));
    EXPECT_EQ(codeOf([&] { import(crowded); }), PayloadTooLarge);
    World wordy{{{0, 1}}, {{{}, {Section()}}}};
    for (char letter = 'a'; letter <= 'q'; ++letter)
        wordy.columns[0].sections[0].blocks.palette.emplace_back(kMaxString, letter);
    EXPECT_EQ(codeOf([&] { import(wordy); }), PayloadTooLarge);
    EXPECT_FALSE(store->isDirty());
    EXPECT_THAT(store->dimensions(), IsEmpty());
    crowded.columns[0].sections[0].blocks.palette.pop_back();
    EXPECT_NO_THROW(import(crowded));
}

TEST_F(PileTransfer, ExportsGeneratedChunksWithinTheRange) {
    EXPECT_THAT(messageOf([&] { exportFile(*store, output); }), HasSubstr("no Block export 'resultBlock'"));
    useProgram(*store, 1, {{"block.stone", 2}, {"block.core.dirt", 3}});
    storeBlocks(*store, {5, 6, -4}, {2});
    storeBlocks(*store, {5, 6, 19}, cycle({3, 0}, 256));
    const World world = exported();
    EXPECT_EQ(world.header, (Header{{-4, 20}, encodeSettings({})}));
    Column expected{{5, 6}, std::vector<Section>(24)};
    expected.sections.front().blocks = cellsOf({"minecraft:stone"});
    expected.sections.back().blocks = cellsOf({"core:dirt", "minecraft:air"});
    EXPECT_TRUE(world.columns == std::vector{expected});

    const Bytes before = readFile(hostFileSystem(), output).value();
    storeBlocks(*store, {0, 0, 20}, {2});
    EXPECT_THAT(messageOf([&] { exportFile(*store, output); }), HasSubstr("z from -4 to 20"));
    EXPECT_EQ(readFile(hostFileSystem(), output), before);
    EXPECT_THAT(exportFile(*store, output, {.clip = SectionRange{0, 20}}), FieldsAre(_, 1, 1, 2, _, _));
    EXPECT_THAT(messageOf([&] { exportFile(*store, directory / "store", {.clip = SectionRange{0, 20}}); }),
                HasSubstr("not a regular file"));

    const std::map<std::string, SectionRange> ranges{{"nether", {0, 8}}, {"end", {0, 16}}, {"moon", {3, 4}}};
    for (const auto& [dimension, range] : ranges) {
        storeBlocks(*store, {0, 0, 3}, {2}, {dimension});
        EXPECT_EQ(exported({{dimension}}).header, Header{range});
    }
}

TEST_F(PileTransfer, LaterImportsAndMergesKeepEarlierExtras) {
    const Column tall{{0, 0}, {{.biomes = cellsOf({"a:sky"})}}};
    import(sampleWorld());
    import({{{2, 3}}, {tall}});
    const World both = exported();
    EXPECT_EQ(both.header.range, (SectionRange{-1, 3}));
    EXPECT_TRUE(both.columns.at(0).entities == sampleWorld().columns[0].entities);
    EXPECT_TRUE(both.columns.at(1).sections.at(3) == tall.sections[0]);

    store = Provider::open(directory / "merged");
    World rival = sampleWorld();
    rival.columns[0].userData = {8};
    import(rival);
    EXPECT_THAT(mergeStores(*store, std::vector{directory / "store"}).conflicts,
                ElementsAre(HasSubstr("1 of the columns")));
    World expected = both;
    expected.columns[0].userData = {8};
    EXPECT_TRUE(exported() == expected);

    store->setExtras("overworld", {1, 2});
    EXPECT_THAT(verifyStore(*store).damage.at(0).error.what(), HasSubstr("overworld/extras.pile"));
}

// Version 1.0 wrote this store. Every later version has to read it, so it is never written again.
TEST_F(PileTransfer, TheFixtureStoreOpensWhole) {
    store = Provider::open(WOGLAC_SOURCE_DIR "/tests/region/fixture", {.readOnly = true, .mustExist = true});
    EXPECT_THAT(verifyStore(*store), FieldsAre(9, 14, IsEmpty()));
    EXPECT_EQ(store->settings(), kSettings);
    EXPECT_EQ(store->loadPlayerSpawn({1, 2, 3}), (Int3{4, -5, 6}));
    EXPECT_EQ(store->userData("nether"), (Bytes{0, 255}));
    EXPECT_TRUE(exported() == sampleWorld());

    EXPECT_EQ(useProgram(*store, 2, {{"block.stone", 3}, {"block.dirt", 2}}), 3U);
    EXPECT_EQ(loadValues(*store, {0, 0, 0}, {"nether"}), cycle({0, 3, 2}));
    EXPECT_EQ(loadValues(*store, {0, 0, 1}, {"nether"}), cycle({3}));
    EXPECT_EQ(loadValues(*store, {0, 0, 2}, {"nether"}), cycle({2, 3}, 256));
    EXPECT_EQ(loadValues(*store, {0, 0, 3}, {"nether"}), Blocks{2});
    EXPECT_EQ(loadValues(*store, {0, 0, 4}, {"nether"}), cycle({0, 1, 2, 3, 4}));
    EXPECT_THAT(loadValues(*store, {0, 0, 5}, {"nether"}), IsEmpty());
    const Bytes flags = loadValues<u8>(*store, {-1, -17, 0}, {"nether", "a.b", ValueType::Bool});
    EXPECT_EQ(Blocks(flags.begin(), flags.end()), cycle({1, 0, 0}));
    for (const ValueType type : {ValueType::Float, ValueType::Float2, ValueType::Float3})
        EXPECT_EQ(loadValues<u8>(*store, {}, {"nether", "noise", type}), randomBytes(256 * valueSize(type), 1));
    EXPECT_THAT(loadValues<float>(*store, {1, 0, 0}, {"nether", "noise", ValueType::Float}), ElementsAre(1.5f));
}

} // namespace
} // namespace woglac::region::pile
