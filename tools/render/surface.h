#pragma once

#include "tools/render/scene.h"

namespace woglac::render {

/// The heights at which something is first met under open air, going down.
struct Surface {
    i32 lowest; ///< Under any water.
    i32 highest;
    bool isOpen; ///< Otherwise the field reaches the top of the search, as a cave world or a bare noise does.
};

/// Looks at the area's columns, whatever its heights, in every `stride`-th chunk along x and y.
std::optional<Surface> findSurface(Crew& crew, const Scene& scene, Box area, int stride);

} // namespace woglac::render
