#include "runtime/region/pile/settings.h"

#include <algorithm>
#include <variant>

namespace woglac::region::pile {
namespace {

constexpr u8 kEnd = 0;
constexpr u8 kCompound = 10;

using Setting = std::variant<bool*, i32*, i64*, std::string*>;
/// The NBT type of each alternative of Setting.
constexpr std::array<u8, 4> kTagTypes{1, 3, 4, 8};

struct Tag {
    std::string_view name;
    Setting setting;

    u8 type() const { return kTagTypes.at(setting.index()); }
};

std::vector<Tag> tagsOf(Settings& settings) {
    return {{"name", &settings.name},
            {"spawnX", &settings.spawn[0]},
            {"spawnY", &settings.spawn[2]},
            {"spawnZ", &settings.spawn[1]},
            {"time", &settings.time},
            {"timeCycle", &settings.timeCycle},
            {"rainTime", &settings.rainTime},
            {"raining", &settings.raining},
            {"thunderTime", &settings.thunderTime},
            {"thundering", &settings.thundering},
            {"weatherCycle", &settings.weatherCycle},
            {"currentTick", &settings.currentTick},
            {"defaultGameMode", &settings.defaultGameMode},
            {"difficulty", &settings.difficulty}};
}

void writeValue(Bytes& out, bool value) { out.push_back(value); }
void writeValue(Bytes& out, i64 value) { appendVarint(out, zigzag(value)); }
void writeValue(Bytes& out, i32 value) { writeValue(out, static_cast<i64>(value)); }
void writeValue(Bytes& out, std::string_view text) {
    appendVarint(out, text.size());
    appendBytes(out, bytesOf(text));
}

void readValue(StoreReader& in, bool& value) { value = in.read<u8>() != 0; }
void readValue(StoreReader& in, i64& value) { value = unzigzag(readVarint(in)); }
void readValue(StoreReader& in, i32& value) {
    const i64 wide = unzigzag(readVarint(in));
    if (!std::in_range<i32>(wide))
        fail(ErrorCode::Malformed, "{} does not fit 32 bits", wide);
    value = static_cast<i32>(wide);
}
void readValue(StoreReader& in, std::string& text) { text = textOf(in.take(readVarint(in))); }

std::optional<Settings> readSettings(StoreReader in) {
    if (in.read<u8>() != kCompound || readVarint(in) != 0)
        return std::nullopt;
    Settings settings;
    const std::vector<Tag> tags = tagsOf(settings);
    for (auto type = in.read<u8>(); type != kEnd; type = in.read<u8>()) {
        std::string name;
        readValue(in, name);
        const auto tag = std::ranges::find(tags, name, &Tag::name);
        if (tag == tags.end() || tag->type() != type)
            return std::nullopt;
        std::visit([&](auto* value) { readValue(in, *value); }, tag->setting);
    }
    if (!in.isAtEnd() || !settings.inRange())
        return std::nullopt;
    return settings;
}

} // namespace

Bytes encodeSettings(const Settings& settings) {
    Bytes out{kCompound, 0};
    Settings copy = settings;
    for (const Tag& tag : tagsOf(copy)) {
        out.push_back(tag.type());
        writeValue(out, tag.name);
        std::visit([&](const auto* value) { writeValue(out, *value); }, tag.setting);
    }
    out.push_back(kEnd);
    return out;
}

std::optional<Settings> decodeSettings(ByteView blob) {
    try {
        return readSettings(StoreReader(blob));
    } catch (const StoreError&) {
        return std::nullopt;
    }
}

} // namespace woglac::region::pile
