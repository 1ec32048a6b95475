#pragma once

#include "compiler/support/types.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

/// Reading and writing binary formats. Raw values are little-endian: numbers, or structs of them without padding.
namespace woglac {

static_assert(std::endian::native == std::endian::little, "numbers are copied to and from files as they are");

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

inline ByteView bytesOf(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string_view textOf(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

template <class T>
T loadRaw(const u8* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void storeRaw(u8* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
}

template <class Number>
Number loadBigEndian(const u8* from) {
    std::array<u8, sizeof(Number)> bytes;
    std::reverse_copy(from, from + sizeof(Number), bytes.begin());
    return std::bit_cast<Number>(bytes);
}

inline void appendBytes(Bytes& out, ByteView bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

template <class... T>
void appendRaw(Bytes& out, const T&... values) {
    std::size_t at = out.size();
    out.resize(at + (sizeof values + ...));
    ((storeRaw(out.data() + at, values), at += sizeof values), ...);
}

template <class Number>
void appendBigEndian(Bytes& out, Number value) {
    const auto bytes = std::bit_cast<std::array<u8, sizeof(Number)>>(value);
    for (std::size_t i = bytes.size(); i > 0; --i)
        out.push_back(bytes[i - 1]);
}

/// Appends a u32 length and the bytes, of which there must be less than 4 GiB.
inline void appendSized(Bytes& out, ByteView bytes) {
    appendRaw(out, static_cast<u32>(bytes.size()));
    appendBytes(out, bytes);
}

/// Base 128, low group first.
inline void appendVarint(Bytes& out, u64 value) {
    for (; value >= 0x80; value >>= 7)
        out.push_back(static_cast<u8>(value | 0x80));
    out.push_back(static_cast<u8>(value));
}

/// Undoes `appendVarint`, on a `ByteReader` or a stream with the same `read`. Empty if there are more than 64 bits.
template <class Reader>
std::optional<u64> tryReadVarint(Reader& in) {
    u64 value = 0;
    for (int shift = 0;; shift += 7) {
        const u64 group = in.template read<u8>();
        if (shift == 63 && group > 1)
            return std::nullopt;
        value |= (group & 0x7f) << shift;
        if (group < 0x80)
            return value;
    }
}

/// Maps 0, -1, 1, -2 and so on to 0, 1, 2, 3, so that small numbers of either sign make short varints.
constexpr u64 zigzag(i64 value) { return (static_cast<u64>(value) << 1) ^ static_cast<u64>(value >> 63); }
constexpr i64 unzigzag(u64 value) { return static_cast<i64>((value >> 1) ^ (0 - (value & 1))); }

/// Takes values from the front of some bytes, never past their end. Each format has its own errors, so it gives an
/// `OnEnd` that throws one when it is called with the numbers of bytes wanted and left.
template <class OnEnd>
class ByteReader {
public:
    explicit ByteReader(ByteView input, OnEnd onEnd = {}) : rest_(input), onEnd_(std::move(onEnd)) {}

    bool isAtEnd() const { return rest_.empty(); }
    ByteView rest() const { return rest_; }

    ByteView take(u64 size) {
        if (size > rest_.size())
            onEnd_(size, rest_.size());
        const ByteView taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    template <class T>
    T read() {
        return loadRaw<T>(take(sizeof(T)).data());
    }

    /// Takes a u32 count and that many rows, so that no caller ever acts on a count that the input cannot back.
    ByteView takeTable(u32 rowSize) { return take(u64{read<u32>()} * rowSize); }

    /// Undoes `appendSized`.
    ByteView takeSized() { return takeTable(1); }

private:
    ByteView rest_;
    [[no_unique_address]] OnEnd onEnd_;
};

} // namespace woglac
