#pragma once

#include "compiler/plan/elements.h"
#include "compiler/plan/plan.h"

#include <functional>

namespace woglac::engine {

/// Gives the memory for a new tile of so many bytes. It starts on a cache line.
using Allocator = std::function<std::byte*(std::size_t)>;

/// Gives each of `count` elements one value.
void fill(std::byte* array, ir::Storage storage, std::size_t count, u32 word);

/// Fills in those of a whole tile's summaries that something reads, for these bricks or patches.
void summarise(const ir::Field& field, std::byte* tile, Bricks parts = kAllBricks);
/// The same for one array of a 2D tile.
void summarise(ir::Kind kind, ir::Storage storage, const void* array, ir::PatchSummary& summary);
/// Fills in the bounds of the whole from those of the bricks.
void summariseWhole(ir::Kind kind, ir::BrickSummary& summary);

/// Whether all bricks have one and the same integer.
bool isUniform(const ir::BrickSummary& summary);
/// Fills each brick whose bounds leave it one integer, and gives the others.
Bricks fillSettled(const ir::BrickSummary& summary, ir::Storage storage, std::byte* array);
/// The block that fills a 3D array, if one does.
std::optional<u16> onlyBlockOf(const std::byte* array);

/// `ir::Invocation::layers` for whole bricks.
std::array<u16, kPatches> layersOf(Bricks bricks);

/// Turns a field's channels, which start at `channels`, into the records of a reply.
void encodeRecords(const ir::Output& output, const ir::Field& field, const std::byte* channels, std::byte* records);

} // namespace woglac::engine
