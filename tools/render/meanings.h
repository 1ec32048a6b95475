#pragma once

#include "compiler/support/types.h"

#include <string>
#include <vector>

/// What the words in the names of blocks say about their looks.
namespace woglac::render {

enum class Kind : u8 {
    // The same as the forms.
    Solid,
    Foliage,
    Liquid,
    Pane,
    Slight,

    Bark,
    Planks,
    Shape,   ///< May be made of anything, and counts as the thing only if no other word does.
    Quality, ///< Says what a thing is like, and likewise.
    Nothing,
};

/// What a kind of tree makes of logs, planks and leaves.
struct Timber {
    u32 bark = 0, planks = 0, leaves = 0;
};

struct Meaning {
    std::string_view words;
    u32 rgb;
    Kind kind = Kind::Solid;
    std::optional<Timber> timber;
};

/// Two words may be known as one, as `tall grass` is, and one by its ending, as `flintstone` is.
std::vector<const Meaning*> meaningsOf(const std::vector<std::string>& words);

} // namespace woglac::render
