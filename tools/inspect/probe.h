#pragma once

#include "tools/world/world.h"

namespace woglac::inspect {

/// The variables at `paths` or, without any, all that have a value at each position. The biomes follow.
std::vector<passes::Wanted> probedSubjects(const ir::Program& program, const std::vector<std::string>& paths = {});

struct Reading {
    std::string name, type, dim, value; ///< A biome has no type.
};

/// The worker's engine has an output for each subject.
std::vector<Reading> readingsAt(const World& world, std::span<const passes::Wanted> subjects, engine::Worker& worker,
                                Int3 position);

/// A table of the readings at one block. Gives nothing if the world's diagnostics have gained an error.
std::optional<std::string> probe(World& world, Int3 position, const std::vector<std::string>& paths);

} // namespace woglac::inspect
