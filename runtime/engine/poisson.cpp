#include "runtime/engine/poisson.h"

#include "compiler/support/hash.h"
#include "runtime/engine/samples.h"
#include "runtime/engine/worker.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/poisson.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {

void strikeOut(Tries& tries, int first, Disc disc) {
    for (int i = first & ~15; i < kTries; ++i) {
        const float dx = tries.x[i] - disc.x, dy = tries.y[i] - disc.y, reach = tries.radius[i] + disc.radius;
        tries.isOut[i] |= static_cast<u32>(dx * dx + dy * dy <= reach * reach);
    }
}

} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {
namespace {

std::span<const Disc> discsOf(const ir::Field& field, const std::byte* tile) {
    const std::byte* list = tile + field.tileBytes;
    return {reinterpret_cast<const Disc*>(list + sizeof(u32)), *reinterpret_cast<const u32*>(list)};
}

void drawTries(Worker& worker, const ir::Discs& discs, Int3 origin, const Frame* frame, Tries& tries) {
    const auto settings = ir::wordsAs<ir::DiscWords>(worker.evaluateAt(discs.settings, {}, frame));
    u32 random = hash::of(settings.seed, origin[0], origin[1], 0);
    const auto next = [&](i32 corner) {
        random = hash::scramble(random);
        return static_cast<float>(corner) + static_cast<float>(static_cast<i32>(random % 2048)) / 128;
    };
    for (int i = 0; i < kTries; ++i) {
        tries.x[i] = next(origin[0]);
        tries.y[i] = next(origin[1]);
    }
    if (!discs.radii)
        tries.radius.fill(settings.radius);
    Vicinity vicinity(origin);
    for (int first = 0; first < kTries && discs.radii; first += kPatchCells) {
        std::array<u32, kPatchCells> x, y, z{}, isWanted, radii;
        isWanted.fill(1);
        for (u32 lane = 0; lane < kPatchCells; ++lane) {
            x[lane] = toInt32(tries.x[first + lane]);
            y[lane] = toInt32(tries.y[first + lane]);
        }
        gather({worker.tiles(), *discs.radii, worker.engine().plan().fields[*discs.radii], 0, frame}, vicinity,
               {{x.data(), y.data(), z.data(), isWanted.data()}, {radii.data()}}, kPatchCells);
        std::memcpy(&tries.radius[first], radii.data(), sizeof radii);
    }
    for (float& radius : tries.radius)
        radius = std::max(1.0f, std::min(radius, 16.0f));
}

/// Whether a neighbour's disc may touch any try. The margin covers rounding where floats are still finer than blocks.
bool mayReach(const Disc& disc, Int3 origin, float widest) {
    const auto gap = [](float centre, i32 corner) {
        return std::max(0.0f, std::abs(centre - (static_cast<float>(corner) + 8)) - 8);
    };
    const bool isFar = std::abs(disc.x) + std::abs(disc.y) > 0x1p22f;
    return isFar || std::hypot(gap(disc.x, origin[0]), gap(disc.y, origin[1])) <= disc.radius + widest + 1;
}

} // namespace

const std::byte* placeDiscs(Worker& worker, ir::FieldId id, Int3 origin, const Frame* frame,
                            const Allocator& allocate) {
    const ir::Field& field = worker.engine().plan().fields[id];
    Tries tries;
    drawTries(worker, *field.as<ir::Discs>(), origin, frame, tries);

    // A column yields to its neighbours along each axis on which it is odd.
    const float widest = *std::ranges::max_element(tries.radius);
    const i32 reachX = origin[0] & 16, reachY = origin[1] & 16;
    for (i32 dy = -reachY; dy <= reachY; dy += 16) {
        for (i32 dx = -reachX; dx <= reachX; dx += 16) {
            if (dx == 0 && dy == 0)
                continue;
            for (const Disc& disc :
                 discsOf(field,
                         worker.tiles().cells(id, {wrappingAdd(origin[0], dx), wrappingAdd(origin[1], dy), 0}, frame)))
                if (mayReach(disc, origin, widest))
                    WOGLAC_SIMD(strikeOut)(tries, 0, disc);
        }
    }

    std::array<Disc, kTries> discs;
    u32 count = 0;
    for (int i = 0; i < kTries; ++i) {
        if (tries.isOut[i] != 0)
            continue;
        discs[count] = {tries.x[i], tries.y[i], tries.radius[i]};
        WOGLAC_SIMD(strikeOut)(tries, i, discs[count++]);
    }

    std::byte* tile = allocate(field.tileBytes + sizeof count + count * sizeof(Disc));
    std::fill_n(tile, field.tileBytes, std::byte{});
    ir::storeElement(tile + field.tileBytes, ir::Storage::Word, 0, count);
    std::memcpy(tile + field.tileBytes + sizeof count, discs.data(), count * sizeof(Disc));
    for (const Disc& disc : std::span(discs).first(count)) {
        const auto local = [](float centre, i32 corner) { return toInt32(centre - static_cast<float>(corner)) & 15; };
        ir::storeElement(tile + field.channels[0].offset, ir::Storage::Bit,
                         flatIndexOf({local(disc.x, origin[0]), local(disc.y, origin[1]), 0}), 1);
    }
    summarise(field, tile);
    return tile;
}

} // namespace woglac::engine
#endif
