#include "runtime/region/record.h"

#include <algorithm>
#include <cstddef>

namespace woglac::region {
namespace {

constexpr uint8_t kFormatVersion = 1;

enum class Encoding : uint8_t { Uniform, Palette, Bits, Planes };

struct Header {
    std::array<char, 4> magic{'S', 'Y', 'N', 'C'};
    uint8_t formatVersion = kFormatVersion;
    ValueType type{};
    uint16_t count = 0;
    Encoding encoding{};
    uint8_t compressed = 0;
    uint16_t bodySize = 0;
    uint32_t crc = 0;
};
static_assert(sizeof(Header) == kRecordHeaderSize && sizeof(RecordPin) == 16);

constexpr Header kUniformBlocks{
    .type = ValueType::Block, .count = kChunkValues, .encoding = Encoding::Uniform, .bodySize = sizeof(uint16_t)};

bool isValueCount(size_t count) { return count == 1 || count == 256 || count == kChunkValues; }

/// How a type is encoded when its values differ.
Encoding variedEncoding(ValueType type) {
    return type == ValueType::Block ? Encoding::Palette : type == ValueType::Bool ? Encoding::Bits : Encoding::Planes;
}

uint32_t recordChecksum(ByteView record, RecordPin pin) {
    std::array<uint8_t, sizeof pin + offsetof(Header, crc)> prefix;
    storeRaw(prefix.data(), pin);
    std::memcpy(prefix.data() + sizeof pin, record.data(), offsetof(Header, crc));
    return checksum(record.subspan(sizeof(Header)), checksum(prefix));
}

/// Values are all equal exactly if they are unchanged by a shift of one value.
bool isUniform(ByteView values, size_t size) {
    return std::memcmp(values.data(), values.data() + size, values.size() - size) == 0;
}

void fillUniform(ByteView value, std::span<uint8_t> values) {
    std::memcpy(values.data(), value.data(), value.size());
    for (size_t filled = value.size(); filled < values.size(); filled *= 2)
        std::memcpy(values.data() + filled, values.data(), filled);
}

constexpr uint64_t kLowBits = 0x0101010101010101;

/// 1 in every byte that is not zero.
uint64_t nonZeroBytes(uint64_t word) { return (((word & kLowBits * 0x7f) + kLowBits * 0x7f) | word) >> 7 & kLowBits; }

void encodeBits(ByteView values, Bytes& body) {
    body.resize(values.size() / 8);
    // The product gathers bit 0 of byte i in bit 56 + i.
    for (size_t i = 0; i < body.size(); ++i)
        body[i] = uint8_t(nonZeroBytes(loadRaw<uint64_t>(values.data() + 8 * i)) * 0x0102040810204080 >> 56);
}

void decodeBits(ByteView body, std::span<uint8_t> values) {
    if (values.size() == 1)
        values[0] = body[0] & 1;
    // Every byte gets a copy of the eight bits and keeps its own.
    for (size_t i = 0; i < values.size() / 8; ++i)
        storeRaw(values.data() + 8 * i, nonZeroBytes(body[i] * kLowBits & 0x8040201008040201));
}

/// Planes are moved four at a time, since every type that has them consists of floats.
void encodePlanes(ByteView values, size_t size, Bytes& body) {
    body.resize(values.size());
    const size_t count = values.size() / size;
    for (size_t first = 0; first < size; first += 4) {
        uint8_t* planes = body.data() + first * count;
        for (size_t i = 0; i < count; ++i) {
            const auto bits = loadRaw<uint32_t>(values.data() + i * size + first);
#pragma GCC unroll 4
            for (size_t plane = 0; plane < 4; ++plane)
                planes[plane * count + i] = uint8_t(bits >> (8 * plane));
        }
    }
}

void decodePlanes(ByteView body, size_t size, std::span<uint8_t> values) {
    const size_t count = values.size() / size;
    for (size_t first = 0; first < size; first += 4) {
        const uint8_t* planes = body.data() + first * count;
        for (size_t i = 0; i < count; ++i) {
            uint32_t bits = 0;
#pragma GCC unroll 4
            for (size_t plane = 0; plane < 4; ++plane)
                bits |= uint32_t(planes[plane * count + i]) << (8 * plane);
            storeRaw(values.data() + i * size + first, bits);
        }
    }
}

Encoding encodeBody(ValueType type, ByteView values, Bytes& body) {
    const size_t size = valueSize(type);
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

void decodeBody(const Header& header, ByteView body, std::span<uint8_t> values, const PaletteFilter& filter) {
    const auto expectSize = [&](size_t size) {
        if (body.size() != size)
            fail(ErrorCode::Malformed, "the body has {} bytes instead of {}", body.size(), size);
    };
    switch (header.encoding) {
    case Encoding::Uniform:
        expectSize(valueSize(header.type));
        if (header.type == ValueType::Bool && body[0] > 1)
            fail(ErrorCode::Malformed, "a Bool has the value {}", body[0]);
        if (header.type == ValueType::Block && filter) {
            auto id = loadRaw<uint16_t>(body.data());
            filter({&id, 1});
            return fillUniform({reinterpret_cast<const uint8_t*>(&id), sizeof id}, values);
        }
        return fillUniform(body, values);
    case Encoding::Palette: return decodePalette(body, values, filter);
    case Encoding::Bits: expectSize((values.size() + 7) / 8); return decodeBits(body, values);
    case Encoding::Planes: expectSize(values.size()); return decodePlanes(body, valueSize(header.type), values);
    }
}

/// The record is built in scratch space and copied out, so that it takes no more memory than its length.
Bytes assemble(Header header, ByteView body, RecordPin pin, CompressionLevel level) {
    thread_local Bytes scratch;
    Bytes& record = scratch;
    record.resize(sizeof header);
    header.bodySize = uint16_t(body.size());
    // A single value is smaller than any frame.
    header.compressed = header.encoding != Encoding::Uniform && appendIfSmaller(record, body, level);
    if (!header.compressed)
        appendBytes(record, body);
    storeRaw(record.data(), header);
    sealRecord(record, pin);
    return record;
}

Header checkedHeader(ByteView record, RecordPin pin) {
    ByteReader in(record);
    in.expectMagic("SYNC");
    expectVersion(kFormatVersion, in.read<uint8_t>());
    const auto header = ByteReader(record).read<Header>();
    if (header.crc != recordChecksum(record, pin))
        fail(ErrorCode::ChecksumMismatch, "the record's checksum does not match");
    if (size_t(header.type) >= kValueSizes.size())
        fail(ErrorCode::Malformed, "unknown value type {}", int(header.type));
    if (!isValueCount(header.count))
        fail(ErrorCode::Malformed, "a record cannot hold {} values", header.count);
    if (header.encoding != Encoding::Uniform && header.encoding != variedEncoding(header.type))
        fail(ErrorCode::Malformed, "{} has no encoding {}", typeName(header.type), int(header.encoding));
    if (header.compressed > 1)
        fail(ErrorCode::Malformed, "unknown compression {}", header.compressed);
    return header;
}

/// Valid until this thread's next call.
ByteView plainBody(const Header& header, ByteView record) {
    const ByteView stored = record.subspan(sizeof header);
    if (header.compressed) {
        thread_local Bytes scratch(UINT16_MAX);
        const std::span<uint8_t> plain(scratch.data(), header.bodySize);
        decompressFrame(stored, plain);
        return plain;
    }
    if (stored.size() != header.bodySize)
        fail(ErrorCode::Malformed, "the body has {} bytes, but the header says {}", stored.size(), header.bodySize);
    return stored;
}

} // namespace

void sealRecord(std::span<uint8_t> record, RecordPin pin) {
    storeRaw(record.data() + offsetof(Header, crc), recordChecksum(record, pin));
}

Result<Bytes> encodeRecord(RecordPin pin, ValueType type, std::span<const std::byte> values, CompressionLevel level) {
    return guarded([&] {
        const size_t count = values.size() / valueSize(type);
        if (values.size() % valueSize(type) != 0 || !isValueCount(count))
            fail(ErrorCode::InvalidArgument, "{} bytes are not 1, 256 or 4096 {} values", values.size(),
                 typeName(type));
        thread_local Bytes body;
        const Encoding encoding =
            encodeBody(type, {reinterpret_cast<const uint8_t*>(values.data()), values.size()}, body);
        return assemble({.type = type, .count = uint16_t(count), .encoding = encoding}, body, pin, level);
    });
}

Result<size_t> decodeRecord(ByteView record, RecordPin pin, ValueType type, std::span<std::byte> values,
                            const PaletteFilter& filter) {
    return guarded([&]() -> size_t {
        const Header header = checkedHeader(record, pin);
        if (header.type != type)
            fail(ErrorCode::Malformed, "the record holds {} instead of {}", typeName(header.type), typeName(type));
        const size_t size = header.count * valueSize(type);
        if (values.size() < size)
            fail(ErrorCode::InvalidArgument, "a buffer of {} bytes cannot hold the chunk's {}", values.size(), size);
        decodeBody(header, plainBody(header, record), {reinterpret_cast<uint8_t*>(values.data()), size}, filter);
        return header.count;
    });
}

Bytes encodeUniformRecord(RecordPin pin, uint16_t block) {
    Bytes record(sizeof(Header) + sizeof block);
    storeRaw(record.data(), kUniformBlocks);
    storeRaw(record.data() + sizeof(Header), block);
    sealRecord(record, pin);
    return record;
}

std::optional<uint16_t> decodeUniformRecord(ByteView record, RecordPin pin) {
    if (record.size() != sizeof(Header) + sizeof(uint16_t) ||
        std::memcmp(record.data(), &kUniformBlocks, offsetof(Header, crc)) != 0 ||
        loadRaw<uint32_t>(record.data() + offsetof(Header, crc)) != recordChecksum(record, pin))
        return std::nullopt;
    return loadRaw<uint16_t>(record.data() + sizeof(Header));
}

Result<Bytes> recompressRecord(ByteView record, RecordPin pin, CompressionLevel level) {
    return guarded([&] {
        const Header header = checkedHeader(record, pin);
        return assemble(header, plainBody(header, record), pin, level);
    });
}

} // namespace woglac::region
