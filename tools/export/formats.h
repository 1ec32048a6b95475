#pragma once

#include "tools/export/draft.h"
#include "tools/export/source.h"
#include "tools/games/translation.h"
#include "tools/render/guess.h"

/// Each `check` throws a `std::runtime_error` if its format cannot hold an area, and its `write` needs one that passed.
/// A `lift` is what is added to z to give the game's Y. It is a multiple of 16.
namespace woglac::exporting {

void checkLuanti(const Box& area, i32 lift);
/// Gives the block where players start.
Int3 writeLuanti(Source& source, const games::Translation& translation, i32 lift, const Draft& draft);

/// Where an Anvil world's biomes come from.
struct Biomes {
    const ir::Output* output = nullptr; ///< Null for plains everywhere.
    /// The game's name for one of its values. Any thread may call it.
    std::function<std::string_view(u32 word)> nameOf;
};

/// The smallest that brings the area's heights into Minecraft's.
i32 liftForAnvil(const Box& area);
void checkAnvil(const Box& area, i32 lift);
/// Gives the block where players start.
Int3 writeAnvil(Source& source, const games::Translation& translation, i32 lift, const Biomes& biomes,
                const Draft& draft);

void checkSchematic(const Box& area);
void writeSchematic(Source& source, const games::Translation& translation, const Draft& draft);

void checkVox(const Box& area);
/// `materials` are by ID. Gives the source of a component that includes the file, and has the area's lowest block as
/// its node `corner`.
std::string writeVox(Source& source, const std::vector<render::Material>& materials, const Draft& draft);

} // namespace woglac::exporting
