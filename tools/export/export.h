#pragma once

#include "tools/export/source.h"
#include "tools/world/world.h"

namespace woglac::exporting {

enum class Format : u8 { Luanti, Anvil, Schematic, Vox };

struct Request {
    Format format = Format::Luanti;
    std::string target;
    bool overwrites = false;

    std::optional<std::string> blocks; ///< The name of an export, by default the world's main one.
    std::optional<std::string> biomes; ///< The path of a variable, or of a biome map.
    std::optional<std::string> names, palette;
    std::optional<i32> lift;

    Source::Options source;
    StoreOptions store; ///< Without a path, there is none.
};

struct Outcome {
    i32 lift = 0;
    std::optional<Int3> spawn;
    std::string doubts;    ///< See `games::Naming`.
    std::string component; ///< For a `.vox` file, a component that includes it.
};

/// Throws a `std::runtime_error` if the format cannot hold the area.
void check(const Request& request);

/// Writes all or nothing. Gives nothing if the world's diagnostics or those of the `tables` have gained an error.
/// Throws `Interrupted`, or a `std::runtime_error` for any other failure.
std::optional<Outcome> run(World& world, const Request& request, Diagnostics& tables);

} // namespace woglac::exporting
