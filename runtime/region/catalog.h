#pragma once

#include "runtime/region/manifest.h"
#include "runtime/region/palette.h"
#include "runtime/region/store_directory.h"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace woglac::region {

using WarningSink = std::function<void(const std::string&)>;

/// The part of an open store that is not chunks: the manifest, the Pile extras, and which version is current.
/// Thread-safe, except that one thread saves at a time. Methods throw a Failure.
class Catalog {
public:
    Catalog(StoreDirectory& storeDirectory, WarningSink warningSink);

    template <typename Reader>
    auto read(const Reader& reader) const {
        const std::shared_lock lock(mutex);
        return reader(manifest);
    }

    template <typename Editor>
    void edit(const Editor& editor) {
        const std::unique_lock lock(mutex);
        editor(manifest);
        ++revision;
    }

    /// The number of an equal row of the version table, which is added if need be.
    uint32_t addVersion(const WorldVersion& version);
    /// Adds a version and makes it the current one. If `keepsStaleChunks`, a new program is worth a warning.
    uint32_t useProgram(const WorldVersion& version, const BlockMapping& loadOnly, bool keepsStaleChunks);
    /// 0 until a program is in use.
    uint32_t currentVersion() const { return current; }

    bool hasVersion(uint32_t version) const { return version >= 1 && version <= versionCount; }
    bool isImported(uint32_t version) const;
    /// Whether the version is that of a program other than the one in use.
    bool isStale(uint32_t version) const;
    /// Null if the version's block IDs need no translation.
    std::shared_ptr<const PaletteFilter> translationFrom(uint32_t version);
    void warnOfSeams();

    std::optional<Bytes> extras(const std::string& dimension) const;
    void setExtras(const std::string& dimension, Bytes file);
    /// The dimensions that have user data or extras.
    std::set<std::string> dimensions() const;

    bool isDirty() const;
    void save();

private:
    void warnOnce(const std::string& message);

    StoreDirectory& directory;

    mutable std::shared_mutex mutex;
    Manifest manifest;
    /// The current version, with the further blocks that loads may translate to.
    WorldVersion loadTarget;
    uint64_t revision = 0;
    uint64_t savedRevision = 0;
    std::map<std::string, std::shared_ptr<const Bytes>> unsavedExtras;
    /// From a stored version to the current one, made on first use.
    std::map<uint32_t, std::shared_ptr<const PaletteFilter>> translations;
    std::atomic<uint32_t> current = 0;
    std::atomic<uint32_t> versionCount = 0;

    std::mutex warningMutex;
    WarningSink warn;
    std::set<std::string> warnings;
    std::atomic<bool> warnedOfSeams = false;
};

} // namespace woglac::region
