#pragma once

#include "compiler/support/bricks.h"

#include <string_view>

/// Native code that kernels call, and the tables that they read. A kernel names one by its ID and finds its address in
/// a table that the caller hands over, so compiled code holds no address of the process. All are pure.
namespace woglac::native {

constexpr u32 kMostOperands = 8;

/// A rough function strays from the exact one by less than this share of its value, plus 1e-30.
constexpr float kRoughError = 0x1p-11f;

/// The operands and results of some cells. Each array has room for a patch, whose spare lanes may hold anything.
struct Lanes {
    std::array<const u32*, kMostOperands> in;
    std::array<u32*, 2> out;
};

/// Maps `count` cells, at most a patch, to their results.
using Lanewise = void(const Lanes* lanes, u32 count);
/// Fills a buffer from words that are the same for a whole chunk.
using Prepare = void(const u32* args, void* out);

// Each line has the name, the numbers of operands and of results, and the cost for a vector of cells or for the chunk.
// clang-format off
#define WOGLAC_LANEWISE_ROUTINES(X)                                                                                    \
    X(remainder,       2, 1, 60)                                                                                       \
    X(pow,             2, 1, 150)                                                                                      \
    X(cubeOrFourth,    2, 1, 20)                                                                                       \
    X(exp,             1, 1, 70)                                                                                       \
    X(log,             1, 1, 70)                                                                                       \
    X(roughPow,        2, 1, 50)  /* of the base's size. These three are for bounds; see kRoughError */                \
    X(roughExp,        1, 1, 25)                                                                                       \
    X(roughLog,        1, 1, 25)                                                                                       \
    X(atan2,           2, 1, 600)                                                                                      \
    X(sin,             1, 1, 45)                                                                                       \
    X(cos,             1, 1, 45)                                                                                       \
    X(seedBits,        1, 1, 60)                                                                                       \
    X(simplex2D,       3, 1, 90)  /* x, y in cells; seed */                                                            \
    X(simplex3D,       4, 1, 150) /* x, y, z in cells; seed */                                                         \
    X(simplex3DBounds, 8, 2, 20)  /* lowest x, y, z; highest x, y, z; seed; whether wanted */                          \
    X(salted2D,        3, 1, 90)  /* as those three, but the seed also moves the lattice by any number of cells */     \
    X(salted3D,        4, 1, 150)                                                                                      \
    X(salted3DBounds,  8, 2, 20)                                                                                       \
    X(voronoi3D,       5, 1, 500) /* x, y, z in cells; seed; mode */                                                   \
    X(floorRest,       2, 1, 60)  /* of an integer over another, which counts as at least 1 */                         \
    X(perlin2DAt,      4, 1, 150) /* as perlin2D, with floats for x and y */                                           \
    X(perlin3DAt,      5, 1, 200)                                                                                      \
    X(perlin3DAtBounds,8, 2, 20)  /* lowest x, y, z; highest x, y, z; seed; scale, or 0 if not wanted */               \
    X(latticeCell,     2, 1, 20)  /* a coordinate in blocks; scale */                                                  \
    X(latticeFraction, 2, 1, 20)  /* the same */                                                                       \
    X(perlin2D,        4, 1, 30)  /* x, y in blocks; seed; scale */                                                    \
    X(perlin3D,        5, 1, 40)  /* x, y, z in blocks; seed; scale */

#define WOGLAC_PREPARE_ROUTINES(X)                                                                                     \
    X(valueCell,       3, 1, 30)                                                                                       \
    X(perlin2DTile,    4, 1, 30)  /* as perlin2D, for the whole column at x, y */                                      \
    X(perlin3DTile,    7, 1, 30)  /* as perlin3D, for the chunk at x, y, z; then two words of bricks */                \
    X(perlin3DBounds,  7, 1, 30)  /* the same operands */                                                              \
    X(perlin3DCoarse, 10, 1, 30)  /* the same, and the step along each axis */                                         \
    X(voronoiSites,    6, 1, 30)

#define WOGLAC_TABLES(X) X(cellHashes, 0, 1, 0)
// clang-format on

#define WOGLAC_ROUTINES(X) WOGLAC_LANEWISE_ROUTINES(X) WOGLAC_PREPARE_ROUTINES(X) WOGLAC_TABLES(X)

enum class RoutineId : u32 {
#define WOGLAC_ROUTINE(name, ...) name,
    WOGLAC_ROUTINES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
};

struct RoutineInfo {
    std::string_view name;
    u32 operands, results, cost;
};

inline constexpr std::array kRoutines{
#define WOGLAC_ROUTINE(name, ...) RoutineInfo{#name, __VA_ARGS__},
    WOGLAC_ROUTINES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
};

constexpr const RoutineInfo& infoOf(RoutineId id) { return kRoutines[static_cast<u32>(id)]; }

/// What a `Prepare` routine fills.
u32 resultWordsOf(RoutineId id);

/// Where each routine is, in the copy for this CPU.
class Routines {
public:
    Routines();

    Lanewise* lanewise(RoutineId id) const { return at(id).lanewise; }
    Prepare* prepare(RoutineId id) const { return at(id).prepare; }
    const void* table(RoutineId id) const { return at(id).table; }

    /// A `Lanewise` routine for one cell.
    u32 apply(RoutineId id, const std::array<u32, kMostOperands>& operands) const;

private:
    union Address {
        Lanewise* lanewise;
        Prepare* prepare;
        const void* table;
    };

    const Address& at(RoutineId id) const { return addresses_[static_cast<u32>(id)]; }

    std::array<Address, kRoutines.size()> addresses_;
};

/// Each gives the routine of that name.
namespace find {
#define WOGLAC_ROUTINE(name, ...) Lanewise* name();
WOGLAC_LANEWISE_ROUTINES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
#define WOGLAC_ROUTINE(name, ...) Prepare* name();
WOGLAC_PREPARE_ROUTINES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
#define WOGLAC_ROUTINE(name, ...) const void* name();
WOGLAC_TABLES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
} // namespace find

} // namespace woglac::native
