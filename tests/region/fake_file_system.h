#pragma once

#include "runtime/region/file_system.h"

#include <map>
#include <mutex>
#include <random>
#include <set>

namespace woglac::region {

/// A disk with a page cache, in memory. It keeps only the promises that docs/storage.md assumes. Paths are absolute.
class FakeFileSystem final : public FileSystem {
public:
    enum class Fault : u8 {
        /// The process dies: this operation and all later ones fail, until `restart`.
        Stop,
        /// This operation fails with ENOSPC.
        NoSpace,
        /// This operation fails with EIO. A sync that fails leaves its pages garbled on disk, and clean in the cache.
        IoError,
    };

    /// A sync's reason and, if it is a directory's, the path.
    using SyncPoint = std::pair<SyncReason, std::string>;

    FakeFileSystem() = default;
    /// Copies the disk and the cache, for a new process.
    FakeFileSystem(const FakeFileSystem& other);

    /// Arms a fault for the operation after `skipped` others. Only those that change or sync something are counted.
    /// A write that fails is half done.
    void inject(Fault kind, std::size_t skipped);
    /// The latest fault has happened.
    bool faulted() const { return fired_; }
    bool faultedInSync() const { return firedInSync_; }
    /// Starts a new process, with the cache as the old one left it.
    void restart();
    /// Keeps, drops or garbles each unsynced page, and keeps or drops each unsynced size and directory change.
    void cutPower(std::minstd_rand& random);

    /// The content of a file, to inspect or to damage.
    Bytes& bytesOf(const std::string& path);

    bool exists(const std::string& path) override;
    std::unique_ptr<File> open(const std::string& path, Access access) override;
    std::unique_ptr<File> create(const std::string& path) override;
    void rename(const std::string& from, const std::string& to) override;
    void remove(const std::string& path) override;
    void resemble(const std::string& /*path*/, const std::string& /*model*/) override {}
    void makeDirectory(const std::string& path) override;
    void syncDirectory(const std::string& path, SyncReason reason) override;
    std::vector<std::string> list(const std::string& path) override;
    std::unique_ptr<DirectoryLock> lock(const std::string& path, Access access) override;
    std::size_t mostOpenFiles() override { return 1024; }

    /// This sync reports success and does nothing.
    std::optional<SyncPoint> ignoredSync;
    std::set<SyncPoint> seenSyncs;
    /// Runs before each sync of a file, outside the fake's lock.
    std::function<void(SyncReason)> beforeSync;
    std::size_t writes = 0;
    std::size_t openFiles = 0;

private:
    class OpenFile;
    using Entries = std::map<std::string, std::size_t>;

    /// Atomic. A rename has both names.
    struct DirectoryChange {
        std::string removed, added;
        std::size_t node = 0;

        void applyTo(Entries& entries) const;
    };

    struct Node {
        Bytes cached, durable;
        std::set<std::size_t> dirtyPages;
        Entries entries, durableEntries;
        std::vector<DirectoryChange> changes;
    };

    void step(bool isSync = false);
    bool takesEffect(const SyncPoint& point);
    std::optional<std::size_t> find(const std::string& path) const;
    std::size_t add(const std::string& path);
    void change(const std::string& path, const DirectoryChange& what);

    std::mutex mutex_;
    /// The first is the root.
    std::vector<Node> nodes_{1};
    Fault fault_ = Fault::Stop;
    std::size_t untilFault_ = SIZE_MAX;
    bool fired_ = false;
    bool firedInSync_ = false;
};

} // namespace woglac::region
