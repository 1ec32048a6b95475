#include "runtime/region/palette.h"

#include "compiler/support/per_thread.h"
#include "runtime/region/chunk.h"

#include <algorithm>
#include <array>
#include <memory>

namespace woglac::region {
namespace {

constexpr std::size_t kRowValues = 16;
constexpr std::size_t kRowBytes = kRowValues * sizeof(u16);

/// Terrain mostly consists of rows that repeat the one before, so only the other rows are ever looked at closely.
struct Encoder {
    /// By block ID: 0 if the ID is not in the palette, else its index plus one. All zero between chunks.
    std::array<u16, 65536> rank{};
    std::array<u16, kChunkValues> palette{};
    std::array<bool, kChunkValues / kRowValues> repeats{};

    std::span<u16> collectIds(ByteView blocks) {
        std::size_t size = 0;
        for (std::size_t row = 0; row < blocks.size() / kRowBytes; ++row) {
            const u8* ids = blocks.data() + row * kRowBytes;
            repeats[row] = row > 0 && std::memcmp(ids, ids - kRowBytes, kRowBytes) == 0;
            if (repeats[row])
                continue;
#pragma GCC unroll 16
            for (std::size_t i = 0; i < kRowValues; ++i) {
                const auto id = loadRaw<u16>(ids + 2 * i);
                if (rank[id] == 0) [[unlikely]] {
                    rank[id] = 1;
                    palette[size++] = id;
                }
            }
        }
        return {palette.data(), size};
    }

    template <std::size_t Bits>
    void pack(ByteView blocks, u8* out) const {
        constexpr std::size_t kPerWord = std::min(kRowValues, 64 / Bits);
        constexpr std::size_t kPackedRow = kRowValues * Bits / 8;
        std::array<u64, kRowValues / kPerWord> words{};
        for (std::size_t row = 0; row < blocks.size() / kRowBytes; ++row) {
            if (!repeats[row]) {
                const u8* ids = blocks.data() + row * kRowBytes;
                words = {};
#pragma GCC unroll 16
                for (std::size_t i = 0; i < kRowValues; ++i)
                    words[i / kPerWord] |= static_cast<u64>(rank[loadRaw<u16>(ids + 2 * i)] - 1)
                                           << (i % kPerWord * Bits);
            }
            std::memcpy(out + row * kPackedRow, words.data(), kPackedRow);
        }
    }
};

std::size_t indexBits(std::size_t paletteSize) { return std::bit_ceil<std::size_t>(std::bit_width(paletteSize - 1)); }

/// Expands a byte of indices at a time, through a table of all 256 bytes. Returns whether all were in the palette.
template <std::size_t Bits>
bool unpackBytes(ByteView indices, std::span<const u16> palette, u8* out) {
    constexpr std::size_t kPerNibble = 4 / Bits;
    using Nibble = std::array<u16, kPerNibble>;
    std::array<Nibble, 16> nibbles{};
    std::array<u8, 16> badNibbles{};
    for (std::size_t nibble = 0; nibble < 16; ++nibble) {
        for (std::size_t i = 0; i < kPerNibble; ++i) {
            const std::size_t index = nibble >> (i * Bits) & ((1 << Bits) - 1);
            if (index < palette.size())
                nibbles[nibble][i] = palette[index];
            else
                badNibbles[nibble] = 1;
        }
    }
    std::array<std::array<Nibble, 2>, 256> expanded;
    std::array<u8, 256> badBytes;
    for (std::size_t high = 0; high < 16; ++high) {
        for (std::size_t low = 0; low < 16; ++low) {
            expanded[high * 16 + low] = {nibbles[low], nibbles[high]};
            badBytes[high * 16 + low] = badNibbles[low] | badNibbles[high];
        }
    }
    unsigned bad = 0;
#pragma GCC unroll 8
    for (const u8 byte : indices) {
        storeRaw(out, expanded[byte]);
        out += sizeof expanded[byte];
        bad |= badBytes[byte];
    }
    return bad == 0;
}

bool unpackSingly(ByteView indices, std::size_t bits, std::span<const u16> palette, std::span<u8> blocks) {
    for (std::size_t i = 0; i < blocks.size() / 2; ++i) {
        const u8* at = indices.data() + i * bits / 8;
        const std::size_t index = bits == 16 ? loadRaw<u16>(at) : *at >> (i * bits % 8) & ((1 << bits) - 1);
        if (index >= palette.size())
            return false;
        storeRaw(blocks.data() + 2 * i, palette[index]);
    }
    return true;
}

bool unpack(ByteView indices, std::size_t bits, std::span<const u16> palette, std::span<u8> blocks) {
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
    Encoder& encoder = perThread<Encoder>();
    // With room for the worst case, nothing can throw while `rank` is in use.
    body.reserve(2 + 2 * blocks.size());

    const std::span<u16> palette = encoder.collectIds(blocks);
    std::ranges::sort(palette);
    for (std::size_t i = 0; i < palette.size(); ++i)
        encoder.rank[palette[i]] = static_cast<u16>(i + 1);

    const std::size_t bits = indexBits(palette.size());
    body.resize(2 + palette.size_bytes() + blocks.size() / 2 * bits / 8);
    storeRaw(body.data(), static_cast<u16>(palette.size()));
    std::memcpy(body.data() + 2, palette.data(), palette.size_bytes());
    u8* indices = body.data() + 2 + palette.size_bytes();
    switch (bits) {
    case 1: encoder.pack<1>(blocks, indices); break;
    case 2: encoder.pack<2>(blocks, indices); break;
    case 4: encoder.pack<4>(blocks, indices); break;
    case 8: encoder.pack<8>(blocks, indices); break;
    default: encoder.pack<16>(blocks, indices); break;
    }
    for (const u16 id : palette)
        encoder.rank[id] = 0;
}

void decodePalette(ByteView body, std::span<u8> blocks, const PaletteFilter& filter) {
    const std::size_t size = body.size() < 2 ? 0 : loadRaw<u16>(body.data());
    if (size == 0)
        fail(ErrorCode::Malformed, "the palette is empty");
    const std::size_t bits = indexBits(size);
    if (body.size() != 2 + 2 * size + (blocks.size() / 2 * bits + 7) / 8)
        fail(ErrorCode::Malformed, "a body of {} bytes does not fit a palette of {}", body.size(), size);

    auto& palette = perThread<std::vector<u16>>();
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
