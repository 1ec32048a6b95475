#include "stdlib/native/routines.h"

#include "compiler/support/floats.h"
#include "stdlib/native/perlin.h"
#include "stdlib/native/voronoi.h"

#include <cassert>

namespace woglac::native {

u32 resultWordsOf(RoutineId id) {
    switch (id) {
    case RoutineId::valueCell: return kWordsIn<ValueCell>;
    case RoutineId::perlin2D: return kWordsIn<PerlinRows<2>>;
    case RoutineId::perlin3D: return kWordsIn<PerlinRows<3>>;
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

u32 Routines::apply(RoutineId id, const std::array<u32, 4>& operands) const {
    using Lanes = std::array<u32, 16>;
    const Lanes a{operands[0]}, b{operands[1]}, c{operands[2]}, d{operands[3]};
    Lanes out;
    lanewise(id)(a.data(), b.data(), c.data(), d.data(), out.data(), 1);
    return out[0];
}

} // namespace woglac::native
