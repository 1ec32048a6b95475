// The calls that give a world in the blocks of a game that exists.

#include "tools/capi/hosted_world.h"
#include "tools/games/naming.h"
#include "tools/games/spawn.h"

using namespace woglac;
using namespace woglac::capi;

struct woglac_game {
    std::shared_ptr<HostedWorld> hosted;
    u32 output;
    games::Translation translation;
    std::string report;
    std::deque<std::string> properties;
    std::vector<woglac_state> states;

    games::BlockReader reader() const {
        return games::BlockReader([this](Int3 origin, std::byte* payload) {
            return hosted->generator().generate(output, origin, {}, payload);
        });
    }
};

namespace {

const games::Game& gameNamed(std::string_view name) {
    if (name != "luanti" && name != "minecraft")
        badArgument("the game '{}' is not luanti or minecraft", name);
    return name == "luanti" ? games::luanti() : games::minecraft();
}

PairFile tableOf(const woglac_source* source, Diagnostics& diagnostics) {
    if (source == nullptr)
        return {};
    if (source->size > kMaxPairFileMiB << 20)
        badArgument("the table is larger than the limit of {} MiB", kMaxPairFileMiB);
    const std::span text = arrayOf(source->text, source->size, "names->text");
    return {PairFile::kNames, required(source->name, "names->name"),
            std::make_shared<std::string>(text.begin(), text.end()), diagnostics};
}

Box boxOf(const woglac_bounds* bounds) {
    const auto& [low, high] = *required(bounds, "box");
    for (int axis = 0; axis < 3; ++axis)
        if (low[axis] > high[axis])
            badArgument("the box's low corner is above its high one along {}", "xyz"[axis]);
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

} // namespace

woglac_status woglac_game_open(woglac_world* world, const woglac_export* what, const char* name,
                               const woglac_source* names, woglac_game** game) {
    return guarded([&] {
        *required(game, "game") = nullptr;
        const std::shared_ptr<HostedWorld>& hosted = required(world, "world")->hosted;
        const u32 output = hosted->indexOf(what);
        if (what->type != WOGLAC_TYPE_BLOCK)
            badArgument("'{}' is a {}, and a game needs a Block", what->name, nameOf(hosted->outputs()[output].type));
        const games::Game& chosen = gameNamed(required(name, "name"));

        Diagnostics diagnostics;
        const PairFile table = tableOf(names, diagnostics);
        games::Naming naming(table, diagnostics);
        const std::vector<std::string> uids = uidsById(hosted->world().blocks().mapping);
        const std::vector<games::Choice> choices = naming.chooseBlocks(chosen, uids);
        naming.warnOfMisspellings();
        if (diagnostics.hasErrors())
            throw Refusal(WOGLAC_ERROR_PROGRAM, diagnostics.toString());

        auto opened = std::make_unique<woglac_game>(woglac_game{
            hosted, output, {chosen, uids, choices}, diagnostics.toString() + naming.doubts([](u16) { return true; })});
        for (const games::State& state : opened->translation.states())
            opened->states.push_back(
                {state.name.c_str(), opened->properties.emplace_back(games::toString("", state.properties)).c_str()});
        *game = opened.release();
    });
}

void woglac_game_free(woglac_game* game) { delete game; }

const woglac_state* woglac_game_state_at(const woglac_game* game, size_t index) {
    return game != nullptr && index < game->states.size() ? &game->states[index] : nullptr;
}

const char* woglac_game_report(const woglac_game* game) { return game != nullptr ? game->report.c_str() : ""; }

woglac_status woglac_game_generate(woglac_game* game, const woglac_bounds* box, uint16_t* states, size_t capacity) {
    return guarded([&] {
        games::BlockReader reader = required(game, "game")->reader();
        const Box wanted = boxOf(box);
        required(states, "states");
        if (wanted.volume() > static_cast<double>(capacity))
            badArgument("the box has {:.0f} blocks, and there is room for {}", wanted.volume(), capacity);
        std::ranges::copy(game->translation.read(reader, wanted, wanted).cells, states);
    });
}

woglac_status woglac_game_find_spawn(woglac_game* game, const woglac_bounds* box, int32_t* feet) {
    return guarded([&] {
        games::BlockReader reader = required(game, "game")->reader();
        const Box area = boxOf(box);
        required(feet, "feet");
        if (sideOf(area, 2) > games::kTallestSpawnSearch)
            badArgument("the box is {} blocks tall, above the limit of {}", sideOf(area, 2),
                        games::kTallestSpawnSearch);
        std::ranges::copy(findSpawn(game->translation, reader, area), feet);
    });
}
