#pragma once

#include "compiler/support/geometry.h"
#include "tools/render/image.h"
#include "tools/render/palette.h"
#include "tools/world/world.h"

namespace woglac::render {

enum class View : u8 { Top, Slice, Iso };

constexpr std::string_view nameOf(View view) { return std::array{"top", "slice", "iso"}[static_cast<int>(view)]; }

constexpr int kLargestScale = 64;

struct Request {
    View view = View::Top;
    std::optional<std::string> field; ///< Otherwise the world's blocks.
    std::optional<ir::ExprId> value;  ///< Any expression, for which `field` is then only a name.
    std::optional<Box> area;          ///< Otherwise one around the origin.
    bool hasHeights = false;          ///< Otherwise the area's z is chosen to show the surface.
    std::optional<int> scale;
    std::optional<i32> step; ///< Otherwise 1, unless the area is then too large.
    bool isBare = false;
    int worlds = 1; ///< How many such pictures will stand side by side.
    unsigned threads = 1;
};

struct Picture {
    Image image;
    std::string caption; ///< What was drawn, in one line.
    std::string legend;
};

/// Throws a `std::runtime_error` if the request is past a limit, whatever the program.
void requireDrawable(const Request& request);

/// Gives nothing if the world's diagnostics have gained an error. Throws a `std::runtime_error` if the request does
/// not suit the program.
std::optional<Picture> draw(World& world, const Request& request, const Palette& palette);

} // namespace woglac::render
