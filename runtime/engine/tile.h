#pragma once

#include "runtime/engine/cache.h"

#include "compiler/plan/elements.h"
#include "compiler/plan/plan.h"

namespace woglac::engine {

/// A tile while it is being filled. It starts on a cache line.
class NewTile {
public:
    explicit NewTile(std::size_t bytes);

    std::byte* data() const { return data_; }
    template <class T>
    T* at(std::size_t offset) const {
        return reinterpret_cast<T*>(data_ + offset);
    }
    Cached finish() &&;

private:
    std::size_t bytes_;
    std::shared_ptr<std::byte[]> owner_;
    std::byte* data_;
};

inline const std::byte* bytesOf(const Cached& tile) { return static_cast<const std::byte*>(tile.value.get()); }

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
