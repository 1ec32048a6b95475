#include "runtime/region/palette.h"

#include "runtime/region/chunk.h"

#include <algorithm>
#include <array>
#include <memory>

namespace woglac::region {
namespace {

constexpr size_t kRowValues = 16;
constexpr size_t kRowBytes = kRowValues * sizeof(uint16_t);

/// Terrain mostly consists of rows that repeat the one before, so only the other rows are ever looked at closely.
struct Encoder {
    /// By block ID: 0 if the ID is not in the palette, else its index plus one. All zero between chunks.
    std::array<uint16_t, 65536> rank{};
    std::array<uint16_t, kChunkValues> palette{};
    std::array<bool, kChunkValues / kRowValues> repeats{};

    std::span<uint16_t> collectIds(ByteView blocks) {
        size_t size = 0;
        for (size_t row = 0; row < blocks.size() / kRowBytes; ++row) {
            const uint8_t* ids = blocks.data() + row * kRowBytes;
            repeats[row] = row > 0 && std::memcmp(ids, ids - kRowBytes, kRowBytes) == 0;
            if (repeats[row])
                continue;
#pragma GCC unroll 16
            for (size_t i = 0; i < kRowValues; ++i) {
                const auto id = loadRaw<uint16_t>(ids + 2 * i);
                if (rank[id] == 0) [[unlikely]] {
                    rank[id] = 1;
                    palette[size++] = id;
                }
            }
        }
        return {palette.data(), size};
    }

    template <size_t Bits>
    void pack(ByteView blocks, uint8_t* out) const {
        constexpr size_t kPerWord = std::min(kRowValues, 64 / Bits);
        constexpr size_t kPackedRow = kRowValues * Bits / 8;
        std::array<uint64_t, kRowValues / kPerWord> words{};
        for (size_t row = 0; row < blocks.size() / kRowBytes; ++row) {
            if (!repeats[row]) {
                const uint8_t* ids = blocks.data() + row * kRowBytes;
                words = {};
#pragma GCC unroll 16
                for (size_t i = 0; i < kRowValues; ++i)
                    words[i / kPerWord] |= uint64_t(rank[loadRaw<uint16_t>(ids + 2 * i)] - 1) << (i % kPerWord * Bits);
            }
            std::memcpy(out + row * kPackedRow, words.data(), kPackedRow);
        }
    }
};

size_t indexBits(size_t paletteSize) { return std::bit_ceil<size_t>(std::bit_width(paletteSize - 1)); }

/// Expands a byte of indices at a time, through a table of all 256 bytes. Returns whether all were in the palette.
template <size_t Bits>
bool unpackBytes(ByteView indices, std::span<const uint16_t> palette, uint8_t* out) {
    constexpr size_t kPerNibble = 4 / Bits;
    using Nibble = std::array<uint16_t, kPerNibble>;
    std::array<Nibble, 16> nibbles{};
    std::array<uint8_t, 16> badNibbles{};
    for (size_t nibble = 0; nibble < 16; ++nibble) {
        for (size_t i = 0; i < kPerNibble; ++i) {
            const size_t index = nibble >> (i * Bits) & ((1 << Bits) - 1);
            if (index < palette.size())
                nibbles[nibble][i] = palette[index];
            else
                badNibbles[nibble] = 1;
        }
    }
    std::array<std::array<Nibble, 2>, 256> expanded;
    std::array<uint8_t, 256> badBytes;
    for (size_t high = 0; high < 16; ++high) {
        for (size_t low = 0; low < 16; ++low) {
            expanded[high * 16 + low] = {nibbles[low], nibbles[high]};
            badBytes[high * 16 + low] = badNibbles[low] | badNibbles[high];
        }
    }
    unsigned bad = 0;
#pragma GCC unroll 8
    for (const uint8_t byte : indices) {
        storeRaw(out, expanded[byte]);
        out += sizeof expanded[byte];
        bad |= badBytes[byte];
    }
    return bad == 0;
}

bool unpackSingly(ByteView indices, size_t bits, std::span<const uint16_t> palette, std::span<uint8_t> blocks) {
    for (size_t i = 0; i < blocks.size() / 2; ++i) {
        const uint8_t* at = indices.data() + i * bits / 8;
        const size_t index = bits == 16 ? loadRaw<uint16_t>(at) : *at >> (i * bits % 8) & ((1 << bits) - 1);
        if (index >= palette.size())
            return false;
        storeRaw(blocks.data() + 2 * i, palette[index]);
    }
    return true;
}

bool unpack(ByteView indices, size_t bits, std::span<const uint16_t> palette, std::span<uint8_t> blocks) {
    if (blocks.size() % kRowBytes == 0) {
        switch (bits) {
        case 1: return unpackBytes<1>(indices, palette, blocks.data());
        case 2: return unpackBytes<2>(indices, palette, blocks.data());
        case 4: return unpackBytes<4>(indices, palette, blocks.data());
        default: break;
        }
    }
    return unpackSingly(indices, bits, palette, blocks);
}

} // namespace

void encodePalette(ByteView blocks, Bytes& body) {
    thread_local const auto threadEncoder = std::make_unique<Encoder>();
    Encoder& encoder = *threadEncoder;
    // With room for the worst case, nothing can throw while `rank` is in use.
    body.reserve(2 + 2 * blocks.size());

    const std::span<uint16_t> palette = encoder.collectIds(blocks);
    std::ranges::sort(palette);
    for (size_t i = 0; i < palette.size(); ++i)
        encoder.rank[palette[i]] = uint16_t(i + 1);

    const size_t bits = indexBits(palette.size());
    body.resize(2 + palette.size_bytes() + blocks.size() / 2 * bits / 8);
    storeRaw(body.data(), uint16_t(palette.size()));
    std::memcpy(body.data() + 2, palette.data(), palette.size_bytes());
    uint8_t* indices = body.data() + 2 + palette.size_bytes();
    switch (bits) {
    case 1: encoder.pack<1>(blocks, indices); break;
    case 2: encoder.pack<2>(blocks, indices); break;
    case 4: encoder.pack<4>(blocks, indices); break;
    case 8: encoder.pack<8>(blocks, indices); break;
    default: encoder.pack<16>(blocks, indices); break;
    }
    for (const uint16_t id : palette)
        encoder.rank[id] = 0;
}

void decodePalette(ByteView body, std::span<uint8_t> blocks, const PaletteFilter& filter) {
    const size_t size = body.size() < 2 ? 0 : loadRaw<uint16_t>(body.data());
    if (size == 0)
        fail(ErrorCode::Malformed, "the palette is empty");
    const size_t bits = indexBits(size);
    if (body.size() != 2 + 2 * size + (blocks.size() / 2 * bits + 7) / 8)
        fail(ErrorCode::Malformed, "a body of {} bytes does not fit a palette of {}", body.size(), size);

    thread_local std::vector<uint16_t> palette;
    palette.resize(size);
    std::memcpy(palette.data(), body.data() + 2, 2 * size);
    if (std::ranges::adjacent_find(palette, std::greater_equal()) != palette.end())
        fail(ErrorCode::Malformed, "the palette is not in ascending order");
    if (filter)
        filter(palette);
    if (!unpack(body.subspan(2 + 2 * size), bits, palette, blocks))
        fail(ErrorCode::Malformed, "an index lies past the palette of {}", size);
}

} // namespace woglac::region
