#include "runtime/world/sampling.h"

#include <fmt/format.h>

namespace woglac {

std::string toString(const Box& area) {
    return fmt::format("{} to {}", fmt::join(area.low, ","), fmt::join(area.high, ","));
}

void requireSides(const Box& area, i64 longest, std::string_view task, std::string_view unit) {
    for (int axis = 0; axis < 3; ++axis)
        if (sideOf(area, axis) > longest)
            throw std::runtime_error(fmt::format("the area is {} {} along {}, above the limit of {} for {}",
                                                 sideOf(area, axis), unit, "xyz"[axis], longest, task));
}

Box Lens::samplesIn(const Box& blocks) const {
    Box samples;
    for (int axis = 0; axis < 3; ++axis) {
        const int shift = std::countr_zero(static_cast<u32>(step[axis]));
        samples.low[axis] = blocks.low[axis] >> shift;
        samples.high[axis] = blocks.high[axis] >> shift;
    }
    return samples;
}

ChunkGrid::ChunkGrid(const Box& area) : first(chunkOrigin(area.low)) {
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = (area.high[axis] >> 4) - (area.low[axis] >> 4) + 1;
}

Int3 ChunkGrid::origin(std::size_t column, int layer) const {
    const auto index = static_cast<i32>(column);
    return {first[0] + index % counts[0] * kChunkSide, first[1] + index / counts[0] * kChunkSide,
            first[2] + layer * kChunkSide};
}

Words::Words(engine::Worker& worker, const ir::Output& output, Int3 origin, int component, Bricks bricks) {
    const ir::Field& field = worker.engine().plan().fields[output.field];
    elements_ = worker.tile(output.field, origin, nullptr, bricks) + field.channels[component].offset;
    storage_ = field.channels[component].storage;
    shape_ = field.shape;
}

} // namespace woglac
