#pragma once

#include "compiler/support/types.h"

#include <stdexcept>
#include <vector>

/// MagicaVoxel's `.vox` files.
namespace woglac::vox {

/// A scene may show one model many times, so a small file can stand for any number of voxels. This many fill the
/// largest file. The scene's nodes count too, each time they are visited.
constexpr u64 kMaxSceneVoxels = u64{1} << 26;

/// The positions of the voxels of each palette index, in file order.
using Voxels = std::array<std::vector<Int3>, 256>;

/// Says what is wrong with a file, in words that can follow its name and a colon.
struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One model keeps its raw coordinates. Several are flattened through the scene graph and moved so that their lowest
/// corner is the origin; without a scene graph, the first is taken. Throws `FormatError`.
///
/// From edition 2 on, all is as the editor shows it: indices go through the palette's order, a model that the scene
/// shows other than once counts as several, and in version 200 the earlier of two objects that overlap wins.
Voxels read(std::string_view bytes, u32 edition);

/// The colour of each index that `read` gives, as 0xrrggbb. Throws `FormatError`.
std::array<u32, 256> readColours(std::string_view bytes, u32 edition);

} // namespace woglac::vox
