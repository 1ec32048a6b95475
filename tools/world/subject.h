#pragma once

#include "tools/world/world.h"

/// What an author may ask a tool about: a global variable, or the biome map.
namespace woglac {

/// Names the biome map or, after a namespace's path and a dot, its set of biomes. It is a reserved word, so no variable
/// has such a path.
constexpr std::string_view kBiomePath = "biome";

/// The heights between which the tools look for the ground.
constexpr i32 kLowestGround = -1024, kHighestGround = 1023;

/// Whether a variable has a value of its own at a position.
inline bool isSubject(const ir::Program& program, const ir::Variable& variable) {
    return variable.isGlobal && !program.exprs[variable.value].usesFrame;
}

/// Finds the variable at a path, which may end in `:LINE` to choose among those in bare braces.
/// Throws a `std::runtime_error` that says why if it has no value of its own at a position.
passes::Wanted subjectAt(const ir::Program& program, std::string_view path);

/// The biome at each place, for each set that has any.
std::vector<passes::Wanted> biomeSubjects(const ir::Program& program);

inline Dim dimOf(const ir::Program& program, const passes::Wanted& subject) {
    return subject.expr ? program.exprs[*subject.expr].dim : program.biomeSets[subject.biomeSet].dim;
}

/// The export that is most likely the world itself: `resultBlock`, or else the last export of blocks.
std::optional<passes::Wanted> mainBlocks(const ir::Program& program);

/// What each value of a subject is called, or nothing if it is made of numbers. A block's value is its ID.
std::optional<std::vector<std::string>> valueNames(const World& world, const passes::Wanted& subject);

/// Where a word of a subject's output stands among its `valueNames`. A biome map holds its indices as numbers.
inline u32 nameIndexOf(Type output, u32 word) { return output == Type::Float ? static_cast<u32>(asFloat(word)) : word; }

} // namespace woglac
