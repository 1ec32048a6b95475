#include "tests/region/support.h"

#include "runtime/region/index.h"
#include "runtime/region/record.h"

#include <numeric>

namespace woglac::region {
namespace {

using enum CompressionLevel;
using enum ErrorCode;

RegionIndex sampleIndex() {
    RegionIndex index{4, 9};
    index.insert({2, 0, 0}, {8192, 40, 0x80000001});
    index.insert({-3, 7, 1}, {1ULL << 40, 18});
    index.freeSpans = {{9000, 5}, {4096, 77}};
    index.setVersion({2, 0, 0}, 6);
    return index;
}

TEST(Index, HasTheDocumentedLayout) {
    Bytes expected{'S', 'Y', 'N', 'R'};
    appendRaw(expected, 1, 4, 9, 2);
    appendRaw(expected, -3, 7, 1, 1ULL << 40, 18, 0, 2, 0, 0, 8192ULL, 40, 0x80000001);
    appendRaw(expected, 2, 9000ULL, 5, 4096ULL, 77, 1, 2, 0, 0, 6);
    EXPECT_EQ(encodeIndex(sampleIndex()), expected);
    expected.push_back(0xEE);
    EXPECT_EQ(decodeIndex(expected), sampleIndex());
}

TEST(Index, TakesAnyOrderAndKeepsAStampEqualToTheBase) {
    Bytes bytes{'S', 'Y', 'N', 'R'};
    appendRaw(bytes, 1, 4, 0, 3);
    for (const int x : {5, -5, 5})
        appendRaw(bytes, x, 0, 0, static_cast<u64>(bytes.size()), 1, 0);
    appendRaw(bytes, 0, 2, 5, 0, 0, 8, 5, 0, 0, 4);
    RegionIndex index = decodeIndex(bytes);
    EXPECT_EQ(index.entries.size(), 2U);
    EXPECT_EQ(index.remove({5, 0, 0}).value().offset, 76U);
    EXPECT_FALSE(index.remove({5, 0, 0}));
    EXPECT_EQ(index.stamps.at({5, 0, 0}), 4U);
    index.setVersion({5, 0, 0}, 4);
    EXPECT_TRUE(index.stamps.empty());
    EXPECT_EQ(index.versionOf({1, 1, 1}), 4U);
}

TEST(Index, TileVersionSaturates) {
    RegionIndex index{0, UINT32_MAX - 1};
    index.bumpTileVersion();
    index.bumpTileVersion();
    EXPECT_EQ(index.tileVersion, UINT32_MAX);
}

TEST(Index, ReportsTheFirstFault) {
    Bytes bytes = encodeIndex(sampleIndex());
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_EQ(codeOf([&] { decodeIndex(ByteView(bytes).first(size)); }), Truncated) << size;
    for (const std::size_t count : {16, 20, 24}) {
        Bytes huge = encodeIndex({});
        storeRaw(&huge[count], UINT32_MAX);
        EXPECT_EQ(codeOf([&] { decodeIndex(huge); }), Truncated);
    }
    bytes.resize(8);
    bytes[4] = 2;
    EXPECT_THAT(detailsOf([&] { decodeIndex(bytes); }), testing::FieldsAre(UnsupportedVersion, 1, 2));
    bytes[3] = 'C';
    EXPECT_THAT(detailsOf([&] { decodeIndex(bytes); }), testing::FieldsAre(BadMagic, 0x524E5953, 0x434E5953));
}

TEST(Index, SealCoversEveryByte) {
    const Bytes sealed = sealIndex(sampleIndex());
    EXPECT_EQ(leadingSealedIndex(sealed).size(), sealed.size());
    EXPECT_EQ(trailingSealedIndex(sealed).size(), sealed.size());
    for (std::size_t i = 0; i < sealed.size(); ++i) {
        Bytes damaged = sealed;
        damaged[i] ^= 0x10;
        EXPECT_TRUE(leadingSealedIndex(damaged).empty() && trailingSealedIndex(damaged).empty()) << i;
    }
}

constexpr RecordStamp kStamp{{1, -2, 3}, 1};

template <class T>
Bytes encode(ValueType type, const std::vector<T>& values, CompressionLevel level = None) {
    return encodeRecord(kStamp, type, valuesOf(values), level);
}

Bytes decode(ByteView record, ValueType type, RecordStamp stamp = kStamp) {
    Bytes values(kChunkValues * valueSize(type));
    const std::size_t count = decodeRecord(record, stamp, type, std::as_writable_bytes(std::span(values)));
    values.resize(count * valueSize(type));
    return values;
}

Bytes bodyOf(const Bytes& record) { return {record.begin() + kRecordHeaderSize, record.end()}; }

/// A record with a valid CRC and any content.
Bytes forge(u8 type, u16 count, u8 encoding, const Bytes& body, u8 compression = 0, int size = -1) {
    Bytes record{'S', 'Y', 'N', 'C', 1, type};
    appendRaw(record, count, encoding, compression, static_cast<u16>(size < 0 ? body.size() : size), 0);
    appendBytes(record, body);
    sealRecord(record, kStamp);
    return record;
}

TEST(Record, HasTheDocumentedLayout) {
    EXPECT_EQ(checksum(bytesOf("123456789")), 0xCBF43926);
    EXPECT_EQ(encode(ValueType::Block, Blocks(4096, 10), Best),
              (Bytes{0x53, 0x59, 0x4e, 0x43, 1, 1, 0, 0x10, 0, 0, 2, 0, 0x2b, 0x2a, 0x4c, 0xd1, 0x0a, 0}));

    Bytes palette{3, 0, 2, 0, 7, 0, 0, 1};
    palette.resize(8 + 64, 0b00'01'00'10);
    EXPECT_EQ(encode(ValueType::Block, cycle({256, 2, 7, 2}, 256)), forge(1, 256, 1, palette));

    Bytes flags(256), bits(32);
    flags[1] = 1, flags[7] = 0x80, flags[8] = 0xff;
    bits[0] = 0b1000'0010, bits[1] = 1;
    EXPECT_EQ(encode(ValueType::Bool, flags), forge(0, 256, 2, bits));
    EXPECT_EQ(bodyOf(encode(ValueType::Bool, Bytes(256, 7))), Bytes{1});

    const Bytes vectors = randomBytes(256 * 12, 1);
    const Bytes planes = bodyOf(encode(ValueType::Float3, vectors));
    for (std::size_t i = 0; i < vectors.size(); ++i)
        ASSERT_EQ(planes[i % 12 * 256 + i / 12], vectors[i]);
}

TEST(Record, PalettesUseTheSmallestWidthAndRoundTrip) {
    const std::map<std::size_t, std::size_t> widths{{2, 1},  {3, 2},   {4, 2},    {5, 4},    {16, 4},
                                                    {17, 8}, {256, 8}, {257, 16}, {4096, 16}};
    std::minstd_rand random(1);
    for (const auto& [size, bits] : widths) {
        Blocks ids(size);
        std::iota(ids.rbegin(), ids.rend(), static_cast<u16>(65536 - size));
        Blocks blocks = cycle(ids);
        // Past the first use of each ID, some rows repeat the one before and some are random.
        for (std::size_t i = (size + 15) / 16 * 16; i < blocks.size(); ++i)
            blocks[i] = i / 16 % 3 ? blocks[i - 16] : ids[random() % size];
        EXPECT_EQ(bodyOf(encode(ValueType::Block, blocks)).size(), 2 + 2 * size + 512 * bits);
        for (const CompressionLevel level : {None, Fast, Default, Best}) {
            const Bytes values = decode(encode(ValueType::Block, blocks, level), ValueType::Block);
            EXPECT_TRUE(std::ranges::equal(valuesOf(values), valuesOf(blocks))) << size;
        }
    }
}

TEST(Record, EveryTypeAndCountKeepsItsBits) {
    for (const ValueType type : {ValueType::Bool, ValueType::Float, ValueType::Float2, ValueType::Float3}) {
        for (const std::size_t count : {1, 256, 4096}) {
            Bytes varied = randomBytes(count * valueSize(type), 2);
            for (u8& byte : varied)
                byte &= type == ValueType::Bool ? 1 : 0xff;
            Bytes uniform = varied;
            for (std::size_t i = valueSize(type); i < uniform.size(); ++i)
                uniform[i] = uniform[i - valueSize(type)];
            EXPECT_EQ(encode(type, uniform).size(), kRecordHeaderSize + valueSize(type));
            for (const Bytes& values : {varied, uniform})
                EXPECT_EQ(decode(encode(type, values, Default), type), values);
        }
    }
    std::vector<float> zeros(256);
    zeros.back() = -0.0f;
    EXPECT_EQ(decode(encode(ValueType::Float, zeros), ValueType::Float).back(), 0x80);
}

TEST(Record, KeepsAFrameOnlyIfItIsSmaller) {
    const Bytes noise = randomBytes(1024, 3);
    EXPECT_EQ(encode(ValueType::Float, noise, Best), encode(ValueType::Float, noise, None));
    const Bytes packed = encode(ValueType::Block, cycle({2, 3, 4}), Fast);
    EXPECT_LT(packed.size(), 100U);
    EXPECT_EQ(recompressRecord(packed, kStamp, None), encode(ValueType::Block, cycle({2, 3, 4})));
}

TEST(Record, RefusesWrongSizes) {
    EXPECT_EQ(codeOf([&] { encodeRecord(kStamp, ValueType::Block, valuesOf(Blocks(255)), None); }), InvalidArgument);
    EXPECT_EQ(codeOf([&] { encodeRecord(kStamp, ValueType::Block, valuesOf(Bytes(3)), None); }), InvalidArgument);
    std::array<std::byte, 511> small;
    EXPECT_EQ(codeOf([&] { decodeRecord(encode(ValueType::Block, Blocks(256)), kStamp, ValueType::Block, small); }),
              InvalidArgument);
}

TEST(Record, NoticesDamageAndMisplacement) {
    const Bytes record = encode(ValueType::Block, cycle({2, 3, 4}), Default);
    for (std::size_t i = 0; i < record.size(); ++i) {
        EXPECT_EQ(codeOf([&] { decode(ByteView(record).first(i), ValueType::Block); }),
                  i < 16 ? Truncated : ChecksumMismatch);
        Bytes damaged = record;
        damaged[i] ^= 4;
        EXPECT_EQ(codeOf([&] { decode(damaged, ValueType::Block); }),
                  i < 4 ? BadMagic : (i == 4 ? UnsupportedVersion : ChecksumMismatch));
    }
    EXPECT_EQ(codeOf([&] { decode(record, ValueType::Block, {{1, -2, 4}, 1}); }), ChecksumMismatch);
    EXPECT_EQ(codeOf([&] { decode(record, ValueType::Block, {kStamp.pos, 2}); }), ChecksumMismatch);
}

TEST(Record, RefusesMalformedContentBehindAValidChecksum) {
    const auto palette = [](const Blocks& ids, std::size_t bits, u8 lastByte) {
        Bytes body;
        appendRaw(body, static_cast<u16>(ids.size()));
        for (const u16 id : ids)
            appendRaw(body, id);
        body.resize(body.size() + 32 * bits);
        body.back() = lastByte;
        return forge(1, 256, 1, body);
    };
    Blocks many(17);
    std::iota(many.begin(), many.end(), 0);
    const Bytes frame = bodyOf(encode(ValueType::Block, cycle({2, 3}), Fast));
    Bytes padded = frame;
    padded.push_back(0);
    ASSERT_NO_THROW(decode(forge(1, 4096, 1, frame, 1, 518), ValueType::Block));
    ASSERT_NO_THROW(decode(palette({2, 3, 4}, 2, 0x80), ValueType::Block));
    EXPECT_EQ(decode(forge(1, 1, 1, {2, 0, 5, 0, 6, 0, 1}), ValueType::Block), (Bytes{6, 0}));

    const std::map<std::string, Bytes> cases{
        {"unknown type", forge(5, 1, 0, {0, 0})},
        {"another type", forge(0, 1, 0, {0})},
        {"unknown count", forge(1, 2, 0, {0, 0})},
        {"unknown encoding", forge(1, 1, 4, {0, 0})},
        {"another type's encoding", forge(1, 1, 3, {0, 0})},
        {"unknown compression", forge(1, 1, 0, {0, 0}, 2)},
        {"long value", forge(1, 1, 0, {0, 0, 0})},
        {"wrong size field", forge(1, 1, 0, {0, 0}, 0, 3)},
        {"no palette", forge(1, 256, 1, {})},
        {"empty palette", palette({}, 1, 0)},
        {"unsorted palette", palette({3, 2}, 1, 0)},
        {"repeated ID", palette({2, 2}, 1, 0)},
        {"wrong width", palette({2, 3}, 2, 0)},
        {"narrow index past the palette", palette({2, 3, 4}, 2, 0xC0)},
        {"wide index past the palette", palette(many, 8, 17)},
        {"no frame", forge(1, 1, 0, {1, 2}, 1)},
        {"short frame", forge(1, 4096, 1, frame, 1, 519)},
        {"long frame", forge(1, 4096, 1, frame, 1, 517)},
        {"bytes after the frame", forge(1, 4096, 1, padded, 1, 518)},
    };
    for (const auto& [name, record] : cases)
        EXPECT_EQ(codeOf([&] { decode(record, ValueType::Block); }), Malformed) << name;
    EXPECT_EQ(codeOf([&] { decode(forge(0, 256, 2, Bytes(31)), ValueType::Bool); }), Malformed);
    EXPECT_EQ(codeOf([&] { decode(forge(2, 256, 3, Bytes(1023)), ValueType::Float); }), Malformed);
}

Manifest sampleManifest() {
    return {{{{1, 2}, -5, Maker::Program, {{2, "block.stone"}}},
             {{3}, 0, Maker::Import, {{2, "block.log", "minecraft:log[axis=1]"}}},
             {{}, 0, Maker::Editor, {{2, "block.torch"}}}},
            {"Žula", {1, -2, 3}, 4, 5, 6, 7, false, true, true, false, 3, 1},
            {{{9}, {4, 5, 6}}},
            {{"nether", {0, 1, 2}}}};
}

TEST(ManifestFile, RoundTripsAndNoticesDamage) {
    const Bytes bytes = encodeManifest(sampleManifest());
    EXPECT_EQ(decodeManifest(bytes), sampleManifest());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        EXPECT_EQ(codeOf([&] { decodeManifest(ByteView(bytes).first(i)); }), i < 12 ? Truncated : ChecksumMismatch);
        Bytes damaged = bytes;
        damaged[i] ^= 2;
        EXPECT_EQ(codeOf([&] { decodeManifest(damaged); }),
                  i < 4 ? BadMagic : (i < 8 ? UnsupportedVersion : ChecksumMismatch));
    }
}

TEST(ManifestFile, HostileContentIsRefusedOrReadFaithfully) {
    const Bytes bytes = encodeManifest(sampleManifest());
    std::size_t refused = 0;
    for (std::size_t i = 8; i < bytes.size() - 4; ++i) {
        Bytes hostile(bytes.begin(), bytes.end() - 4);
        hostile[i] = 0xff;
        appendRaw(hostile, checksum(hostile));
        try {
            EXPECT_EQ(encodeManifest(decodeManifest(hostile)), hostile) << i;
        } catch (const StoreError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 50U);
}

} // namespace
} // namespace woglac::region
