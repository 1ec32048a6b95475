#include "runtime/region/file_system.h"

#include "compiler/support/paths.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <windows.h>

namespace woglac::region {
namespace {

constexpr DWORD kReadWrite = GENERIC_READ | GENERIC_WRITE;
constexpr std::size_t kLongestTransfer = 1 << 30;

[[noreturn]] void failIo(std::string_view action, const std::string& path, DWORD code = GetLastError()) {
    fail(ErrorCode::Io, "{}: cannot {}: {}", path, action, std::system_category().message(static_cast<int>(code)));
}

bool isMissing(DWORD code) {
    return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_DIRECTORY;
}

/// In the form that may be longer than 260 characters, and in which an export called `aux` is no device.
std::wstring widened(const std::string& path) {
    // Only a last part is taken for a device, so another stands there for the moment.
    const std::wstring given = pathOf(path).wstring() + LR"(\_)";
    std::wstring whole(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
    whole.resize(GetFullPathNameW(given.c_str(), whole.size(), whole.data(), nullptr));
    if (whole.empty())
        failIo("find", path);
    whole.resize(whole.size() - (whole.ends_with(LR"(:\_)") ? 1 : 2));
    if (whole.starts_with(LR"(\\?\)"))
        return whole;
    return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

/// Virus scanners and indexers open new files for a moment, and keep others from deleting them meanwhile.
bool patiently(const std::function<BOOL()>& call) {
    for (DWORD milliseconds = 1; call() == 0; milliseconds *= 2) {
        if (milliseconds > 1000 || (GetLastError() != ERROR_SHARING_VIOLATION && GetLastError() != ERROR_ACCESS_DENIED))
            return false;
        Sleep(milliseconds);
    }
    return true;
}

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

/// Null after a failure.
Handle openHandle(const std::wstring& path, DWORD rights, DWORD disposition = OPEN_EXISTING, DWORD flags = 0) {
    HANDLE handle = CreateFileW(path.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                disposition, flags, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

OVERLAPPED positionAt(u64 offset) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return position;
}

class WindowsFile;

/// All that this process has open. No other has a store open while one writes to it.
struct OpenFiles {
    std::mutex mutex;
    std::set<WindowsFile*> files;
    u64 spareNames = 0;
};

class WindowsFile final : public File {
public:
    WindowsFile(OpenFiles& all, std::string path, DWORD wanted, DWORD disposition)
        : location(widened(path)), rights(wanted), all_(all), path_(std::move(path)) {
        const std::lock_guard lock(all_.mutex);
        handle = openHandle(location, rights, disposition);
        check(handle != nullptr, "open");
        all_.files.insert(this);
    }
    ~WindowsFile() override {
        const std::lock_guard lock(all_.mutex);
        handle.reset();
        all_.files.erase(this);
    }

    u64 size() override {
        const std::shared_lock lock(inUse);
        LARGE_INTEGER bytes{};
        check(GetFileSizeEx(handle.get(), &bytes), "inspect");
        return bytes.QuadPart;
    }

    void read(u64 offset, std::span<u8> bytes) override {
        const std::shared_lock lock(inUse);
        for (DWORD done = 0; !bytes.empty(); offset += done, bytes = bytes.subspan(done)) {
            OVERLAPPED at = positionAt(offset);
            check(ReadFile(handle.get(), bytes.data(), std::min(bytes.size(), kLongestTransfer), &done, &at) ||
                      GetLastError() == ERROR_HANDLE_EOF,
                  "read");
            if (done == 0)
                fail(ErrorCode::Truncated, "{}: the file ends early", path_);
        }
    }

    void write(u64 offset, ByteView bytes) override {
        const std::shared_lock lock(inUse);
        for (DWORD done = 0; !bytes.empty(); offset += done, bytes = bytes.subspan(done)) {
            OVERLAPPED at = positionAt(offset);
            check(WriteFile(handle.get(), bytes.data(), std::min(bytes.size(), kLongestTransfer), &done, &at), "write");
        }
    }

    void truncate(u64 size) override {
        const std::shared_lock lock(inUse);
        FILE_END_OF_FILE_INFO end{};
        end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
        check(SetFileInformationByHandle(handle.get(), FileEndOfFileInfo, &end, sizeof end), "truncate");
    }

    void sync(SyncReason /*reason*/) override {
        const std::shared_lock lock(inUse);
        check(FlushFileBuffers(handle.get()), "sync");
    }

    // The file system changes these when it moves the file.
    std::wstring location;
    const DWORD rights;
    Handle handle;
    std::shared_mutex inUse;

private:
    void check(bool wentWell, std::string_view action) const {
        if (!wentWell)
            failIo(action, path_);
    }

    OpenFiles& all_;
    std::string path_;
};

class WindowsLock final : public DirectoryLock {
public:
    explicit WindowsLock(Handle file) : file_(std::move(file)) {}
    /// Closing is not enough: the system may take its time to unlock.
    ~WindowsLock() override { UnlockFile(file_.get(), 0, 0, 1, 0); }

private:
    Handle file_;
};

class WindowsFileSystem final : public FileSystem {
public:
    bool exists(const std::string& path) override { return attributesOf(path).has_value(); }

    std::unique_ptr<File> open(const std::string& path, Access access) override {
        const std::optional<DWORD> attributes = attributesOf(path);
        if (!attributes)
            return nullptr;
        if ((*attributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
            fail(ErrorCode::Io, "{}: not a regular file", path);
        return std::make_unique<WindowsFile>(open_, path, access == Access::Write ? kReadWrite : GENERIC_READ,
                                             OPEN_EXISTING);
    }

    std::unique_ptr<File> create(const std::string& path) override {
        return std::make_unique<WindowsFile>(open_, path, kReadWrite, CREATE_ALWAYS);
    }

    void rename(const std::string& from, const std::string& to) override {
        const std::wstring source = widened(from), target = widened(to);
        const std::lock_guard lock(open_.mutex);
        displace("replace", to, [&] {
            return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
        });
        for (WindowsFile* file : open_.files)
            if (file->location == source)
                file->location = target;
    }

    void remove(const std::string& path) override {
        const std::wstring target = widened(path);
        const std::lock_guard lock(open_.mutex);
        displace("remove", path, [&] { return DeleteFileW(target.c_str()); });
    }

    /// A new file has the rights of its directory already.
    void resemble(const std::string& /*path*/, const std::string& /*model*/) override {}

    void makeDirectory(const std::string& path) override {
        if (!exists(path) && CreateDirectoryW(widened(path).c_str(), nullptr) == 0 &&
            GetLastError() != ERROR_ALREADY_EXISTS)
            failIo("create the directory", path);
    }

    void syncDirectory(const std::string& path, SyncReason /*reason*/) override {
        // Not every file system allows it.
        if (const Handle directory =
                openHandle(widened(path), GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS))
            FlushFileBuffers(directory.get());
    }

    std::vector<std::string> list(const std::string& path) override {
        std::vector<std::string> names;
        WIN32_FIND_DATAW entry{};
        const std::wstring pattern = widened(path + "/*");
        HANDLE search = FindFirstFileW(pattern.c_str(), &entry);
        if (search == INVALID_HANDLE_VALUE && isMissing(GetLastError()))
            return names;
        if (search == INVALID_HANDLE_VALUE)
            failIo("list", path);
        const std::unique_ptr<void, decltype(&FindClose)> closing(search, FindClose);
        do {
            if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..")
                names.push_back(inUtf8(name));
        } while (FindNextFileW(search, &entry) != 0);
        if (GetLastError() != ERROR_NO_MORE_FILES)
            failIo("list", path);
        std::ranges::sort(names);
        return names;
    }

    std::unique_ptr<DirectoryLock> lock(const std::string& path, Access access) override {
        // A directory cannot be locked, so even a reader makes the file. Where it may not, no one is likely to write.
        const std::string name = fmt::format("{}/{}", path, kLockName);
        Handle file = openHandle(widened(name), access == Access::Write ? kReadWrite : GENERIC_READ, OPEN_ALWAYS);
        if (const DWORD code = GetLastError(); !file && (access == Access::Write || exists(name)))
            failIo("open", name, code);
        OVERLAPPED at{};
        const DWORD how = LOCKFILE_FAIL_IMMEDIATELY | (access == Access::Write ? LOCKFILE_EXCLUSIVE_LOCK : 0);
        if (!file || LockFileEx(file.get(), how, 0, 1, 0, &at) != 0)
            return std::make_unique<WindowsLock>(std::move(file));
        if (GetLastError() == ERROR_LOCK_VIOLATION)
            fail(ErrorCode::Locked, "{}: the store is already in use", path);
        failIo("lock", name);
    }

    std::size_t mostOpenFiles() override { return std::size_t{1} << 24; }
    bool ignoresCase() override { return true; }

private:
    static std::optional<DWORD> attributesOf(const std::string& path) {
        const std::wstring location = widened(path);
        const DWORD attributes = GetFileAttributesW(location.c_str());
        if (attributes != INVALID_FILE_ATTRIBUTES)
            return attributes;
        if (!isMissing(GetLastError()))
            failIo("inspect", path);
        return std::nullopt;
    }

    /// Replaces or deletes a file. Windows refuses that while the file is open, but its readers must go on seeing the
    /// old bytes. So their handles are closed for the moment, and come back on a spare name that goes with the last.
    void displace(std::string_view action, const std::string& path, const std::function<BOOL()>& call) {
        const std::wstring location = widened(path);
        std::vector<std::pair<WindowsFile*, std::unique_lock<std::shared_mutex>>> readers;
        for (WindowsFile* file : open_.files)
            if (file->location == location)
                readers.emplace_back(file, std::unique_lock(file->inUse));

        const std::wstring spare = widened(fmt::format("{}.{}{}", path, ++open_.spareNames, kTemporarySuffix));
        // FAT has no links.
        if (!readers.empty() && CreateHardLinkW(spare.c_str(), location.c_str(), nullptr) == 0 &&
            CopyFileW(location.c_str(), spare.c_str(), FALSE) == 0)
            failIo(action, path);
        for (const auto& [file, lock] : readers)
            file->handle.reset();
        DWORD failure = patiently(call) ? ERROR_SUCCESS : GetLastError();
        const std::wstring& old = failure == ERROR_SUCCESS ? spare : location;
        for (const auto& reader : readers) {
            WindowsFile& file = *reader.first;
            file.location = old;
            if (!patiently([&] { return (file.handle = openHandle(old, file.rights)) != nullptr; }))
                failure = GetLastError();
        }
        if (!readers.empty())
            DeleteFileW(spare.c_str());
        if (failure != ERROR_SUCCESS)
            failIo(action, path, failure);
    }

    OpenFiles open_;
};

} // namespace

FileSystem& hostFileSystem() {
    // Never destroyed, since a host's globals may hold a store.
    static FileSystem& files = *new WindowsFileSystem;
    return files;
}

} // namespace woglac::region
