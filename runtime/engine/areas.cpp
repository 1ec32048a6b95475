#include "runtime/engine/areas.h"

namespace woglac::engine {
namespace {

float distanceTo(const Box& box, Int3 position) {
    const auto gap = [&](int axis) {
        return position[axis] - std::clamp(position[axis], box.low[axis], box.high[axis]);
    };
    return std::sqrt(static_cast<float>(gap(0) * gap(0) + gap(1) * gap(1)));
}

float leastDistance(std::span<const Box> boxes, Int3 position, float reach) {
    for (const Box& box : boxes)
        reach = std::min(reach, distanceTo(box, position));
    return reach;
}

float floorAt(std::span<const Box> boxes, Int3 position, double reach) {
    std::optional<i32> under;
    double sum = 0, total = 0;
    for (const Box& box : boxes) {
        const double distance = distanceTo(box, position);
        if (distance == 0) {
            under = box.low[2];
        } else if (distance < reach) {
            const double root = (reach - distance) / distance;
            sum += root * root * box.low[2];
            total += root * root;
        }
    }
    return under ? static_cast<float>(*under) : total > 0 ? static_cast<float>(sum / total) : 0;
}

} // namespace

void measureAreas(const ir::Areas& areas, std::span<const Box> boxes, Int3 origin, float* values) {
    const auto reach = static_cast<float>(areas.reach);
    const bool isFloor = areas.measure == ir::Areas::kFloor;
    if (boxes.empty()) {
        std::fill_n(values, kColumnCells, isFloor ? 0 : reach);
        return;
    }
    for (i32 cell = 0; cell < kColumnCells; ++cell) {
        const Int3 position = origin + Int3{cell % kChunkSide, cell / kChunkSide, 0};
        values[flatIndexOf(position)] =
            isFloor ? floorAt(boxes, position, reach) : leastDistance(boxes, position, reach);
    }
}

} // namespace woglac::engine
