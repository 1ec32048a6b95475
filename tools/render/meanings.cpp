#include "tools/render/meanings.h"

#include "compiler/support/text.h"

#include <map>

namespace woglac::render {
namespace {

constexpr Meaning kMeanings[]{
    {"air undefined void empty barrier", 0, Kind::Nothing},
    // Rock and soil.
    {"stone rock andesite gneiss schist furnace dispenser dropper observer piston lodestone", 0x8a8a8c},
    {"cobble cobblestone flagstone pavement", 0x777672},
    {"stonebrick masonry concrete", 0x9a968e},
    {"gravel", 0x948b84},
    {"bedrock basalt obsidian blackstone coal ash gabbro netherite anvil cauldron hopper", 0x38363d},
    {"slate deepslate shale", 0x4f5563},
    {"tuff", 0x6c6d64},
    {"sculk", 0x0f3540},
    {"granite dripstone stalactite stalagmite desertstone desertcobble desertstonebrick", 0x9a7562},
    {"marble quartz plaster chalk limestone dolomite diorite bone wool calcite gypsum salt cotton", 0xe6e1d6},
    {"sand sponge", 0xe3d39a},
    {"sandstone endstone travertine", 0xcfb47a},
    {"dirt soil earth loam", 0x82593a},
    {"mud farmland peat permafrost soulsand soulsoil debris", 0x5e432f},
    {"podzol litter", 0x6e5a32},
    {"mycelium", 0x6f6265},
    {"path road", 0xb39a68},
    {"clay silt", 0x9ea3ad},
    {"brick tile roof terracotta pot", 0xae5540},
    {"netherrack nylium carpet bed tnt wart", 0x96303a},
    {"netherbrick", 0x30181c},
    {"prismarine", 0x63a598},
    {"purpur chorus shulker", 0xa97da9},
    {"coral", 0xd0708a},
    {"snow cloud", 0xf1f5f9},
    {"ice icicle glacier", 0xaed2f2},
    {"lava magma fire campfire", 0xff7418},
    {"torch lantern lamp glowstone shroomlight candle bell firefly", 0xffd662},
    {"spawner", 0x3a2f58},
    {"rail", 0x7d7265, Kind::Slight},
    {"water", 0x2f6fd0, Kind::Liquid},
    {"glass window", 0xc4e4f0, Kind::Pane},
    {"smoke cobweb web fog", 0xd8d8dc, Kind::Slight},
    // What grows.
    {"grass turf", 0x68a844},
    {"moss", 0x55803a},
    {"log tree wood trunk bark branch root stem hyphae", 0x64462a, Kind::Bark},
    {"plank mosaic chest barrel ladder bookshelf table lectern composter scaffolding", 0xae8450, Kind::Planks},
    {"leaf leave foliage needle hedge azalea", 0x3a8232, Kind::Foliage},
    {"thatch hay straw wheat beehive", 0xd4b654},
    {"cactus cabbage melon slime", 0x4c9444},
    {"mushroom fungus apple", 0xc0584a},
    {"pumpkin honey honeycomb", 0xdd8424},
    {"lilypad waterlily", 0x2f7d32},
    {"tallgrass shortgrass junglegrass marramgrass fern reed vine sapling plant bush shrub kelp seaweed seagrass "
     "papyrus "
     "sugarcane lichen dripleaf crop carrot potatoe beetroot sprout",
     0x4e9236, Kind::Slight},
    {"deadbush", 0x8a6a3a, Kind::Slight},
    {"flower poppy rose tulip", 0xe23c3c, Kind::Slight},
    {"dandelion sunflower", 0xfadc3c, Kind::Slight},
    {"daisy lily bluet", 0xffffff, Kind::Slight},
    {"cornflower orchid geranium", 0x5a78f0, Kind::Slight},
    {"allium lilac peony viola lavender petal", 0xc08ae0, Kind::Slight},
    // Trees.
    {"oak", 0x56883a, Kind::Quality, Timber{0x64462a, 0xae8450, 0x3a8232}},
    {"darkoak", 0x2c5a26, Kind::Quality, Timber{0x3c2e1a, 0x4a3018, 0x2c6426}},
    {"birch aspen", 0xb8cc78, Kind::Quality, Timber{0xd2d0c4, 0xc8b57c, 0x86ae5c}},
    {"spruce pine fir", 0x1c4636, Kind::Quality, Timber{0x3e2a16, 0x735531, 0x285e34}},
    {"jungle palm", 0x42963c, Kind::Quality, Timber{0x55441a, 0xa07350, 0x3f9038}},
    {"acacia", 0xc2b64c, Kind::Quality, Timber{0x676157, 0xa85a32, 0x8ca142}},
    {"mangrove", 0x5a8a30, Kind::Quality, Timber{0x544329, 0x763631, 0x5a8a30}},
    {"cherry", 0xf0a4c0, Kind::Quality, Timber{0x37212c, 0xe2b2ac, 0xe8a8c4}},
    {"maple", 0xcc3c24, Kind::Quality, Timber{0x5e4630, 0xc9a070, 0xb85028}},
    {"elm elder willow beech", 0x56962c, Kind::Quality, Timber{0x5e4e38, 0xb08c5c, 0x4b8e2e}},
    {"crimson", 0x9c1c28, Kind::Quality, Timber{0x5d1a1e, 0x6e3048, 0x9c1c28}},
    {"warped", 0x167e86, Kind::Quality, Timber{0x3a3a4e, 0x2b6963, 0x167e86}},
    {"bamboo", 0x6c9a2c, Kind::Quality, Timber{0x7f903a, 0xc2ad50, 0x5d9024}},
    // Shapes.
    {"stair slab fence gate door trapdoor sign button plate post", 0xae8450, Kind::Shape},
    {"wall pillar", 0x8a8a8c, Kind::Shape},
    {"bar chain", 0x6c6e72, Kind::Shape},
    {"pane", 0xc4e4f0, Kind::Shape},
    // Metals, gems and colours.
    {"iron steel metal tin", 0xd0b8a4, Kind::Quality},
    {"gold yellow sulfur mese", 0xf2c630, Kind::Quality},
    {"copper bronze amber orange rust", 0xe08a2c, Kind::Quality},
    {"diamond crystal cyan oxidized weathered", 0x5ce0dc, Kind::Quality},
    {"emerald green lime mossy", 0x42963c, Kind::Quality},
    {"ruby redstone red", 0xcc3c24, Kind::Quality},
    {"lapis sapphire blue", 0x2e52c4, Kind::Quality},
    {"amethyst purple violet magenta", 0x9450c4, Kind::Quality},
    {"pink", 0xf0a4c0, Kind::Quality},
    {"white light pale snowy frozen silver", 0xeceff2, Kind::Quality},
    {"black dark deep cracked burnt", 0x2c2c30, Kind::Quality},
    {"gray grey", 0x84848a, Kind::Quality},
    {"brown dead", 0x7a5634, Kind::Quality},
    {"dry", 0xc2b64c, Kind::Quality},
    {"ore", 0xc09470, Kind::Quality},
};

const Meaning* meaningOf(std::string_view word) {
    static const auto kByWord = [] {
        std::map<std::string_view, const Meaning*> byWord;
        for (const Meaning& meaning : kMeanings)
            for (const std::string_view one : splitAt(' ', meaning.words))
                byWord.emplace(one, &meaning);
        return byWord;
    }();
    auto found = kByWord.find(word);
    if (found == kByWord.end() && word.ends_with('s'))
        found = kByWord.find(word.substr(0, word.size() - 1));
    return found == kByWord.end() ? nullptr : found->second;
}

/// Adds the meaning of a word's ending, after that of its start if it has one.
void addCompound(std::string_view word, std::vector<const Meaning*>& meanings) {
    constexpr std::size_t kShortestPart = 3, kLongestPart = 12;
    // Luanti has `goldblock` and `snowblock`.
    if (const Meaning* whole = word.ends_with("block") ? meaningOf(word.substr(0, word.rfind("block"))) : nullptr)
        return meanings.push_back(whole);
    for (std::size_t size = std::min(word.size(), kLongestPart); size >= kShortestPart; --size) {
        const Meaning* ending = meaningOf(word.substr(word.size() - size));
        // A chair is not made of air, nor a shore of ore.
        if (ending == nullptr || ending->kind >= Kind::Quality)
            continue;
        if (const Meaning* start = meaningOf(word.substr(0, word.size() - size)))
            meanings.push_back(start);
        return meanings.push_back(ending);
    }
}

} // namespace

std::vector<const Meaning*> meaningsOf(const std::vector<std::string>& words) {
    std::vector<const Meaning*> meanings;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const Meaning* pair = i + 1 < words.size() ? meaningOf(words[i] + words[i + 1]) : nullptr;
        if (const Meaning* meaning = pair != nullptr ? pair : meaningOf(words[i]))
            meanings.push_back(meaning);
        else
            addCompound(words[i], meanings);
        i += pair != nullptr ? 1 : 0;
    }
    return meanings;
}

} // namespace woglac::render
