#include "runtime/region/catalog.h"

#include "runtime/region/translation.h"

#include <algorithm>

namespace woglac::region {

Catalog::Catalog(StoreDirectory& storeDirectory, WarningSink warningSink)
    : directory(storeDirectory), warn(std::move(warningSink)) {
    const std::string path = directory.manifestPath();
    if (const std::optional<Bytes> bytes = directory.read(path)) {
        manifest = valueAt(path, decodeManifest(*bytes));
        versionCount = uint32_t(manifest.versions.size());
        return;
    }
    // A fresh version table would give the stored chunks' version numbers, and so their blocks, another meaning.
    for (const LayerName& layer : directory.layers())
        if (!directory.regions(directory.layerPath(layer)).empty())
            fail(ErrorCode::Malformed, "{}: the manifest is missing, but the store has regions", path);
}

uint32_t Catalog::addVersion(const WorldVersion& version) {
    const std::unique_lock lock(mutex);
    std::vector<WorldVersion>& versions = manifest.versions;
    const size_t row = std::ranges::find(versions, version) - versions.begin();
    if (row == versions.size()) {
        versions.push_back(version);
        ++versionCount;
        ++revision;
    }
    return uint32_t(row + 1);
}

uint32_t Catalog::useProgram(const WorldVersion& version, const BlockMapping& loadOnly, bool keepsStaleChunks) {
    const uint32_t known = versionCount;
    const uint32_t number = addVersion(version);
    std::unique_lock lock(mutex);
    current = number;
    loadTarget = version;
    for (const auto& [uid, id] : loadOnly)
        loadTarget.blocks.push_back({id, uid});
    translations.clear();
    const bool followsAnother = std::ranges::count(manifest.versions, false, &WorldVersion::imported) > 1;
    lock.unlock();
    // A program that is already in the table may have replaced all other chunks, so it is warned when it meets one.
    if (keepsStaleChunks && number > known && followsAnother)
        warnOfSeams();
    return number;
}

bool Catalog::isImported(uint32_t version) const {
    if (version == current || !hasVersion(version))
        return false;
    const std::shared_lock lock(mutex);
    return manifest.versions[version - 1].imported;
}

bool Catalog::isStale(uint32_t version) const { return current != 0 && version != current && !isImported(version); }

std::shared_ptr<const PaletteFilter> Catalog::translationFrom(uint32_t version) {
    if (current == 0 || version == current)
        return nullptr;
    {
        const std::shared_lock lock(mutex);
        if (const auto known = translations.find(version); known != translations.end())
            return known->second;
    }
    const std::unique_lock lock(mutex);
    PaletteFilter filter = translateBlocks(manifest.versions[version - 1], loadTarget, [this](const auto& block) {
        warnOnce(fmt::format("the stored block {} is not in the block mapping and loads as {}", block, kUndefinedUid));
    });
    auto shared = filter ? std::make_shared<const PaletteFilter>(std::move(filter)) : nullptr;
    return translations.emplace(version, std::move(shared)).first->second;
}

void Catalog::warnOfSeams() {
    if (!warnedOfSeams && !warnedOfSeams.exchange(true))
        warnOnce(fmt::format("{} was generated with another script, prefab, seed or block mapping; its chunks are "
                             "kept, so seams can appear beside new ones",
                             directory.root));
}

void Catalog::warnOnce(const std::string& message) {
    const std::lock_guard lock(warningMutex);
    if (warn && warnings.insert(message).second)
        warn(message);
}

std::optional<Bytes> Catalog::extras(const std::string& dimension) const {
    {
        const std::shared_lock lock(mutex);
        if (const auto unsaved = unsavedExtras.find(dimension); unsaved != unsavedExtras.end())
            return *unsaved->second;
    }
    return directory.read(directory.extrasPath(dimension));
}

void Catalog::setExtras(const std::string& dimension, Bytes file) {
    checkDimensionName(dimension);
    const std::unique_lock lock(mutex);
    unsavedExtras[dimension] = std::make_shared<const Bytes>(std::move(file));
}

std::set<std::string> Catalog::dimensions() const {
    std::set<std::string> names;
    {
        const std::shared_lock lock(mutex);
        for (const auto& entry : manifest.userData)
            names.insert(entry.first);
        for (const auto& entry : unsavedExtras)
            names.insert(entry.first);
    }
    for (std::string& name : directory.dimensionsWithExtras())
        names.insert(std::move(name));
    return names;
}

bool Catalog::isDirty() const {
    const std::shared_lock lock(mutex);
    return revision != savedRevision || !unsavedExtras.empty();
}

void Catalog::save() {
    std::shared_lock reading(mutex);
    const uint64_t snapshot = revision;
    const Bytes encoded = snapshot == savedRevision ? Bytes() : encodeManifest(manifest);
    const auto extrasSnapshot = unsavedExtras;
    reading.unlock();

    const auto write = [&](const std::string& path, ByteView bytes) {
        replaceFile(directory.files, path, [&](File& file) { file.write(0, bytes); });
    };
    if (!encoded.empty()) {
        write(directory.manifestPath(), encoded);
        const std::unique_lock lock(mutex);
        savedRevision = snapshot;
    }
    for (const auto& [dimension, file] : extrasSnapshot) {
        const std::string path = directory.extrasPath(dimension);
        directory.prepare(parentOf(path));
        write(path, *file);
        const std::unique_lock lock(mutex);
        if (unsavedExtras.at(dimension) == file)
            unsavedExtras.erase(dimension);
    }
}

} // namespace woglac::region
