// What people write about blocks outside a source: block mappings, palettes and tables of a game's names.

#include "compiler/plan/block_mapping.h"
#include "compiler/support/block_states.h"
#include "runtime/region/pile/names.h"
#include "tests/fuzz/target.h"
#include "tools/games/naming.h"
#include "tools/games/translation.h"
#include "tools/render/palette.h"

namespace woglac::fuzz {
namespace {

/// Does what an export does before it reads any block.
void nameForEachGame(const std::vector<std::string>& uids, const PairFile& table, Diagnostics& diagnostics) {
    games::Naming naming(table, diagnostics);
    for (const games::Game* game : {&games::luanti(), &games::minecraft()}) {
        const games::Translation translation(*game, uids, naming.chooseBlocks(*game, uids));
        for (const games::State& state : translation.states())
            require(!state.name.empty(), "every block has a name in the game");
    }
    for (const std::string& uid : uids)
        require(!naming.chooseBiome(games::minecraftBiomes(), uid).name.empty(), "every biome has a name in the game");
    naming.warnOfMisspellings();
}

bool runMapping(std::string_view input) {
    Diagnostics diagnostics;
    const BlockMapping mapping = mapBlocks({.blockMappings = {std::string(input)}}, {}, diagnostics).mapping;
    const bool isAccepted = !diagnostics.hasErrors();
    std::vector<std::string> uids(kFixedUids.begin(), kFixedUids.end());
    for (const auto& [uid, id] : mapping) {
        require(isUid(uid) && spellingOf(uid) == uid, "a mapping has each UID in its one spelling");
        uids.push_back(uid);
    }
    nameForEachGame(uids, {}, diagnostics);
    requireUtf8(diagnostics);
    return isAccepted;
}

Inputs mappingSeeds() {
    return {
        "block.dirt=10,block.core.oakLog=11, block.air = 0,",
        "block.oak_stairs[half=top, facing=y+]=2,block.oak_stairs=3,block.log.x=4,block.door[half=upper,open=true]=5",
        "block.tall_grass[half=upper]=65535,block.snow=7,block.snow_block=8,block.ladder.east=9",
        "block.stone=2,block.odd[one]=3,block.odder[=4"};
}

/// The input is read as each kind of table, for a world with just the blocks that it names.
bool runTable(std::string_view input) {
    const auto text = std::make_shared<const std::string>(input);
    Diagnostics ofColours, ofNames;
    const render::Palette palette("palette", text, ofColours);
    for (const PairFile::Pair& pair : palette.file().pairs())
        if (const std::optional<render::Colour> colour = render::parseColour(pair.value))
            require(toString(render::parseColour(toString(*colour)).value()) == toString(*colour),
                    "a colour survives printing");

    const PairFile table(PairFile::kNames, "table", text, ofNames);
    const bool isAccepted = !ofColours.hasErrors() || !ofNames.hasErrors();
    const region::pile::NameTable pileNames(table);
    std::vector<std::string> uids(kFixedUids.begin(), kFixedUids.end());
    for (const PairFile::Pair& pair : table.pairs()) {
        const std::string& uid = uids.emplace_back("block." + pair.name);
        require(table.has(uid) && pileNames.hasPairFor(pileNames.uidOf(pileNames.nameOf(uid))),
                "a table knows each of its names in both directions");
    }
    nameForEachGame(uids, table, ofNames);
    requireUtf8(ofColours);
    requireUtf8(ofNames);
    return isAccepted;
}

Inputs tableSeeds() {
    return {
        "\xef\xbb\xbf# Colours\r\nblock.stone #70757a\r\ncore.grass = rgb(90, 160, 70) // Lawn\r\n\r\nwater: #2050c080",
        "leaves none\ndesert, gold\n\"sand\";\"219 207 163\"\nstairs[facing=x+] #abc\n",
        "block.rock minecraft:stone\nlog minecraft:oak_log[axis=x] # Lying\nbiome.dunes desert\n",
        "stairs[facing=y+,half=top] stairs:stair_wood[param2=20]\n\u201cdoor\u201d\u00a0doors:door_wood_a\n"};
}

} // namespace

const Target kMapping{"mapping", runMapping, mappingSeeds};
const Target kTable{"table", runTable, tableSeeds};

} // namespace woglac::fuzz
