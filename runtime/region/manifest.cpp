#include "runtime/region/manifest.h"

namespace woglac::region {
namespace {

constexpr std::string_view kMagic = "WGLM";
/// Release 1.0 would regenerate edited chunks, so it must refuse a store that has any, and only such a one.
constexpr u32 kFirstFormat = 1, kFormatWithEdits = 2;

bool readFlag(StoreReader& in) {
    const auto flag = in.read<u8>();
    if (flag > 1)
        fail(ErrorCode::Malformed, "a flag has the value {}", flag);
    return flag;
}

/// Rows are added as they are read, so a count that is too high runs out of input before it runs out of memory.
template <class ReadRow>
void readRows(StoreReader& in, const ReadRow& readRow) {
    for (auto count = in.read<u32>(); count > 0; --count)
        readRow();
}

WorldVersion readVersion(StoreReader& in, u32 format) {
    WorldVersion version{in.read<Sha256>(), in.read<i64>(), in.read<Maker>()};
    if (version.maker > (format == kFirstFormat ? Maker::Import : Maker::Editor))
        fail(ErrorCode::Malformed, "a version is of the unknown kind {}", static_cast<int>(version.maker));
    readRows(in, [&] {
        MappedBlock& block = version.blocks.emplace_back();
        block.id = in.read<u16>();
        block.uid = textOf(in.takeSized());
        block.importedName = textOf(in.takeSized());
    });
    return version;
}

Settings readSettings(StoreReader& in) {
    Settings settings;
    settings.name = textOf(in.takeSized());
    settings.spawn = in.read<Int3>();
    for (i64* time : {&settings.time, &settings.rainTime, &settings.thunderTime, &settings.currentTick})
        *time = in.read<i64>();
    for (bool* flag : {&settings.timeCycle, &settings.weatherCycle, &settings.raining, &settings.thundering})
        *flag = readFlag(in);
    settings.defaultGameMode = in.read<i32>();
    settings.difficulty = in.read<i32>();
    if (!settings.inRange())
        fail(ErrorCode::Malformed, "the game mode or the difficulty is out of range");
    return settings;
}

} // namespace

std::vector<MappedBlock> blocksOf(const BlockMapping& mapping) {
    std::vector<MappedBlock> blocks;
    for (const auto& [uid, id] : mapping)
        blocks.push_back({id, uid});
    return blocks;
}

WorldVersion versionOf(const WorldIdentity& program) {
    return {program.fingerprint, program.seed, Maker::Program, blocksOf(program.mapping)};
}

bool isVersionOf(const WorldIdentity& program, const WorldVersion& version) {
    return version.maker == Maker::Program &&
           (version.fingerprint == program.fingerprint || version.fingerprint == program.formerFingerprint);
}

u64 countEdits(const RegionListing& region, const Manifest& manifest) {
    return std::ranges::count(region.chunks, Maker::Editor,
                              [&](ChunkListing chunk) { return manifest.makerOf(chunk.version); });
}

Bytes encodeManifest(const Manifest& manifest) {
    const bool hasEdits = std::ranges::count(manifest.versions, Maker::Editor, &WorldVersion::maker) > 0;
    Bytes out(kMagic.begin(), kMagic.end());
    appendRaw(out, hasEdits ? kFormatWithEdits : kFirstFormat, static_cast<u32>(manifest.versions.size()));
    for (const WorldVersion& version : manifest.versions) {
        appendRaw(out, version.fingerprint, version.seed, version.maker, static_cast<u32>(version.blocks.size()));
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

    appendRaw(out, static_cast<u32>(manifest.playerSpawns.size()));
    for (const auto& [player, spawn] : manifest.playerSpawns)
        appendRaw(out, player, spawn);
    appendRaw(out, static_cast<u32>(manifest.userData.size()));
    for (const auto& [dimension, data] : manifest.userData) {
        appendSized(out, bytesOf(dimension));
        appendSized(out, data);
    }
    appendRaw(out, checksum(out));
    return out;
}

Manifest decodeManifest(ByteView bytes) {
    StoreReader file(bytes);
    expectMagic(file, kMagic);
    const auto format = file.read<u32>();
    if (format != kFirstFormat)
        expectVersion(kFormatWithEdits, format);
    StoreReader in(file.take(std::max<std::size_t>(file.rest().size(), 4) - 4));
    if (file.read<u32>() != checksum(bytes.first(bytes.size() - 4)))
        fail(ErrorCode::ChecksumMismatch, "the manifest's checksum does not match");

    Manifest manifest;
    readRows(in, [&] { manifest.versions.push_back(readVersion(in, format)); });
    manifest.settings = readSettings(in);
    readRows(in, [&] {
        const auto player = in.read<PlayerId>();
        manifest.playerSpawns[player] = in.read<Int3>();
    });
    readRows(in, [&] {
        const std::string dimension(textOf(in.takeSized()));
        const ByteView data = in.takeSized();
        manifest.userData[dimension].assign(data.begin(), data.end());
    });
    if (!in.isAtEnd())
        fail(ErrorCode::Malformed, "{} bytes follow the manifest's last table", in.rest().size());
    return manifest;
}

} // namespace woglac::region
