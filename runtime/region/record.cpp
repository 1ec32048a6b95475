#include "runtime/region/record.h"

#include "compiler/support/per_thread.h"

#include <algorithm>
#include <cstddef>

namespace woglac::region {
namespace {

constexpr u8 kFormatVersion = 1;

enum class Encoding : u8 { Uniform, Palette, Bits, Planes };

struct Header {
    std::array<char, 4> magic{'S', 'Y', 'N', 'C'};
    u8 formatVersion = kFormatVersion;
    ValueType type{};
    u16 count = 0;
    Encoding encoding{};
    u8 compressed = 0;
    u16 bodySize = 0;
    u32 crc = 0;
};
static_assert(sizeof(Header) == kRecordHeaderSize && sizeof(RecordStamp) == 16);

constexpr Header kUniformBlocks{
    .type = ValueType::Block, .count = kChunkValues, .encoding = Encoding::Uniform, .bodySize = sizeof(u16)};

/// How a type is encoded when its values differ.
Encoding variedEncoding(ValueType type) {
    return type == ValueType::Block ? Encoding::Palette : type == ValueType::Bool ? Encoding::Bits : Encoding::Planes;
}

u32 recordChecksum(ByteView record, RecordStamp stamp) {
    std::array<u8, sizeof stamp + offsetof(Header, crc)> prefix;
    storeRaw(prefix.data(), stamp);
    std::memcpy(prefix.data() + sizeof stamp, record.data(), offsetof(Header, crc));
    return checksum(record.subspan(sizeof(Header)), checksum(prefix));
}

/// Values are all equal exactly if they are unchanged by a shift of one value.
bool isUniform(ByteView values, std::size_t size) {
    return std::memcmp(values.data(), values.data() + size, values.size() - size) == 0;
}

void fillUniform(ByteView value, std::span<u8> values) {
    std::memcpy(values.data(), value.data(), value.size());
    for (std::size_t filled = value.size(); filled < values.size(); filled *= 2)
        std::memcpy(values.data() + filled, values.data(), filled);
}

constexpr u64 kLowBits = 0x0101010101010101;

/// 1 in every byte that is not zero.
u64 nonZeroBytes(u64 word) { return (((word & kLowBits * 0x7f) + kLowBits * 0x7f) | word) >> 7 & kLowBits; }

void encodeBits(ByteView values, Bytes& body) {
    body.resize(values.size() / 8);
    // The product gathers bit 0 of byte i in bit 56 + i.
    for (std::size_t i = 0; i < body.size(); ++i)
        body[i] = static_cast<u8>(nonZeroBytes(loadRaw<u64>(values.data() + 8 * i)) * 0x0102040810204080 >> 56);
}

void decodeBits(ByteView body, std::span<u8> values) {
    if (values.size() == 1)
        values[0] = body[0] & 1;
    // Every byte gets a copy of the eight bits and keeps its own.
    for (std::size_t i = 0; i < values.size() / 8; ++i)
        storeRaw(values.data() + 8 * i, nonZeroBytes(body[i] * kLowBits & 0x8040201008040201));
}

/// Planes are moved four at a time, since every type that has them consists of floats.
void encodePlanes(ByteView values, std::size_t size, Bytes& body) {
    body.resize(values.size());
    const std::size_t count = values.size() / size;
    for (std::size_t first = 0; first < size; first += 4) {
        u8* planes = body.data() + first * count;
        for (std::size_t i = 0; i < count; ++i) {
            const auto bits = loadRaw<u32>(values.data() + i * size + first);
#pragma GCC unroll 4
            for (std::size_t plane = 0; plane < 4; ++plane)
                planes[plane * count + i] = static_cast<u8>(bits >> (8 * plane));
        }
    }
}

void decodePlanes(ByteView body, std::size_t size, std::span<u8> values) {
    const std::size_t count = values.size() / size;
    for (std::size_t first = 0; first < size; first += 4) {
        const u8* planes = body.data() + first * count;
        for (std::size_t i = 0; i < count; ++i) {
            u32 bits = 0;
#pragma GCC unroll 4
            for (std::size_t plane = 0; plane < 4; ++plane)
                bits |= static_cast<u32>(planes[plane * count + i]) << (8 * plane);
            storeRaw(values.data() + i * size + first, bits);
        }
    }
}

Encoding encodeBody(ValueType type, ByteView values, Bytes& body) {
    const std::size_t size = valueSize(type);
    if (isUniform(values, size)) {
        body.assign(values.data(), values.data() + size);
        if (type == ValueType::Bool)
            body[0] = body[0] != 0;
        return Encoding::Uniform;
    }
    switch (type) {
    case ValueType::Bool: encodeBits(values, body); break;
    case ValueType::Block: encodePalette(values, body); break;
    default: encodePlanes(values, size, body); break;
    }
    return variedEncoding(type);
}

void decodeBody(const Header& header, ByteView body, std::span<u8> values, const PaletteFilter& filter) {
    const auto expectSize = [&](std::size_t size) {
        if (body.size() != size)
            fail(ErrorCode::Malformed, "the body has {} bytes instead of {}", body.size(), size);
    };
    switch (header.encoding) {
    case Encoding::Uniform:
        expectSize(valueSize(header.type));
        if (header.type == ValueType::Bool && body[0] > 1)
            fail(ErrorCode::Malformed, "a Bool has the value {}", body[0]);
        if (header.type == ValueType::Block && filter) {
            auto id = loadRaw<u16>(body.data());
            filter({&id, 1});
            return fillUniform({reinterpret_cast<const u8*>(&id), sizeof id}, values);
        }
        return fillUniform(body, values);
    case Encoding::Palette: return decodePalette(body, values, filter);
    case Encoding::Bits: expectSize((values.size() + 7) / 8); return decodeBits(body, values);
    case Encoding::Planes: expectSize(values.size()); return decodePlanes(body, valueSize(header.type), values);
    }
}

/// The record is built in scratch space and copied out, so that it takes no more memory than its length.
Bytes assemble(Header header, ByteView body, RecordStamp stamp, CompressionLevel level) {
    Bytes& record = perThread<Bytes>();
    record.resize(sizeof header);
    header.bodySize = static_cast<u16>(body.size());
    // A single value is smaller than any frame.
    header.compressed = header.encoding != Encoding::Uniform && appendIfSmaller(record, body, level);
    if (!header.compressed)
        appendBytes(record, body);
    storeRaw(record.data(), header);
    sealRecord(record, stamp);
    return record;
}

Header checkedHeader(ByteView record, RecordStamp stamp) {
    StoreReader in(record);
    expectMagic(in, "SYNC");
    expectVersion(kFormatVersion, in.read<u8>());
    const auto header = StoreReader(record).read<Header>();
    if (header.crc != recordChecksum(record, stamp))
        fail(ErrorCode::ChecksumMismatch, "the record's checksum does not match");
    if (static_cast<std::size_t>(header.type) >= kValueSizes.size())
        fail(ErrorCode::Malformed, "unknown value type {}", static_cast<int>(header.type));
    if (!isValueCount(header.count))
        fail(ErrorCode::Malformed, "a record cannot hold {} values", header.count);
    if (header.encoding != Encoding::Uniform && header.encoding != variedEncoding(header.type))
        fail(ErrorCode::Malformed, "{} has no encoding {}", typeName(header.type), static_cast<int>(header.encoding));
    if (header.compressed > 1)
        fail(ErrorCode::Malformed, "unknown compression {}", header.compressed);
    return header;
}

/// Valid until this thread's next call.
ByteView plainBody(const Header& header, ByteView record) {
    const ByteView stored = record.subspan(sizeof header);
    if (header.compressed) {
        auto& scratch = perThread<std::array<u8, UINT16_MAX>>();
        const std::span<u8> plain(scratch.data(), header.bodySize);
        decompressFrame(stored, plain);
        return plain;
    }
    if (stored.size() != header.bodySize)
        fail(ErrorCode::Malformed, "the body has {} bytes, but the header says {}", stored.size(), header.bodySize);
    return stored;
}

} // namespace

void sealRecord(std::span<u8> record, RecordStamp stamp) {
    storeRaw(record.data() + offsetof(Header, crc), recordChecksum(record, stamp));
}

Bytes encodeRecord(RecordStamp stamp, ValueType type, std::span<const std::byte> values, CompressionLevel level) {
    const std::size_t count = values.size() / valueSize(type);
    if (values.size() % valueSize(type) != 0 || !isValueCount(count))
        fail(ErrorCode::InvalidArgument, "{} bytes are not 1, 256 or 4096 {} values", values.size(), typeName(type));
    Bytes& body = perThread<Bytes>();
    const Encoding encoding = encodeBody(type, {reinterpret_cast<const u8*>(values.data()), values.size()}, body);
    return assemble({.type = type, .count = static_cast<u16>(count), .encoding = encoding}, body, stamp, level);
}

std::size_t decodeRecord(ByteView record, RecordStamp stamp, ValueType type, std::span<std::byte> values,
                         const PaletteFilter& filter) {
    const Header header = checkedHeader(record, stamp);
    if (header.type != type)
        fail(ErrorCode::Malformed, "the record holds {} instead of {}", typeName(header.type), typeName(type));
    const std::size_t size = header.count * valueSize(type);
    if (values.size() < size)
        fail(ErrorCode::InvalidArgument, "a buffer of {} bytes cannot hold the chunk's {}", values.size(), size);
    decodeBody(header, plainBody(header, record), {reinterpret_cast<u8*>(values.data()), size}, filter);
    return header.count;
}

Bytes encodeUniformRecord(RecordStamp stamp, u16 block) {
    Bytes record(sizeof(Header) + sizeof block);
    storeRaw(record.data(), kUniformBlocks);
    storeRaw(record.data() + sizeof(Header), block);
    sealRecord(record, stamp);
    return record;
}

std::optional<u16> decodeUniformRecord(ByteView record, RecordStamp stamp) {
    if (record.size() != sizeof(Header) + sizeof(u16) ||
        std::memcmp(record.data(), &kUniformBlocks, offsetof(Header, crc)) != 0 ||
        loadRaw<u32>(record.data() + offsetof(Header, crc)) != recordChecksum(record, stamp))
        return std::nullopt;
    return loadRaw<u16>(record.data() + sizeof(Header));
}

Bytes recompressRecord(ByteView record, RecordStamp stamp, CompressionLevel level) {
    const Header header = checkedHeader(record, stamp);
    return assemble(header, plainBody(header, record), stamp, level);
}

} // namespace woglac::region
