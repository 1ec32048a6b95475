#include "runtime/region/manifest.h"

namespace woglac::region {
namespace {

constexpr std::string_view kMagic = "WGLM";
constexpr uint32_t kFormatVersion = 1;

void appendSized(Bytes& out, ByteView bytes) {
    appendRaw(out, uint32_t(bytes.size()));
    appendBytes(out, bytes);
}

template <typename Container>
Container readSized(ByteReader& in) {
    const ByteView bytes = in.takeTable(1);
    return Container(bytes.begin(), bytes.end());
}

bool readFlag(ByteReader& in) {
    const auto flag = in.read<uint8_t>();
    if (flag > 1)
        fail(ErrorCode::Malformed, "a flag has the value {}", flag);
    return flag;
}

/// Rows are added as they are read, so a count that is too high runs out of input before it runs out of memory.
template <typename ReadRow>
void readRows(ByteReader& in, const ReadRow& readRow) {
    for (auto count = in.read<uint32_t>(); count > 0; --count)
        readRow();
}

WorldVersion readVersion(ByteReader& in) {
    WorldVersion version{in.read<Fingerprint>(), in.read<int64_t>(), readFlag(in)};
    readRows(in, [&] {
        MappedBlock& block = version.blocks.emplace_back();
        block.id = in.read<uint16_t>();
        block.uid = readSized<std::string>(in);
        block.importedName = readSized<std::string>(in);
    });
    return version;
}

Settings readSettings(ByteReader& in) {
    Settings settings;
    settings.name = readSized<std::string>(in);
    settings.spawn = in.read<BlockPos>();
    for (int64_t* time : {&settings.time, &settings.rainTime, &settings.thunderTime, &settings.currentTick})
        *time = in.read<int64_t>();
    for (bool* flag : {&settings.timeCycle, &settings.weatherCycle, &settings.raining, &settings.thundering})
        *flag = readFlag(in);
    settings.defaultGameMode = in.read<int32_t>();
    settings.difficulty = in.read<int32_t>();
    if (!settings.inRange())
        fail(ErrorCode::Malformed, "the game mode or the difficulty is out of range");
    return settings;
}

} // namespace

Bytes encodeManifest(const Manifest& manifest) {
    Bytes out(kMagic.begin(), kMagic.end());
    appendRaw(out, kFormatVersion, uint32_t(manifest.versions.size()));
    for (const WorldVersion& version : manifest.versions) {
        appendRaw(out, version.fingerprint, version.seed, version.imported, uint32_t(version.blocks.size()));
        for (const MappedBlock& block : version.blocks) {
            appendRaw(out, block.id);
            appendSized(out, bytesOf(block.uid));
            appendSized(out, bytesOf(block.importedName));
        }
    }

    const Settings& settings = manifest.settings;
    appendSized(out, bytesOf(settings.name));
    appendRaw(out, settings.spawn, settings.time, settings.rainTime, settings.thunderTime, settings.currentTick);
    appendRaw(out, settings.timeCycle, settings.weatherCycle, settings.raining, settings.thundering);
    appendRaw(out, settings.defaultGameMode, settings.difficulty);

    appendRaw(out, uint32_t(manifest.playerSpawns.size()));
    for (const auto& [player, spawn] : manifest.playerSpawns)
        appendRaw(out, player, spawn);
    appendRaw(out, uint32_t(manifest.userData.size()));
    for (const auto& [dimension, data] : manifest.userData) {
        appendSized(out, bytesOf(dimension));
        appendSized(out, data);
    }
    appendRaw(out, checksum(out));
    return out;
}

Result<Manifest> decodeManifest(ByteView bytes) {
    return guarded([&] {
        ByteReader file(bytes);
        file.expectMagic(kMagic);
        expectVersion(kFormatVersion, file.read<uint32_t>());
        ByteReader in(file.take(std::max<size_t>(file.rest().size(), 4) - 4));
        if (file.read<uint32_t>() != checksum(bytes.first(bytes.size() - 4)))
            fail(ErrorCode::ChecksumMismatch, "the manifest's checksum does not match");

        Manifest manifest;
        readRows(in, [&] { manifest.versions.push_back(readVersion(in)); });
        manifest.settings = readSettings(in);
        readRows(in, [&] {
            const auto player = in.read<PlayerId>();
            manifest.playerSpawns[player] = in.read<BlockPos>();
        });
        readRows(in, [&] {
            const auto dimension = readSized<std::string>(in);
            manifest.userData[dimension] = readSized<Bytes>(in);
        });
        if (!in.rest().empty())
            fail(ErrorCode::Malformed, "{} bytes follow the manifest's last table", in.rest().size());
        return manifest;
    });
}

} // namespace woglac::region
