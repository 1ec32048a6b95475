#include "runtime/region/catalog.h"

#include <algorithm>

namespace woglac::region {

Catalog::Catalog(StoreDirectory& directory) : directory_(directory) {
    const std::string path = directory_.manifestPath();
    if (const std::optional<Bytes> bytes = directory_.read(path)) {
        try {
            manifest_ = decodeManifest(*bytes);
        } catch (const StoreError& error) {
            throw error.at(path);
        }
        versionCount_ = static_cast<u32>(manifest_.versions.size());
        return;
    }
    // A fresh version table would give the stored chunks' version numbers, and so their blocks, another meaning.
    for (const LayerName& layer : directory_.layers())
        if (!directory_.regions(directory_.layerPath(layer)).empty())
            fail(ErrorCode::Malformed, "{}: the manifest is missing, but the store has regions", path);
}

std::pair<u32, bool> Catalog::addVersion(const WorldVersion& version) {
    const std::unique_lock lock(mutex_);
    std::vector<WorldVersion>& versions = manifest_.versions;
    const std::size_t row = std::ranges::find(versions, version) - versions.begin();
    const bool isNew = row == versions.size();
    if (isNew) {
        versions.push_back(version);
        ++versionCount_;
        ++revision_;
    }
    return {static_cast<u32>(row + 1), isNew};
}

void Catalog::renewFingerprints(const WorldIdentity& program) {
    const std::unique_lock lock(mutex_);
    for (WorldVersion& version : manifest_.versions) {
        if (isVersionOf(program, version) && version.fingerprint != program.fingerprint) {
            version.fingerprint = program.fingerprint;
            ++revision_;
        }
    }
}

bool Catalog::haveOneFingerprint(u32 first, u32 second) const {
    const std::shared_lock lock(mutex_);
    return hasVersion(first) && hasVersion(second) &&
           manifest_.versions[first - 1].fingerprint == manifest_.versions[second - 1].fingerprint;
}

Maker Catalog::makerOf(u32 version) const {
    const std::shared_lock lock(mutex_);
    return manifest_.makerOf(version);
}

std::size_t Catalog::countVersions(Maker maker) const {
    const std::shared_lock lock(mutex_);
    return std::ranges::count(manifest_.versions, maker, &WorldVersion::maker);
}

std::optional<Bytes> Catalog::extras(const std::string& dimension) const {
    {
        const std::shared_lock lock(mutex_);
        if (const auto unsaved = unsavedExtras_.find(dimension); unsaved != unsavedExtras_.end())
            return *unsaved->second;
    }
    return directory_.read(directory_.extrasPath(dimension));
}

void Catalog::setExtras(const std::string& dimension, Bytes file) {
    checkDimensionName(dimension);
    const std::unique_lock lock(mutex_);
    unsavedExtras_[dimension] = std::make_shared<const Bytes>(std::move(file));
}

std::set<std::string> Catalog::dimensions() const {
    std::set<std::string> names;
    {
        const std::shared_lock lock(mutex_);
        for (const auto& entry : manifest_.userData)
            names.insert(entry.first);
        for (const auto& entry : unsavedExtras_)
            names.insert(entry.first);
    }
    for (std::string& name : directory_.dimensionsWithExtras())
        names.insert(std::move(name));
    return names;
}

bool Catalog::isDirty() const {
    const std::shared_lock lock(mutex_);
    return revision_ != savedRevision_ || !unsavedExtras_.empty();
}

void Catalog::save() {
    std::shared_lock reading(mutex_);
    const u64 snapshot = revision_;
    const Bytes encoded = snapshot == savedRevision_ ? Bytes() : encodeManifest(manifest_);
    const auto extrasSnapshot = unsavedExtras_;
    reading.unlock();

    const auto write = [&](const std::string& path, ByteView bytes) {
        replaceFile(directory_.files, path, [&](File& file) { file.write(0, bytes); });
    };
    if (!encoded.empty()) {
        write(directory_.manifestPath(), encoded);
        const std::unique_lock lock(mutex_);
        savedRevision_ = snapshot;
    }
    for (const auto& [dimension, file] : extrasSnapshot) {
        const std::string path = directory_.extrasPath(dimension);
        directory_.prepare(parentOf(path));
        write(path, *file);
        const std::unique_lock lock(mutex_);
        if (unsavedExtras_.at(dimension) == file)
            unsavedExtras_.erase(dimension);
    }
}

} // namespace woglac::region
