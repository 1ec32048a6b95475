#include "tools/render/guess.h"

#include "compiler/support/block_states.h"
#include "compiler/support/text.h"
#include "tools/render/meanings.h"

#include <cmath>

namespace woglac::render {
namespace {

u8 alphaOf(Kind kind) {
    switch (kind) {
    case Kind::Nothing: return 0;
    case Kind::Liquid:
    case Kind::Pane: return 110;
    case Kind::Slight: return 130;
    default: return 255;
    }
}

/// The last word that names a material, or else a shape, or else a quality.
const Meaning* takeThing(std::vector<const Meaning*>& meanings) {
    const auto weight = [](const Meaning* meaning) {
        return meaning->kind < Kind::Shape ? 2 : meaning->kind == Kind::Shape ? 1 : 0;
    };
    const auto last = std::ranges::max_element(meanings.rbegin(), meanings.rend(), {}, weight);
    const Meaning* thing = *last;
    meanings.erase(std::prev(last.base()));
    return thing;
}

/// A shape takes the colour of what it is said to be made of, and a tree's part that of the tree.
std::optional<u32> ownColour(Kind thing, const Meaning& word) {
    if (!word.timber)
        return thing == Kind::Shape ? std::optional(word.rgb) : std::nullopt;
    switch (thing) {
    case Kind::Bark: return word.timber->bark;
    case Kind::Foliage: return word.timber->leaves;
    case Kind::Planks:
    case Kind::Shape: return word.timber->planks;
    default: return std::nullopt;
    }
}

} // namespace

Material guessMaterial(std::string name) {
    std::vector<const Meaning*> meanings = meaningsOf(wordsInName(stemOf(name)));
    // Only a name that says nothing else is invisible: `voidStone` and `emptyChest` are not.
    if (std::ranges::any_of(meanings, [](const Meaning* meaning) { return meaning->kind != Kind::Nothing; }))
        std::erase_if(meanings, [](const Meaning* meaning) { return meaning->kind == Kind::Nothing; });
    if (meanings.empty()) {
        u32 hash = 0;
        for (unsigned char c : stemOf(name))
            hash = hash * 31 + c;
        return {std::move(name), distinctColour(hash % 4096)};
    }
    const Meaning& thing = *takeThing(meanings);
    Colour colour = Colour::of(thing.rgb);
    for (const Meaning* word : meanings)
        if (const std::optional<u32> rgb = ownColour(thing.kind, *word))
            colour = Colour::of(*rgb);
    for (const Meaning* word : meanings)
        if (word->kind != Kind::Shape && !ownColour(thing.kind, *word))
            colour = blend(colour, Colour::of(word->rgb), 0.6f);
    colour.alpha = alphaOf(thing.kind);
    return {std::move(name), colour, thing.kind < Kind::Bark ? static_cast<Form>(thing.kind) : Form::Solid};
}

Colour distinctColour(u32 index) {
    // Steps of the golden ratio round the wheel keep hues apart, and three brightnesses part those that come close.
    const float hue = std::fmod(0.3f + static_cast<float>(index) * 0.618034f, 1.0f) * 6;
    const float brightness = std::array{205.0f, 240.0f, 160.0f}[index % 3];
    const auto channel = [&](float offset) {
        const float k = std::fmod(offset + hue, 6.0f);
        return brightness * (1 - 0.58f * std::clamp(std::min(k, 4 - k), 0.0f, 1.0f));
    };
    return Light{channel(5), channel(3), channel(1)}.rounded();
}

} // namespace woglac::render
