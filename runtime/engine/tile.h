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

/// Fills in the `ir::ChannelBounds` that some probe reads.
void measureBounds(const ir::Field& field, std::byte* tile);

/// Copies the cells that a window starting at `shift` within its first tile takes from the tile at `corner`, whose
/// coordinates are each 0 or 1. The tile with the lower x comes first.
void copyIntoWindow(const ir::Field& field, Int3 shift, Int3 corner, const std::byte* tile, std::byte* window);

/// Reads the values of those of a row's `lanes` that lie in the tile at `origin`, and gives the lanes that are left.
u32 gatherFromTile(const std::byte* values, ir::Storage storage, u32 cells, Int3 origin, ir::GatherRow& row, u32 lanes);

/// Turns a field's channels, which start at `channels`, into the records of a reply.
void encodeRecords(const ir::Output& output, const ir::Field& field, const std::byte* channels, std::byte* records);

} // namespace woglac::engine
