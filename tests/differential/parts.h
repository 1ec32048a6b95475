#pragma once

#include "tests/differential/program_writer.h"

// The parts of a random program, one a file. Each builds on the symbols that those before it have added to the globals.

namespace woglac::test {

/// Adds the built-ins that need no frame, and writes `x`, `y` and `z`, which count from `home`. The program is asked
/// for the 32 by 32 by 48 blocks from there, among others; `$spot` is one of them, and `$level` is the z of `home`.
void writePreamble(ProgramWriter& writer, Int3 home);

/// Adds what release 1.0 lacked, and picks an edition.
void writeAdditions(ProgramWriter& writer);

/// Biomes without a grid, whose blends then count among `$noise3D`.
void writeBiomeSet(ProgramWriter& writer);

/// Functions with arbitrary bodies, some of which sample their arguments.
void writeFunctions(ProgramWriter& writer, int count);

/// Variables with arbitrary values, of all types and dimensionalities.
void writeVariables(ProgramWriter& writer, int count, u32 exportPercent);

/// A stored value for each chunk column, from which windows and routines also start.
void writePerChunkValue(ProgramWriter& writer);

/// Biomes with 2D and 3D params, whose blends then count among `$noise2D` and `$noise3D`.
void writeBiomes(ProgramWriter& writer);

/// Exports that each hang on the bounds of one or two operations, or on whether a noise may be skipped.
void writeBoundsTraps(ProgramWriter& writer);

/// A `$height` at about z = 25.
void writeHeight(ProgramWriter& writer);

/// Densities, caves, ores and soil round `$height`. Returns the name of the Block that has them all.
std::string writeTerrain(ProgramWriter& writer);

/// Spawns on `$height` that share params and read each other. Returns their names, which start with `spawned`.
std::vector<std::string> writeStructures(ProgramWriter& writer, int count);

} // namespace woglac::test
