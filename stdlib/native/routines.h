#pragma once

#include "compiler/support/types.h"

#include <string_view>

/// Native code that kernels call, and the tables that they read. A kernel names one by its ID and finds its address in
/// a table that the caller hands over, so compiled code holds no address of the process. All are pure.
namespace woglac::native {

/// Maps `count` cells of up to four operands to one result each. All five arrays have room for a multiple of 16.
using Lanewise = void(const u32* a, const u32* b, const u32* c, const u32* d, u32* out, u32 count);
/// Fills a buffer from words that are the same for a whole chunk.
using Prepare = void(const u32* args, void* out);

// The name, and the number of operands, and the cost for a vector of cells or for the chunk.
#define WOGLAC_LANEWISE_ROUTINES(X)                                                                                    \
    X(remainder, 2, 60)                                                                                                \
    X(pow, 2, 60)                                                                                                      \
    X(cubeOrFourth, 2, 60)                                                                                             \
    X(exp, 1, 60)                                                                                                      \
    X(log, 1, 60)                                                                                                      \
    X(atan2, 2, 60)                                                                                                    \
    X(farSin, 1, 60)                                                                                                   \
    X(farCos, 1, 60)                                                                                                   \
    X(seedBits, 1, 60)

#define WOGLAC_PREPARE_ROUTINES(X)                                                                                     \
    X(valueCell, 3, 30)                                                                                                \
    X(perlin2D, 5, 30)                                                                                                 \
    X(perlin3D, 5, 30)                                                                                                 \
    X(voronoiSites, 5, 30)

#define WOGLAC_TABLES(X) X(cellHashes, 0, 0)

#define WOGLAC_ROUTINES(X) WOGLAC_LANEWISE_ROUTINES(X) WOGLAC_PREPARE_ROUTINES(X) WOGLAC_TABLES(X)

enum class RoutineId : u32 {
#define WOGLAC_ROUTINE(name, ...) name,
    WOGLAC_ROUTINES(WOGLAC_ROUTINE)
#undef WOGLAC_ROUTINE
};

struct RoutineInfo {
    std::string_view name;
    u32 operands, cost;
};

inline constexpr std::array kRoutines{
#define WOGLAC_ROUTINE(name, operands, cost) RoutineInfo{#name, operands, cost},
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
    u32 apply(RoutineId id, const std::array<u32, 4>& operands) const;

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
