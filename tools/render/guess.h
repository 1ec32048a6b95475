#pragma once

#include "tools/render/colour.h"

namespace woglac::render {

/// What kind of thing a block is.
enum class Form : u8 {
    Solid,
    Foliage, ///< It casts a shadow, but what lies beneath it is still outdoors.
    Liquid,
    Pane,
    Slight, ///< Much smaller than its block, such as a flower.
};

/// How one value of a field is drawn.
struct Material {
    std::string name;
    Colour colour;
    Form form = Form::Solid;
};

/// Judges by the words in a name such as `block.core.oak_log` or `block.mossyBrick`. The last word that is known says
/// what the thing is, and those before it tint that. A name without any gets a colour of its own, always the same.
Material guessMaterial(std::string name);

/// Colours that stand apart from those with nearby indices.
Colour distinctColour(u32 index);

} // namespace woglac::render
