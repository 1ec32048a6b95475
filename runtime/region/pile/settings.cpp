#include "runtime/region/pile/settings.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

constexpr uint8_t kEnd = 0;
constexpr uint8_t kCompound = 10;

using Field = std::variant<bool*, int32_t*, int64_t*, std::string*>;
/// The NBT type of each alternative of Field.
constexpr std::array<uint8_t, 4> kTagTypes{1, 3, 4, 8};

struct Tag {
    std::string_view name;
    Field field;

    uint8_t type() const { return kTagTypes.at(field.index()); }
};

std::vector<Tag> tagsOf(Settings& settings) {
    return {{"name", &settings.name},
            {"spawnX", &settings.spawn.x},
            {"spawnY", &settings.spawn.z},
            {"spawnZ", &settings.spawn.y},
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
void writeValue(Bytes& out, int64_t value) { appendVarint(out, zigzag(value)); }
void writeValue(Bytes& out, int32_t value) { writeValue(out, int64_t(value)); }
void writeValue(Bytes& out, std::string_view text) {
    appendVarint(out, text.size());
    appendBytes(out, bytesOf(text));
}

void readValue(ByteReader& in, bool& value) { value = in.read<uint8_t>() != 0; }
void readValue(ByteReader& in, int64_t& value) { value = unzigzag(readVarint(in)); }
void readValue(ByteReader& in, int32_t& value) {
    const int64_t wide = unzigzag(readVarint(in));
    if (!std::in_range<int32_t>(wide))
        fail(ErrorCode::Malformed, "{} does not fit 32 bits", wide);
    value = int32_t(wide);
}
void readValue(ByteReader& in, std::string& text) {
    const ByteView bytes = in.take(readVarint(in));
    text.assign(bytes.begin(), bytes.end());
}

std::optional<Settings> readSettings(ByteReader in) {
    if (in.read<uint8_t>() != kCompound || readVarint(in) != 0)
        return std::nullopt;
    Settings settings;
    const std::vector<Tag> tags = tagsOf(settings);
    for (auto type = in.read<uint8_t>(); type != kEnd; type = in.read<uint8_t>()) {
        std::string name;
        readValue(in, name);
        const auto tag = std::ranges::find(tags, name, &Tag::name);
        if (tag == tags.end() || tag->type() != type)
            return std::nullopt;
        std::visit([&](auto* value) { readValue(in, *value); }, tag->field);
    }
    if (!in.rest().empty() || !settings.inRange())
        return std::nullopt;
    return settings;
}

} // namespace

Bytes encodeSettings(const Settings& settings) {
    Bytes out{kCompound, 0};
    Settings fields = settings;
    for (const Tag& tag : tagsOf(fields)) {
        out.push_back(tag.type());
        writeValue(out, tag.name);
        std::visit([&](const auto* value) { writeValue(out, *value); }, tag.field);
    }
    out.push_back(kEnd);
    return out;
}

std::optional<Settings> decodeSettings(ByteView blob) {
    const auto settings = guarded([&] { return readSettings(ByteReader(blob)); });
    return settings.ok() ? settings.value() : std::nullopt;
}

} // namespace woglac::region::pile
