#include "runtime/region/file_system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace woglac::region {
namespace {

[[noreturn]] void failIo(std::string_view action, const std::string& path, int code = errno) {
    fail(ErrorCode::Io, "{}: cannot {}: {}", path, action, std::generic_category().message(code));
}

/// Makes a system call, again if a signal interrupts it.
template <class Call>
auto checkedCall(std::string_view action, const std::string& path, const Call& call) {
    const auto result = TEMP_FAILURE_RETRY(call());
    if (result < 0)
        failIo(action, path);
    return result;
}

/// A descriptor of a file or a directory. That of a directory is also its lock, since closing it ends the `flock`.
class PosixFile final : public File, public DirectoryLock {
public:
    PosixFile(std::string path, int flags)
        : path_(std::move(path)),
          descriptor_(static_cast<int>(
              checkedCall("open", path_, [&] { return ::open(path_.c_str(), flags | O_CLOEXEC, 0666); }))) {}
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;
    ~PosixFile() override { ::close(descriptor_); }

    u64 size() override {
        struct stat status{};
        checkedCall("inspect", path_, [&] { return ::fstat(descriptor_, &status); });
        return static_cast<u64>(status.st_size);
    }

    void read(u64 offset, std::span<u8> bytes) override {
        while (!bytes.empty()) {
            const auto done =
                checkedCall("read", path_, [&] { return ::pread(descriptor_, bytes.data(), bytes.size(), offset); });
            if (done == 0)
                fail(ErrorCode::Truncated, "{}: the file ends early", path_);
            offset += done;
            bytes = bytes.subspan(done);
        }
    }

    void write(u64 offset, ByteView bytes) override {
        while (!bytes.empty()) {
            const auto done =
                checkedCall("write", path_, [&] { return ::pwrite(descriptor_, bytes.data(), bytes.size(), offset); });
            offset += done;
            bytes = bytes.subspan(done);
        }
    }

    void truncate(u64 size) override {
        checkedCall("truncate", path_, [&] { return ::ftruncate(descriptor_, size); });
    }

    void sync(SyncReason reason) override {
        const bool dataOnly = reason == SyncReason::Tail || reason == SyncReason::Head;
        checkedCall("sync", path_, [&] { return dataOnly ? ::fdatasync(descriptor_) : ::fsync(descriptor_); });
    }

    void lock(Access access) {
        if (::flock(descriptor_, (access == Access::Write ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
            return;
        if (errno == EWOULDBLOCK)
            fail(ErrorCode::Locked, "{}: the store is already in use", path_);
        failIo("lock", path_);
    }

private:
    std::string path_;
    int descriptor_;
};

class PosixFileSystem final : public FileSystem {
public:
    bool exists(const std::string& path) override { return modeOf(path).has_value(); }

    std::unique_ptr<File> open(const std::string& path, Access access) override {
        const std::optional<mode_t> mode = modeOf(path);
        if (!mode)
            return nullptr;
        if (!S_ISREG(*mode))
            fail(ErrorCode::Io, "{}: not a regular file", path);
        return std::make_unique<PosixFile>(path, access == Access::Write ? O_RDWR : O_RDONLY);
    }

    std::unique_ptr<File> create(const std::string& path) override {
        return std::make_unique<PosixFile>(path, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW);
    }

    void rename(const std::string& from, const std::string& to) override {
        checkedCall("replace", to, [&] { return ::rename(from.c_str(), to.c_str()); });
    }

    void remove(const std::string& path) override {
        checkedCall("remove", path, [&] { return ::unlink(path.c_str()); });
    }

    void makeDirectory(const std::string& path) override {
        if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST)
            failIo("create the directory", path);
    }

    void syncDirectory(const std::string& path, SyncReason reason) override {
        PosixFile(path, O_RDONLY | O_DIRECTORY).sync(reason);
    }

    std::vector<std::string> list(const std::string& path) override {
        std::vector<std::string> names;
        std::error_code error;
        for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
             entry.increment(error))
            names.push_back(entry->path().filename());
        if (error && !isMissing(error.value()))
            failIo("list", path, error.value());
        std::ranges::sort(names);
        return names;
    }

    std::unique_ptr<DirectoryLock> lock(const std::string& path, Access access) override {
        auto directory = std::make_unique<PosixFile>(path, O_RDONLY | O_DIRECTORY);
        directory->lock(access);
        return directory;
    }

private:
    static bool isMissing(int code) { return code == ENOENT || code == ENOTDIR; }

    static std::optional<mode_t> modeOf(const std::string& path) {
        struct stat status{};
        if (::stat(path.c_str(), &status) == 0)
            return status.st_mode;
        if (!isMissing(errno))
            failIo("inspect", path);
        return std::nullopt;
    }
};

/// For cleaning up after an error. Should this fail too, the first error is the one worth telling.
bool removeIfPossible(FileSystem& files, const std::string& path) {
    try {
        files.remove(path);
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

} // namespace

FileSystem& posixFileSystem() {
    static PosixFileSystem files;
    return files;
}

std::string parentOf(const std::string& path) {
    const std::string parent = std::filesystem::path(path).parent_path();
    return parent.empty() ? "." : parent;
}

std::optional<Bytes> readFile(FileSystem& files, const std::string& path) {
    const std::unique_ptr<File> file = files.open(path, Access::Read);
    if (!file)
        return std::nullopt;
    Bytes bytes(file->size());
    file->read(0, bytes);
    return bytes;
}

std::unique_ptr<File> replaceFile(FileSystem& files, const std::string& path, const std::function<void(File&)>& fill) {
    const std::string temporary = path + std::string(kTemporarySuffix);
    std::unique_ptr<File> file = files.create(temporary);
    try {
        fill(*file);
        file->sync(SyncReason::Replacement);
        files.rename(temporary, path);
    } catch (...) {
        // A full disk needs the space back.
        removeIfPossible(files, temporary);
        throw;
    }
    files.syncDirectory(parentOf(path), SyncReason::Renamed);
    return file;
}

} // namespace woglac::region
