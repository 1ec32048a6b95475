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
/// Thread-safe, except that one thread saves at a time.
class Catalog {
public:
    Catalog(StoreDirectory& directory, WarningSink warn);

    template <class Reader>
    auto read(const Reader& reader) const {
        const std::shared_lock lock(mutex_);
        return reader(manifest_);
    }

    template <class Editor>
    void edit(const Editor& editor) {
        const std::unique_lock lock(mutex_);
        editor(manifest_);
        ++revision_;
    }

    /// The number of an equal row of the version table, which is added if need be.
    u32 addVersion(const WorldVersion& version);
    /// Adds a version and makes it the current one. If `keepsStaleChunks`, a new program is worth a warning.
    u32 useProgram(const WorldVersion& version, const BlockMapping& loadOnly, bool keepsStaleChunks);
    /// 0 until a program is in use.
    u32 currentVersion() const { return current_; }

    bool hasVersion(u32 version) const { return version >= 1 && version <= versionCount_; }
    bool isImported(u32 version) const;
    /// Whether the version is that of a program other than the one in use.
    bool isStale(u32 version) const;
    /// Null if the version's block IDs need no translation.
    std::shared_ptr<const PaletteFilter> translationFrom(u32 version);
    void warnOfSeams();

    std::optional<Bytes> extras(const std::string& dimension) const;
    void setExtras(const std::string& dimension, Bytes file);
    /// The dimensions that have user data or extras.
    std::set<std::string> dimensions() const;

    bool isDirty() const;
    void save();

private:
    void warnOnce(const std::string& message);

    StoreDirectory& directory_;

    mutable std::shared_mutex mutex_;
    Manifest manifest_;
    /// The current version, with the further blocks that loads may translate to.
    WorldVersion loadTarget_;
    u64 revision_ = 0;
    u64 savedRevision_ = 0;
    std::map<std::string, std::shared_ptr<const Bytes>> unsavedExtras_;
    /// From a stored version to the current one, made on first use.
    std::map<u32, std::shared_ptr<const PaletteFilter>> translations_;
    std::atomic<u32> current_ = 0;
    std::atomic<u32> versionCount_ = 0;

    std::mutex warningMutex_;
    WarningSink warn_;
    std::set<std::string> warnings_;
    std::atomic<bool> warnedOfSeams_ = false;
};

} // namespace woglac::region
