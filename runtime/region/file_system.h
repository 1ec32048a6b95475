#pragma once

#include "runtime/region/encoding.h"

#include <functional>
#include <memory>
#include <optional>

namespace woglac::region {

/// Every sync says what it is for. These are all the points at which the store relies on the disk.
enum class SyncReason : u8 {
    /// The store's own directory is in its parent before anything is saved in it.
    StoreCreated,
    /// The directories that lead to a file, which this writer or a killed one may have just changed.
    Directories,
    /// A replacement is whole before it gets its name.
    Replacement,
    /// A replacement keeps its name, and a file that was deleted stays so.
    Renamed,
    /// What a killed writer left in the page cache is on disk before it is built upon.
    Inherited,
    /// A head that was restored from the tail is on disk before the tail is overwritten.
    RestoredHead,
    /// A commit's records and tail are on disk before the head is touched.
    Tail,
    /// A commit's head is on disk before it is acknowledged or its free space is reused.
    Head,
};

/// An open file. Methods throw a StoreError that names the path. Reads may run on several threads, and beside a write.
class File {
public:
    virtual ~File() = default;
    virtual u64 size() = 0;
    virtual void read(u64 offset, std::span<u8> bytes) = 0;
    virtual void write(u64 offset, ByteView bytes) = 0;
    virtual void truncate(u64 size) = 0;
    virtual void sync(SyncReason reason) = 0;
};

/// Held until it is destroyed. The child of a fork only lets go of its own copy.
class DirectoryLock {
public:
    virtual ~DirectoryLock() = default;
};

enum class Access : u8 { Read, Write };

/// All file operations of the store, so that tests can fail or crash each one. Methods throw a StoreError.
class FileSystem {
public:
    virtual ~FileSystem() = default;
    virtual bool exists(const std::string& path) = 0;
    /// Null if there is no such file.
    virtual std::unique_ptr<File> open(const std::string& path, Access access) = 0;
    /// Creates or empties a file, and opens it for reading and writing.
    virtual std::unique_ptr<File> create(const std::string& path) = 0;
    virtual void rename(const std::string& from, const std::string& to) = 0;
    virtual void remove(const std::string& path) = 0;
    /// Gives a new file or directory the owner of `model`, as far as we may, and the mode too if both are files.
    /// So what root writes stays usable by whoever owns the store.
    virtual void resemble(const std::string& path, const std::string& model) = 0;
    /// Does nothing if the directory exists.
    virtual void makeDirectory(const std::string& path) = 0;
    /// Does nothing where the system offers no way.
    virtual void syncDirectory(const std::string& path, SyncReason reason) = 0;
    /// The names in a directory, sorted. Empty if the path is missing or no directory.
    virtual std::vector<std::string> list(const std::string& path) = 0;
    /// Shared for Read and exclusive for Write. Throws Locked instead of waiting.
    virtual std::unique_ptr<DirectoryLock> lock(const std::string& path, Access access) = 0;
    /// How many files the whole process may have open.
    virtual std::size_t mostOpenFiles() = 0;
    /// Whether names that differ only in their capitals are one.
    virtual bool ignoresCase() { return false; }
};

/// The operating system's. Paths are UTF-8.
FileSystem& hostFileSystem();

constexpr std::string_view kTemporarySuffix = ".tmp", kLockName = "store.lock";

std::string parentOf(const std::string& path);

/// Empty if there is no such file.
std::optional<Bytes> readFile(FileSystem& files, const std::string& path);

/// Has `fill` write a temporary file, then moves it to `path` atomically and durably. Returns the file, still open.
std::unique_ptr<File> replaceFile(FileSystem& files, const std::string& path, const std::function<void(File&)>& fill);

/// The same for a path that the user names. It follows links, and writes over no other file.
void replaceUsersFile(FileSystem& files, const std::string& path, const std::function<void(File&)>& fill);

/// Where writing to a path would write, even if there is no file yet.
std::string behindLinks(const std::string& path);

} // namespace woglac::region
