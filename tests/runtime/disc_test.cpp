#include "runtime/world/disc.h"

#include <gtest/gtest.h>

#include <cmath>

namespace woglac {
namespace {

TEST(ChunkDisc, GoesNearestFirstInTilesThatAreSmallForTheirDistance) {
    const Disc disc{100, -37, 3000};
    const ChunkDisc chunks(disc, disc.bounds(0, 31));
    double farthest = 0;
    u64 count = 0;
    for (u64 index = 0; index < chunks.tileCount(); ++index) {
        const ChunkGrid tile = chunks.tile(index);
        for (std::size_t column = 0; column < tile.columnCount(); ++column) {
            if (const Int3 origin = tile.origin(column, 0); chunks.hasColumn(origin)) {
                const double distance = std::sqrt(disc.distanceTo(chunkBox(origin)));
                ASSERT_LE(farthest, 1.36 * distance);
                farthest = std::max(farthest, distance);
                count += 2;
            }
        }
    }
    EXPECT_EQ(count, chunks.chunkCount());
    EXPECT_NEAR(static_cast<double>(count), 2 * M_PI * 3000 * 3000 / 256, 2000);
}

TEST(ChunkDisc, EndsWithTheWorld) {
    const Disc disc{INT32_MAX, INT32_MIN, 16};
    EXPECT_EQ(ChunkDisc(disc, disc.bounds(0, 0)).chunkCount(), 3U);
}

} // namespace
} // namespace woglac
