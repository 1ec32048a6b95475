#pragma once

#include "runtime/region/manifest.h"
#include "runtime/region/store_directory.h"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace woglac::region {

/// The part of an open store that is not chunks: the manifest and the Pile extras.
/// Thread-safe, except that one thread saves at a time.
class Catalog {
public:
    explicit Catalog(StoreDirectory& directory);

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

    /// The number of an equal row of the version table, and whether that had to be added.
    std::pair<u32, bool> addVersion(const WorldVersion& version);
    /// Gives the rows that release 1.0 added for this program its fingerprint of today, so that they stay current when
    /// its comments or its layout change. Several rows may be equal afterwards.
    void renewFingerprints(const WorldIdentity& program);
    bool haveOneFingerprint(u32 first, u32 second) const;
    bool hasVersion(u32 version) const { return version >= 1 && version <= versionCount_; }
    Maker makerOf(u32 version) const;
    std::size_t countVersions(Maker maker) const;

    std::optional<Bytes> extras(const std::string& dimension) const;
    void setExtras(const std::string& dimension, Bytes file);
    /// The dimensions that have user data or extras.
    std::set<std::string> dimensions() const;

    bool isDirty() const;
    void save();

private:
    StoreDirectory& directory_;

    mutable std::shared_mutex mutex_;
    Manifest manifest_;
    u64 revision_ = 0;
    u64 savedRevision_ = 0;
    std::map<std::string, std::shared_ptr<const Bytes>> unsavedExtras_;
    std::atomic<u32> versionCount_ = 0;
};

} // namespace woglac::region
