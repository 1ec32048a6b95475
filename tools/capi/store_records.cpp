// What a store keeps besides chunks.

#include "compiler/support/text.h"
#include "tools/capi/hosted_store.h"

using namespace woglac;
using namespace woglac::capi;

namespace {

constexpr std::size_t kFirstSettingsSize = offsetof(woglac_settings, difficulty) + sizeof(woglac_settings::difficulty);
constexpr std::size_t kLongestName = 65536;

region::Provider& providerOf(woglac_store* store) { return required(store, "store")->stored.provider(); }

region::PlayerId playerOf(const uint8_t* bytes) {
    region::PlayerId player;
    std::copy_n(required(bytes, "player"), player.size(), player.begin());
    return player;
}

} // namespace

woglac_status woglac_store_get_settings(woglac_store* store, woglac_settings* settings) {
    return guarded([&] {
        const std::size_t size = checkedSize(settings, kFirstSettingsSize, "settings");
        const region::Settings kept = providerOf(store).settings();
        const woglac_settings all{.size = size,
                                  .name = store->keep(kept.name),
                                  .spawn = {kept.spawn[0], kept.spawn[1], kept.spawn[2]},
                                  .time_cycle = kept.timeCycle,
                                  .weather_cycle = kept.weatherCycle,
                                  .raining = kept.raining,
                                  .thundering = kept.thundering,
                                  .time = kept.time,
                                  .rain_time = kept.rainTime,
                                  .thunder_time = kept.thunderTime,
                                  .current_tick = kept.currentTick,
                                  .game_mode = kept.defaultGameMode,
                                  .difficulty = kept.difficulty};
        std::memset(settings, 0, size);
        std::memcpy(settings, &all, std::min(size, sizeof all));
    });
}

woglac_status woglac_store_set_settings(woglac_store* store, const woglac_settings* settings) {
    return guarded([&] {
        const woglac_settings given = readOptions(settings, kFirstSettingsSize, "settings");
        const std::string_view name = required(given.name, "settings.name");
        if (name.size() > kLongestName)
            badArgument("settings.name is longer than the limit of {} bytes", kLongestName);
        providerOf(store).saveSettings({.name = std::string(name),
                                        .spawn = std::to_array(given.spawn),
                                        .time = given.time,
                                        .rainTime = given.rain_time,
                                        .thunderTime = given.thunder_time,
                                        .currentTick = given.current_tick,
                                        .timeCycle = given.time_cycle,
                                        .weatherCycle = given.weather_cycle,
                                        .raining = given.raining,
                                        .thundering = given.thundering,
                                        .defaultGameMode = given.game_mode,
                                        .difficulty = given.difficulty});
    });
}

woglac_status woglac_store_get_player_spawn(woglac_store* store, const uint8_t* player, int32_t* position,
                                            bool* found) {
    return guarded([&] {
        *required(found, "found") = false;
        required(position, "position");
        if (const std::optional<Int3> spawn = providerOf(store).loadPlayerSpawn(playerOf(player))) {
            std::ranges::copy(*spawn, position);
            *found = true;
        }
    });
}

woglac_status woglac_store_set_player_spawn(woglac_store* store, const uint8_t* player, const int32_t* position) {
    return guarded([&] {
        providerOf(store).savePlayerSpawn(
            playerOf(player),
            position != nullptr ? std::optional(Int3{position[0], position[1], position[2]}) : std::nullopt);
    });
}

woglac_status woglac_store_get_user_data(woglac_store* store, void* buffer, size_t capacity, size_t* size) {
    return guarded([&] {
        *required(size, "size") = 0;
        const Bytes data = providerOf(store).userData(store->stored.dimension());
        *size = data.size();
        if (buffer == nullptr && capacity == 0)
            return;
        if (data.size() > capacity)
            badArgument("the user data has {}, and the buffer has {}", counted(data.size(), "byte"), capacity);
        std::ranges::copy(data, static_cast<u8*>(required(buffer, "buffer")));
    });
}

woglac_status woglac_store_set_user_data(woglac_store* store, const void* data, size_t size) {
    return guarded([&] {
        if (size > region::kMaxUserData)
            badArgument("{} bytes of user data exceed the limit of {}", size, region::kMaxUserData);
        providerOf(store).setUserData(store->stored.dimension(), arrayOf(static_cast<const u8*>(data), size, "data"));
    });
}
