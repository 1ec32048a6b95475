#include "tools/render/guess.h"

#include "compiler/support/block_states.h"

#include <cmath>
#include <ranges>
#include <vector>

namespace woglac::render {
namespace {

/// The forms, and two more.
enum class Kind : u8 {
    Solid,
    Foliage,
    Liquid,
    Pane,
    Slight,
    Quality, ///< Says what a thing is like, and counts as the thing only if no other word does.
    Nothing,
};

struct Meaning {
    std::string_view words;
    u32 rgb;
    Kind kind = Kind::Solid;
};

constexpr Meaning kMeanings[]{
    {"air undefined void empty", 0, Kind::Nothing},
    {"stone rock andesite", 0x8a8a8c},
    {"cobble cobblestone flagstone pavement", 0x777672},
    {"stonebrick masonry concrete", 0x9a968e},
    {"gravel", 0x948b84},
    {"bedrock basalt obsidian blackstone coal ash", 0x38363d},
    {"slate deepslate shale", 0x4f5563},
    {"tuff", 0x6c6d64},
    {"sculk", 0x0f3540},
    {"granite dripstone stalactite stalagmite", 0x9a7562},
    {"marble quartz plaster chalk limestone diorite bone wool calcite", 0xe6e1d6},
    {"sand", 0xe3d39a},
    {"sandstone", 0xcfb47a},
    {"dirt soil earth", 0x82593a},
    {"mud farmland peat", 0x5e432f},
    {"podzol", 0x6e5a32},
    {"path road", 0xb39a68},
    {"clay", 0x9ea3ad},
    {"brick tile roof terracotta", 0xae5540},
    {"netherrack carpet", 0x96303a},
    {"grass turf", 0x68a844},
    {"moss", 0x55803a},
    {"snow cloud", 0xf1f5f9},
    {"ice", 0xaed2f2},
    {"lava magma fire", 0xff7418},
    {"torch lantern lamp glowstone", 0xffd662},
    {"log wood trunk bark branch root stem", 0x64462a},
    {"plank door fence chest ladder bookshelf table", 0xae8450},
    {"thatch hay straw wheat", 0xd4b654},
    {"cactus cabbage melon", 0x4c9444},
    {"mushroom", 0xc0584a},
    {"pumpkin", 0xdd8424},
    {"spawner", 0x3a2f58},
    {"leaf leave foliage needle hedge", 0x3a8232, Kind::Foliage},
    {"water", 0x2f6fd0, Kind::Liquid},
    {"glass window", 0xc4e4f0, Kind::Pane},
    {"smoke cobweb web fog", 0xd8d8dc, Kind::Slight},
    {"tallgrass shortgrass fern reed vine sapling plant bush shrub kelp seaweed seagrass", 0x4e9236, Kind::Slight},
    {"deadbush", 0x8a6a3a, Kind::Slight},
    {"flower poppy rose tulip", 0xe23c3c, Kind::Slight},
    {"dandelion sunflower", 0xfadc3c, Kind::Slight},
    {"daisy lily", 0xffffff, Kind::Slight},
    {"cornflower orchid", 0x5a78f0, Kind::Slight},
    {"iron steel metal", 0xd0b8a4, Kind::Quality},
    {"gold yellow sulfur", 0xf2c630, Kind::Quality},
    {"copper amber orange rust", 0xe08a2c, Kind::Quality},
    {"diamond crystal cyan", 0x5ce0dc, Kind::Quality},
    {"emerald green lime mossy jungle", 0x42963c, Kind::Quality},
    {"ruby redstone red maple", 0xcc3c24, Kind::Quality},
    {"lapis sapphire blue", 0x2e52c4, Kind::Quality},
    {"amethyst purple magenta", 0x9450c4, Kind::Quality},
    {"pink cherry", 0xf0a4c0, Kind::Quality},
    {"white light pale snowy frozen silver", 0xeceff2, Kind::Quality},
    {"black dark deep cracked burnt", 0x2c2c30, Kind::Quality},
    {"gray grey", 0x84848a, Kind::Quality},
    {"brown dead", 0x7a5634, Kind::Quality},
    {"dry acacia", 0xc2b64c, Kind::Quality},
    {"birch", 0xb8cc78, Kind::Quality},
    {"spruce pine fir", 0x1c4636, Kind::Quality},
    {"elm elder", 0x56962c, Kind::Quality},
    {"ore", 0xc09470, Kind::Quality},
};

/// In lower case. A word ends at a dot, an underscore or a digit, and before a capital that follows a small letter.
std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words(1);
    unsigned char previous = 0;
    for (unsigned char c : name) {
        if (!words.back().empty() && (!std::isalpha(c) || (std::isupper(c) && std::islower(previous))))
            words.emplace_back();
        if (std::isalpha(c))
            words.back() += static_cast<char>(std::tolower(c));
        previous = c;
    }
    return words;
}

const Meaning* meaningOf(std::string_view word) {
    for (const Meaning& meaning : kMeanings)
        for (const auto part : std::views::split(meaning.words, ' '))
            if (word == std::string_view(part.begin(), part.end()))
                return &meaning;
    return word.ends_with('s') ? meaningOf(word.substr(0, word.size() - 1)) : nullptr;
}

/// Two words may be known as one, as `tall grass` is, and one as two, as `oaklog` is.
std::vector<const Meaning*> meaningsOf(const std::vector<std::string>& words) {
    constexpr std::size_t kShortestPart = 3, kLongestPart = 12;
    std::vector<const Meaning*> meanings;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        const Meaning* meaning = i + 1 < words.size() ? meaningOf(words[i] + words[i + 1]) : nullptr;
        i += meaning != nullptr;
        for (std::size_t size = std::min(word.size(), kLongestPart); !meaning && size >= kShortestPart; --size) {
            meaning = meaningOf(word.substr(word.size() - size));
            // A stair is not made of air.
            if (meaning && size < word.size() && (meaning->kind == Kind::Nothing || meaning->kind == Kind::Quality))
                meaning = nullptr;
        }
        if (meaning)
            meanings.push_back(meaning);
    }
    return meanings;
}

u8 alphaOf(Kind kind) {
    switch (kind) {
    case Kind::Nothing: return 0;
    case Kind::Liquid:
    case Kind::Pane: return 110;
    case Kind::Slight: return 130;
    default: return 255;
    }
}

} // namespace

Material guessMaterial(std::string name) {
    std::vector<const Meaning*> meanings = meaningsOf(wordsOf(withoutStates(name)));
    // Only a name that says nothing else is invisible: `voidStone` and `emptyChest` are not.
    if (std::ranges::any_of(meanings, [](const Meaning* meaning) { return meaning->kind != Kind::Nothing; }))
        std::erase_if(meanings, [](const Meaning* meaning) { return meaning->kind == Kind::Nothing; });
    if (meanings.empty()) {
        u32 hash = 0;
        for (unsigned char c : withoutStates(name))
            hash = hash * 31 + c;
        return {std::move(name), distinctColour(hash % 4096)};
    }
    // Qualities go first, and each kind keeps its order.
    for (auto front = meanings.begin(), at = front; at != meanings.end(); ++at)
        if ((*at)->kind == Kind::Quality)
            std::rotate(front++, at, at + 1);
    const Meaning& thing = *meanings.back();
    meanings.pop_back();
    Colour colour = Colour::of(thing.rgb);
    for (const Meaning* tint : meanings)
        colour = blend(colour, Colour::of(tint->rgb), 0.6f);
    colour.alpha = alphaOf(thing.kind);
    return {std::move(name), colour, thing.kind < Kind::Quality ? static_cast<Form>(thing.kind) : Form::Solid};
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
