#pragma once

#include "tools/world/world.h"

namespace woglac::inspect {

/// Something that can be looked for, one chunk column at a time.
struct Quarry {
    using Report = std::function<void(Int3 position, std::string_view name)>;
    using Finder = std::function<void(Int3 column, const Report&)>;

    std::unique_ptr<engine::Engine> engine;
    std::function<Finder(engine::Worker&)> finderFor;
    i64 reach = 0;                      ///< How many blocks from its column a find may lie.
    const ir::Output* ground = nullptr; ///< Set if finds have no height of their own, but the world has blocks.
};

/// Gives nothing if the world's diagnostics have gained an error. Throws a `std::runtime_error` that says why if the
/// path names no spawn, entry rule, component, biome or 2D Bool.
std::optional<Quarry> quarryAt(World& world, std::string_view path);

} // namespace woglac::inspect
