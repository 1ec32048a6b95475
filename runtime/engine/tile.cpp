#include "runtime/engine/tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/tile.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<i32, kPatchCells> kInts;

/// Flipping all but the sign of a negative float orders floats as integers, with NaNs beyond both infinities. Doing it
/// again undoes it.
HWY_INLINE i32 ordered(ir::Kind kind, i32 bits) {
    return kind == ir::Kind::F32 ? bits ^ (bits >> 31 & INT32_MAX) : bits;
}

/// The bounds of some elements, as a `Summary` holds them.
template <u32 kCount, class Element>
HWY_INLINE std::array<u32, 2> boundsOf(ir::Kind kind, const Element* lows, const Element* highs) {
    const i32 flip = kind == ir::Kind::F32 ? INT32_MAX : 0;
    i32 lowest = INT32_MAX, highest = INT32_MIN;
#pragma GCC unroll 1
    for (u32 i = 0; i < kCount; ++i) {
        const i32 low = static_cast<i32>(lows[i]), high = static_cast<i32>(highs[i]);
        lowest = std::min(lowest, low ^ (low >> 31 & flip));
        highest = std::max(highest, std::max(low ^ (low >> 31 & flip), high ^ (high >> 31 & flip)));
    }
    const std::array<u32, 2> bounds{static_cast<u32>(ordered(kind, lowest)), static_cast<u32>(ordered(kind, highest))};
    const bool hasNan = flip != 0 && (std::isnan(asFloat(bounds[0])) || std::isnan(asFloat(bounds[1])));
    return hasNan ? std::array{kCanonicalNan, asBits(INFINITY)} : bounds;
}

template <u32 kParts>
HWY_INLINE void finishSummary(ir::Kind kind, ir::Summary<kParts>& summary) {
    const auto [least, greatest] = boundsOf<kParts>(kind, summary.lowest.data(), summary.highest.data());
    summary.least = least;
    summary.greatest = greatest;
}

template <u32 kParts>
HWY_INLINE void summariseParts(ir::Kind kind, ir::Storage storage, const void* array, Bricks parts,
                               ir::Summary<kParts>& summary) {
    constexpr u32 kCells = kParts == kBricks ? kBrickCells : kPatchCells;
    using Bits = std::conditional_t<kParts == kBricks, u64, u16>;
    if (storage == ir::Storage::Bit) {
        Bits all = std::numeric_limits<Bits>::max(), any = 0;
        WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
        for (u32 part = 0; part < kParts; ++part) {
            const Bits bits = static_cast<const Bits*>(array)[part];
            summary.lowest[part] = bits == std::numeric_limits<Bits>::max();
            summary.highest[part] = bits != 0;
            all &= bits;
            any |= bits;
        }
        summary.least = all == std::numeric_limits<Bits>::max();
        summary.greatest = any != 0;
        return;
    }
    for (u32 part = 0; part < kParts; ++part) {
        if ((parts >> part & 1) == 0)
            continue;
        const u16* halves = static_cast<const u16*>(array) + part * kCells;
        const u32* words = static_cast<const u32*>(array) + part * kCells;
        const auto [lowest, highest] = storage == ir::Storage::Half ? boundsOf<kCells>(kind, halves, halves)
                                                                    : boundsOf<kCells>(kind, words, words);
        summary.lowest[part] = lowest;
        summary.highest[part] = highest;
    }
    finishSummary(kind, summary);
}

void summarisePatches(ir::Kind kind, ir::Storage storage, const void* array, ir::PatchSummary& summary) {
    summariseParts(kind, storage, array, kAllBricks, summary);
}

void summariseBricks(ir::Kind kind, ir::Storage storage, const void* array, Bricks bricks, ir::BrickSummary& summary) {
    summariseParts(kind, storage, array, bricks, summary);
}

void summariseChunk(ir::Kind kind, ir::BrickSummary& summary) { finishSummary(kind, summary); }

HWY_INLINE u32 patternOf(ir::Storage storage, u32 word) {
    return storage == ir::Storage::Bit ? 0 - word : storage == ir::Storage::Half ? word * 0x10001 : word;
}

void fillArray(std::byte* array, ir::Storage storage, std::size_t count, u32 word) {
    const u32 pattern = patternOf(storage, word);
    const std::size_t words = ir::bytesFor(storage, count) / sizeof(u32);
    for (std::size_t i = 0; i < words; ++i)
        ir::storeElement(array, ir::Storage::Word, i, pattern);
}

bool areAllBricksOne(const ir::BrickSummary& summary) {
    u32 differences = 0;
    for (u32 brick = 0; brick < kBricks; ++brick)
        differences |= (summary.lowest[brick] ^ summary.lowest[0]) | (summary.highest[brick] ^ summary.lowest[0]);
    return differences == 0;
}

/// Fills all bricks, which is quicker than choosing. The kernel writes over the open ones.
template <ir::Storage kStorage>
HWY_INLINE void fillBricks(const u32* __restrict words, u32* __restrict array) {
    constexpr u32 kWords = ir::bytesFor(kStorage, kBrickCells) / sizeof(u32);
    for (u32 brick = 0; brick < kBricks; ++brick)
#pragma GCC unroll 2
        for (u32 i = 0; i < kWords; ++i)
            array[brick * kWords + i] = patternOf(kStorage, words[brick]);
}

Bricks fillSettledBricks(const ir::BrickSummary& summary, ir::Storage storage, std::byte* array) {
    Bricks open = 0;
    for (u32 brick = 0; brick < kBricks; brick += hn::Lanes(kInts)) {
        const auto load = [&](const u32* words)
                              HWY_ATTR { return hn::LoadU(kInts, reinterpret_cast<const i32*>(words)); };
        std::array<u8, 8> bytes{};
        hn::StoreMaskBits(kInts, hn::Ne(load(&summary.lowest[brick]), load(&summary.highest[brick])), bytes.data());
        open |= static_cast<Bricks>(bytes[0] | bytes[1] << 8) << brick;
    }
    auto* words = reinterpret_cast<u32*>(array);
    if (open == kAllBricks)
        return open;
    if (storage == ir::Storage::Bit)
        fillBricks<ir::Storage::Bit>(summary.lowest.data(), words);
    else if (storage == ir::Storage::Half)
        fillBricks<ir::Storage::Half>(summary.lowest.data(), words);
    else
        fillBricks<ir::Storage::Word>(summary.lowest.data(), words);
    return open;
}

bool areAllBlocksOne(const std::byte* array) {
    const auto* pairs = reinterpret_cast<const u32*>(array);
    const u32 pattern = (pairs[0] & 0xffff) * 0x10001;
    constexpr u32 kRun = 256;
    for (u32 first = 0; first < kChunkCells / 2; first += kRun) {
        u32 differences = 0;
        for (u32 i = 0; i < kRun; ++i)
            differences |= pairs[first + i] ^ pattern;
        if (differences != 0)
            return false;
    }
    return true;
}

/// Four patches side by side hold four rows. With four blocks as one word, making rows of them is a transposition.
void blocksToRows(const std::byte* __restrict array, std::byte* __restrict records) {
    using Patch = u64 __attribute__((vector_size(32)));
    for (i32 z = 0; z < kChunkSide; ++z) {
        for (i32 y = 0; y < kChunkSide; y += 4) {
            Patch a, b, c, d;
            const std::byte* first = array + solidIndexOf({0, y, z}) * sizeof(u16);
            constexpr std::size_t kNext = kBrickCells * sizeof(u16);
            std::memcpy(&a, first, sizeof a);
            std::memcpy(&b, first + kNext, sizeof b);
            std::memcpy(&c, first + 2 * kNext, sizeof c);
            std::memcpy(&d, first + 3 * kNext, sizeof d);
            const Patch evenLeft = __builtin_shufflevector(a, b, 0, 4, 2, 6),
                        oddLeft = __builtin_shufflevector(a, b, 1, 5, 3, 7);
            const Patch evenRight = __builtin_shufflevector(c, d, 0, 4, 2, 6),
                        oddRight = __builtin_shufflevector(c, d, 1, 5, 3, 7);
            a = __builtin_shufflevector(evenLeft, evenRight, 0, 1, 4, 5);
            b = __builtin_shufflevector(oddLeft, oddRight, 0, 1, 4, 5);
            c = __builtin_shufflevector(evenLeft, evenRight, 2, 3, 6, 7);
            d = __builtin_shufflevector(oddLeft, oddRight, 2, 3, 6, 7);
            std::byte* rows = records + cellOf({0, y, z}) * sizeof(u16);
            std::memcpy(rows, &a, sizeof a);
            std::memcpy(rows + sizeof a, &b, sizeof b);
            std::memcpy(rows + 2 * sizeof a, &c, sizeof c);
            std::memcpy(rows + 3 * sizeof a, &d, sizeof d);
        }
    }
}

/// Goes four cells at a time, which lie side by side in both orders.
template <ir::Storage kStorage, class Record, u32 kChannels>
HWY_INLINE void toRecords(const ir::Field& field, const std::byte* channels, i32 count, std::byte* records) {
    const ir::Shape shape = field.shape;
    const u32 channelBytes = ir::bytesFor(kStorage, cellCount(shape));
    for (i32 cell = 0; cell < count; cell += 4) {
        const u32 index = indexIn(shape, {cell, cell >> 4, cell >> 8});
        std::array<Record, 4 * kChannels> four;
        for (u32 i = 0; i < four.size(); ++i) {
            const u32 bits = ir::loadElement(channels + i % kChannels * channelBytes, kStorage, index + i / kChannels);
            four[i] = static_cast<Record>((bits & INT32_MAX) > asBits(INFINITY) ? kCanonicalNan : bits);
        }
        std::byte* to = records + cell * kChannels * sizeof(Record);
        if (count == 1)
            std::memcpy(to, four.data(), sizeof four / 4);
        else
            std::memcpy(to, four.data(), sizeof four);
    }
}

void encodeCells(Type type, const ir::Field& field, const std::byte* channels, i32 count, std::byte* records) {
    switch (type) {
    case Type::Float: return toRecords<ir::Storage::Word, u32, 1>(field, channels, count, records);
    case Type::Float2: return toRecords<ir::Storage::Word, u32, 2>(field, channels, count, records);
    case Type::Float3: return toRecords<ir::Storage::Word, u32, 3>(field, channels, count, records);
    case Type::Bool: return toRecords<ir::Storage::Bit, u8, 1>(field, channels, count, records);
    case Type::Block:
        return count == kChunkCells ? blocksToRows(channels, records)
                                    : toRecords<ir::Storage::Half, u16, 1>(field, channels, count, records);
    default: return;
    }
}

} // namespace
} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {

void fill(std::byte* array, ir::Storage storage, std::size_t count, u32 word) {
    WOGLAC_SIMD(fillArray)(array, storage, count, word);
}

void summarise(ir::Kind kind, ir::Storage storage, const void* array, ir::PatchSummary& summary) {
    WOGLAC_SIMD(summarisePatches)(kind, storage, array, summary);
}

void summarise(const ir::Field& field, std::byte* tile, Bricks parts) {
    for (const auto& [kind, storage, offset, hasSummary, summaryOffset] : field.channels) {
        if (hasSummary && field.shape == ir::Shape::Flat)
            summarise(kind, storage, tile + offset, *reinterpret_cast<ir::PatchSummary*>(tile + summaryOffset));
        else if (hasSummary)
            WOGLAC_SIMD(summariseBricks)(kind, storage, tile + offset, parts,
                                         *reinterpret_cast<ir::BrickSummary*>(tile + summaryOffset));
    }
}

void summariseWhole(ir::Kind kind, ir::BrickSummary& summary) { WOGLAC_SIMD(summariseChunk)(kind, summary); }

bool isUniform(const ir::BrickSummary& summary) { return WOGLAC_SIMD(areAllBricksOne)(summary); }

Bricks fillSettled(const ir::BrickSummary& summary, ir::Storage storage, std::byte* array) {
    return WOGLAC_SIMD(fillSettledBricks)(summary, storage, array);
}

std::optional<u16> onlyBlockOf(const std::byte* array) {
    return WOGLAC_SIMD(areAllBlocksOne)(array) ? std::optional<u16>(ir::loadElement(array, ir::Storage::Half, 0))
                                               : std::nullopt;
}

std::array<u16, kPatches> layersOf(Bricks bricks) {
    std::array<u16, kPatches> layers;
    // The product moves each of a patch's four bits to its own four, and no two of its terms meet.
    for (u32 patch = 0; patch < kPatches; ++patch)
        layers[patch] = static_cast<u16>(((bricks >> patch & bricksOn(0)) * 0x0001001001001000 >> 48 & 0x1111) * 0xf);
    return layers;
}

void encodeRecords(const ir::Output& output, const ir::Field& field, const std::byte* channels, std::byte* records) {
    const i32 wanted = recordCount(output.dim), count = std::min<i32>(wanted, cellCount(field.shape));
    WOGLAC_SIMD(encodeCells)(output.type, field, channels, count, records);
    // A 3D value that does not really vary with z was computed for one plane.
    const std::size_t bytes = count * recordBytes(output.type);
    for (i32 plane = 1; plane < wanted / count; ++plane)
        std::memcpy(records + plane * bytes, records, bytes);
}

} // namespace woglac::engine
#endif
