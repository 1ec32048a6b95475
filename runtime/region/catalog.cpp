#include "runtime/region/catalog.h"

#include "runtime/region/translation.h"

#include <algorithm>

namespace woglac::region {

Catalog::Catalog(StoreDirectory& directory, WarningSink warn) : directory_(directory), warn_(std::move(warn)) {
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

u32 Catalog::addVersion(const WorldVersion& version) {
    const std::unique_lock lock(mutex_);
    std::vector<WorldVersion>& versions = manifest_.versions;
    const std::size_t row = std::ranges::find(versions, version) - versions.begin();
    if (row == versions.size()) {
        versions.push_back(version);
        ++versionCount_;
        ++revision_;
    }
    return static_cast<u32>(row + 1);
}

u32 Catalog::useProgram(const WorldVersion& version, const BlockMapping& loadOnly, bool keepsStaleChunks) {
    const u32 known = versionCount_;
    const u32 number = addVersion(version);
    std::unique_lock lock(mutex_);
    current_ = number;
    loadTarget_ = version;
    for (const auto& [uid, id] : loadOnly)
        loadTarget_.blocks.push_back({id, uid});
    translations_.clear();
    const bool followsAnother = std::ranges::count(manifest_.versions, false, &WorldVersion::imported) > 1;
    lock.unlock();
    // A program that is already in the table may have replaced all other chunks, so it is warned when it meets one.
    if (keepsStaleChunks && number > known && followsAnother)
        warnOfSeams();
    return number;
}

bool Catalog::isImported(u32 version) const {
    if (version == current_ || !hasVersion(version))
        return false;
    const std::shared_lock lock(mutex_);
    return manifest_.versions[version - 1].imported;
}

bool Catalog::isStale(u32 version) const { return current_ != 0 && version != current_ && !isImported(version); }

std::shared_ptr<const PaletteFilter> Catalog::translationFrom(u32 version) {
    if (current_ == 0 || version == current_)
        return nullptr;
    {
        const std::shared_lock lock(mutex_);
        if (const auto known = translations_.find(version); known != translations_.end())
            return known->second;
    }
    const std::unique_lock lock(mutex_);
    PaletteFilter filter = translateBlocks(manifest_.versions[version - 1], loadTarget_, [this](const auto& block) {
        warnOnce(fmt::format("the stored block {} is not in the block mapping and loads as {}", block, kUndefinedUid));
    });
    auto shared = filter ? std::make_shared<const PaletteFilter>(std::move(filter)) : nullptr;
    return translations_.emplace(version, std::move(shared)).first->second;
}

void Catalog::warnOfSeams() {
    if (!warnedOfSeams_ && !warnedOfSeams_.exchange(true))
        warnOnce(fmt::format("{} was generated with another script, prefab, seed or block mapping; its chunks are "
                             "kept, so seams can appear beside new ones",
                             directory_.root));
}

void Catalog::warnOnce(const std::string& message) {
    const std::lock_guard lock(warningMutex_);
    if (warn_ && warnings_.insert(message).second)
        warn_(message);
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
