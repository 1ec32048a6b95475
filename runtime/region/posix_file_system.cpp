#include "runtime/region/file_system.h"

#include "compiler/support/platform.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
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

/// If the host has closed a standard stream, a file with that number would get whatever is printed to it.
int openAboveStandardStreams(const std::string& path, int flags) {
    const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    const int moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    ::close(descriptor);
    return moved;
}

/// A descriptor of a file or a directory.
class PosixFile final : public File {
public:
    PosixFile(std::string path, int flags)
        : path_(std::move(path)),
          descriptor_(
              static_cast<int>(checkedCall("open", path_, [&] { return openAboveStandardStreams(path_, flags); }))) {}
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;
    ~PosixFile() override {
        // Closing is not enough: a child that is forked, even for a moment, holds the lock too.
        if (locker_ == platform::processId())
            ::flock(descriptor_, LOCK_UN);
        ::close(descriptor_);
    }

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

    void syncIfSupported() {
        checkedCall("sync", path_,
                    [&] { return ::fsync(descriptor_) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : -1; });
    }

    void resemble(const struct stat& model) {
        struct stat own{};
        checkedCall("inspect", path_, [&] { return ::fstat(descriptor_, &own); });
        // Only root may give a file away, and some file systems have neither owners nor modes.
        const bool isFromFile = S_ISREG(model.st_mode) && S_ISREG(own.st_mode);
        if ((isFromFile || own.st_uid != model.st_uid) && ::fchown(descriptor_, model.st_uid, model.st_gid) != 0 &&
            isFromFile)
            std::ignore = ::fchown(descriptor_, own.st_uid, model.st_gid);
        if (isFromFile)
            ::fchmod(descriptor_, model.st_mode & ACCESSPERMS);
    }

    void lock(Access access, const std::string& store) {
        if (::flock(descriptor_, (access == Access::Write ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
            locker_ = platform::processId();
        else if (errno == EWOULDBLOCK)
            fail(ErrorCode::Locked, "{}: the store is already in use", store);
        else
            failIo("lock", path_);
    }

private:
    std::string path_;
    int descriptor_;
    std::optional<u64> locker_; ///< The process.
};

/// Release 1.0 locks only the directory, and NFS tells other hosts only of a lock on a regular file.
struct PosixLock final : DirectoryLock {
    std::optional<PosixFile> directory, file;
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

    void resemble(const std::string& path, const std::string& model) override {
        struct stat status{};
        checkedCall("inspect", model, [&] { return ::stat(model.c_str(), &status); });
        PosixFile(path, O_RDONLY | O_NOFOLLOW).resemble(status);
    }

    void makeDirectory(const std::string& path) override {
        if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST)
            failIo("create the directory", path);
    }

    void syncDirectory(const std::string& path, SyncReason reason) override {
        // The directories above a store may be ours to pass through, and not to open.
        if (reason == SyncReason::StoreCreated && ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0 &&
            errno == EACCES)
            return;
        PosixFile(path, O_RDONLY | O_DIRECTORY).syncIfSupported();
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
        auto lock = std::make_unique<PosixLock>();
        lock->directory.emplace(path, O_RDONLY | O_DIRECTORY).lock(access, path);
        const std::string file = fmt::format("{}/{}", path, kLockName);
        const bool isNew = !exists(file);
        if (access == Access::Write || !isNew)
            lock->file.emplace(file, (access == Access::Write ? O_RDWR | O_CREAT : O_RDONLY) | O_NOFOLLOW | O_NONBLOCK)
                .lock(access, path);
        if (access == Access::Write && isNew)
            resemble(file, exists(path + "/manifest") ? path + "/manifest" : path);
        return lock;
    }

    std::size_t mostOpenFiles() override {
        rlimit limit{};
        ::getrlimit(RLIMIT_NOFILE, &limit);
        return limit.rlim_cur;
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

} // namespace

FileSystem& hostFileSystem() {
    static PosixFileSystem files;
    return files;
}

} // namespace woglac::region
