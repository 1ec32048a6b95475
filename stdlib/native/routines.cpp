#include "stdlib/native/routines.h"

#include "compiler/support/floats.h"
#include "stdlib/native/perlin.h"
#include "stdlib/native/voronoi.h"

#include <cassert>

namespace woglac::native {

u32 resultWordsOf(RoutineId id) {
    switch (id) {
    case RoutineId::valueCell: return kWordsIn<ValueCell>;
    case RoutineId::perlin2DTile: return kColumnCells;
    case RoutineId::perlin3DCoarse:
    case RoutineId::perlin3DTile: return kChunkCells;
    case RoutineId::perlin3DBounds: return kWordsIn<PerlinBounds>;
    case RoutineId::voronoiSites: return kWordsIn<VoronoiSites>;
    default: assert(!"it fills no buffer"); return 0;
    }
}

Routines::Routines()
    : addresses_{
#define WOGLAC_LANEWISE(name, ...) Address{.lanewise = find::name()},
#define WOGLAC_PREPARE(name, ...) Address{.prepare = find::name()},
#define WOGLAC_TABLE(name, ...) Address{.table = find::name()},
          WOGLAC_LANEWISE_ROUTINES(WOGLAC_LANEWISE) WOGLAC_PREPARE_ROUTINES(WOGLAC_PREPARE)
              WOGLAC_TABLES(WOGLAC_TABLE)} {
}

u32 Routines::apply(RoutineId id, const std::array<u32, kMostOperands>& operands) const {
    std::array<std::array<u32, kPatchCells>, kMostOperands + 2> arrays{};
    Lanes lanes{.out = {arrays[kMostOperands].data(), arrays[kMostOperands + 1].data()}};
    for (u32 i = 0; i < kMostOperands; ++i) {
        arrays[i][0] = operands[i];
        lanes.in[i] = arrays[i].data();
    }
    lanewise(id)(&lanes, 1);
    return lanes.out[0][0];
}

} // namespace woglac::native
