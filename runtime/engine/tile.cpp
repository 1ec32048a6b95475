#include "runtime/engine/tile.h"

#include "compiler/plan/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/tile.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {

/// The least and the greatest of a column's words, as signed integers, after `order` has mapped them.
template <class Element, class Order>
[[gnu::always_inline]] inline std::array<i32, 2> extremes(const std::byte* array, Order order) {
    i32 lowest = INT32_MAX, highest = INT32_MIN;
    for (int cell = 0; cell < kColumnCells; ++cell) {
        const i32 value = order(reinterpret_cast<const Element*>(array)[cell]);
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    return {order(lowest), order(highest)};
}

ir::ChannelBounds boundsOf(const ir::Channel& channel, const std::byte* array) {
    if (channel.storage == ir::Storage::Bit) {
        const auto* words = reinterpret_cast<const u64*>(array);
        return {(words[0] & words[1] & words[2] & words[3]) == ~u64{0},
                (words[0] | words[1] | words[2] | words[3]) != 0};
    }
    // Flipping all but the sign of a negative float orders floats as integers, with NaNs beyond both infinities.
    const i32 flip = channel.kind == ir::Kind::F32 ? INT32_MAX : 0;
    const auto order = [flip](i32 bits) { return bits ^ ((bits >> 31) & flip); };
    const auto [lowest, highest] =
        channel.storage == ir::Storage::Half ? extremes<u16>(array, order) : extremes<i32>(array, order);
    const bool hasNan =
        flip != 0 && (std::isnan(std::bit_cast<float>(lowest)) || std::isnan(std::bit_cast<float>(highest)));
    return hasNan ? ir::ChannelBounds{kCanonicalNan, kCanonicalNan}
                  : ir::ChannelBounds{static_cast<u32>(lowest), static_cast<u32>(highest)};
}

void fill(std::byte* array, ir::Storage storage, std::size_t count, u32 word) {
    const u32 pattern = storage == ir::Storage::Bit ? 0 - word : storage == ir::Storage::Half ? word * 0x10001 : word;
    const std::size_t words = ir::bytesFor(storage, count) / sizeof(u32);
    for (std::size_t i = 0; i < words; ++i)
        ir::storeElement(array, ir::Storage::Word, i, pattern);
}

u32 gatherFromTile(const std::byte* values, ir::Storage storage, u32 cells, Int3 origin, ir::GatherRow& row,
                   u32 lanes) {
    // Half a row at a time, and all its lanes, so that no branch depends on which of them are wanted.
    using Words = u32 __attribute__((vector_size(32)));
    constexpr Words kLaneBits{1, 2, 4, 8, 16, 32, 64, 128};
    const int cellShift = storage == ir::Storage::Bit ? 0 : storage == ir::Storage::Half ? 4 : 5;
    const u32 valueMask = ~0u >> (32 - (1 << cellShift));
    for (int first = 0; first < kChunkSide && lanes >> first != 0; first += 8) {
        Words x, y, z, found, loaded;
        std::memcpy(&x, &row.x[first], sizeof x);
        std::memcpy(&y, &row.y[first], sizeof y);
        std::memcpy(&z, &row.z[first], sizeof z);
        std::memcpy(&found, &row.values[first], sizeof found);
        x ^= origin[0], y ^= origin[1], z ^= origin[2];
        const Words bit = ((x + 16 * y + 256 * z) & (cells - 1)) << cellShift;
        const Words isInside = (x | y | z) >> 4 == 0;
        for (int lane = 0; lane < 8; ++lane)
            loaded[lane] = ir::loadElement(values, ir::Storage::Word, bit[lane] / 32);
        found = (loaded >> (bit % 32) & valueMask & isInside) | (found & ~isInside);
        std::memcpy(&row.values[first], &found, sizeof found);

        Words served = kLaneBits & isInside;
        served |= __builtin_shufflevector(served, served, 4, 5, 6, 7, 0, 1, 2, 3);
        served |= __builtin_shufflevector(served, served, 2, 3, 0, 1, 6, 7, 4, 5);
        lanes &= ~((served[0] | served[1]) << first);
    }
    return lanes;
}

} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {
namespace {

constexpr std::size_t kCacheLine = 64;

template <int kChannels>
void interleaveFloats(const std::byte* channels, std::size_t channelBytes, std::size_t count, std::byte* records) {
    for (std::size_t cell = 0; cell < count; ++cell) {
        for (int c = 0; c < kChannels; ++c) {
            const u32 bits = ir::loadElement(channels + c * channelBytes, ir::Storage::Word, cell);
            ir::storeElement(records, ir::Storage::Word, cell * kChannels + c,
                             (bits & INT32_MAX) > asBits(INFINITY) ? kCanonicalNan : bits);
        }
    }
}

} // namespace

NewTile::NewTile(std::size_t bytes)
    : bytes_(bytes + kCacheLine), owner_(std::make_shared_for_overwrite<std::byte[]>(bytes_)) {
    data_ = owner_.get() + (kCacheLine - reinterpret_cast<std::uintptr_t>(owner_.get()) % kCacheLine) % kCacheLine;
}

Cached NewTile::finish() && {
    // Allocators have about four sizes between two powers of two, and most tiles are just over a power.
    const std::size_t step = std::bit_floor(bytes_) / 4;
    return {std::shared_ptr<const void>(std::move(owner_), data_), (bytes_ + step - 1) / step * step};
}

void fill(std::byte* array, ir::Storage storage, std::size_t count, u32 word) {
    WOGLAC_SIMD(fill)(array, storage, count, word);
}

u32 gatherFromTile(const std::byte* values, ir::Storage storage, u32 cells, Int3 origin, ir::GatherRow& row,
                   u32 lanes) {
    return WOGLAC_SIMD(gatherFromTile)(values, storage, cells, origin, row, lanes);
}

void measureBounds(const ir::Field& field, std::byte* tile) {
    for (std::size_t i = 0; i < field.channels.size(); ++i)
        if (field.channels[i].needsBounds)
            reinterpret_cast<ir::ChannelBounds*>(tile)[i] =
                WOGLAC_SIMD(boundsOf)(field.channels[i], tile + field.channels[i].offset);
}

void copyIntoWindow(const ir::Field& field, Int3 shift, Int3 corner, const std::byte* tile, std::byte* window) {
    Int3 from, to, count;
    for (int axis = 0; axis < 3; ++axis) {
        from[axis] = corner[axis] == 0 ? shift[axis] : 0;
        to[axis] = corner[axis] == 0 ? 0 : kChunkSide - shift[axis];
        count[axis] = corner[axis] == 0 ? kChunkSide - shift[axis] : shift[axis];
    }
    count[2] = field.shape == ir::Shape::Solid ? count[2] : 1;
    // Whole rows lie side by side, and are copied a plane at a time.
    const int rowsAtOnce = shift[0] == 0 ? count[1] : 1;
    for (const ir::Channel& channel : field.channels) {
        const std::size_t rowBytes = ir::bytesFor(channel.storage, kChunkSide), cellBytes = rowBytes / kChunkSide;
        for (int z = 0; z < count[2]; ++z) {
            for (int y = 0; y < count[1]; y += rowsAtOnce) {
                const std::byte* source = tile + channel.offset + (from[1] + y + kChunkSide * (from[2] + z)) * rowBytes;
                std::byte* target = window + channel.offset + (to[1] + y + kChunkSide * (to[2] + z)) * rowBytes;
                if (shift[0] == 0) {
                    std::memcpy(target, source, rowsAtOnce * rowBytes);
                } else if (channel.storage != ir::Storage::Bit) {
                    std::memcpy(target + to[0] * cellBytes, source + from[0] * cellBytes, count[0] * cellBytes);
                } else {
                    const u32 bits = ir::loadElement(source, ir::Storage::Half, 0) >> from[0] << to[0];
                    ir::storeElement(target, ir::Storage::Half, 0,
                                     corner[0] == 0 ? bits : bits | ir::loadElement(target, ir::Storage::Half, 0));
                }
            }
        }
    }
}

void encodeRecords(const ir::Output& output, const ir::Field& field, const std::byte* channels, std::byte* records) {
    const std::size_t wanted = recordCount(output.dim), count = std::min<std::size_t>(wanted, cellCount(field.shape));
    const std::size_t channelBytes = ir::bytesFor(ir::Storage::Word, cellCount(field.shape)),
                      bytes = count * recordBytes(output.type);
    switch (output.type) {
    case Type::Float: interleaveFloats<1>(channels, channelBytes, count, records); break;
    case Type::Float2: interleaveFloats<2>(channels, channelBytes, count, records); break;
    case Type::Float3: interleaveFloats<3>(channels, channelBytes, count, records); break;
    case Type::Block: std::memcpy(records, channels, bytes); break;
    default:
        for (std::size_t cell = 0; cell < count && output.type == Type::Bool; ++cell)
            records[cell] = static_cast<std::byte>(ir::loadElement(channels, ir::Storage::Bit, cell));
    }
    // A 3D value that does not really vary with z was computed for one plane.
    for (std::size_t plane = 1; plane < wanted / count; ++plane)
        std::memcpy(records + plane * bytes, records, bytes);
}

} // namespace woglac::engine
#endif
