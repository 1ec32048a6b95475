#pragma once

#include "runtime/region/result.h"

#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace woglac::region {

static_assert(std::endian::native == std::endian::little, "numbers are copied to and from files as they are");

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView bytesOf(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

template <typename T>
T loadRaw(const uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <typename T>
void storeRaw(uint8_t* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
}

inline void appendBytes(Bytes& out, ByteView bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

/// Appends the bytes of numbers, or of structs without padding.
template <typename... T>
void appendRaw(Bytes& out, const T&... values) {
    size_t at = out.size();
    out.resize(at + (sizeof values + ...));
    ((storeRaw(out.data() + at, values), at += sizeof values), ...);
}

/// Base 128, low group first.
void appendVarint(Bytes& out, uint64_t value);

inline uint64_t zigzag(int64_t value) { return (uint64_t(value) << 1) ^ uint64_t(value >> 63); }
inline int64_t unzigzag(uint64_t value) { return int64_t((value >> 1) ^ (0 - (value & 1))); }

template <typename Reader>
uint64_t readVarint(Reader& reader) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        const auto group = reader.template read<uint8_t>();
        if (shift == 63 && group > 1)
            fail(ErrorCode::Malformed, "a variable-length number has more than 64 bits");
        value |= uint64_t(group & 0x7f) << shift;
        if (group < 0x80)
            return value;
    }
}

/// zlib's CRC-32, continuing from `previous`.
uint32_t checksum(ByteView bytes, uint32_t previous = 0);

/// A cursor over little-endian input. Reading past the end throws Truncated.
class ByteReader {
public:
    explicit ByteReader(ByteView input) : left(input) {}

    ByteView rest() const { return left; }

    ByteView take(uint64_t size) {
        if (size > left.size())
            fail(ErrorCode::Truncated, "the data ends early");
        const ByteView taken = left.first(size);
        left = left.subspan(size);
        return taken;
    }

    template <typename T>
    T read() {
        return loadRaw<T>(take(sizeof(T)).data());
    }

    /// Takes a u32 count and that many rows, so that no caller ever acts on a count that the input cannot back.
    ByteView takeTable(uint64_t rowSize) { return take(read<uint32_t>() * rowSize); }

    void expectMagic(std::string_view magic);

private:
    ByteView left;
};

/// Throws UnsupportedVersion unless the two are equal.
void expectVersion(uint64_t expected, uint64_t found);

} // namespace woglac::region
