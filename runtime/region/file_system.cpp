#include "runtime/region/file_system.h"

#include "compiler/support/paths.h"
#include "compiler/support/platform.h"

namespace woglac::region {
namespace {

/// For cleaning up after an error. Should this fail too, the first error is the one worth telling.
bool removeIfPossible(FileSystem& files, const std::string& path) {
    try {
        files.remove(path);
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

std::unique_ptr<File> replaceThrough(FileSystem& files, const std::string& temporary, const std::string& path,
                                     const std::string& model, const std::function<void(File&)>& fill) {
    std::unique_ptr<File> file = files.create(temporary);
    try {
        files.resemble(temporary, model);
        fill(*file);
        file->sync(SyncReason::Replacement);
        files.rename(temporary, path);
    } catch (...) {
        // A full disk needs the space back.
        file.reset();
        removeIfPossible(files, temporary);
        throw;
    }
    files.syncDirectory(parentOf(path), SyncReason::Renamed);
    return file;
}

} // namespace

std::string parentOf(const std::string& path) {
    const std::string parent = inUtf8(pathOf(path).parent_path());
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
    return replaceThrough(files, path + std::string(kTemporarySuffix), path, files.exists(path) ? path : parentOf(path),
                          fill);
}

void replaceUsersFile(FileSystem& files, const std::string& path, const std::function<void(File&)>& fill) {
    const std::string target = behindLinks(path);
    // Opening refuses a directory, a device or a pipe, which the rename must not replace.
    const bool exists = files.open(target, Access::Read) != nullptr;
    std::string temporary;
    for (u64 number = platform::processId(); temporary.empty() || files.exists(temporary); ++number)
        temporary = fmt::format("{}/.woglac-{}{}", parentOf(target), number, kTemporarySuffix);
    replaceThrough(files, temporary, target, exists ? target : temporary, fill);
}

std::string behindLinks(const std::string& path) {
    constexpr int kMostLinks = 40;
    std::filesystem::path target = pathOf(path);
    std::error_code error;
    for (int links = 0; is_symlink(target, error); ++links) {
        if (links == kMostLinks)
            fail(ErrorCode::Io, "{}: the links go round in a circle", path);
        target = target.parent_path() / read_symlink(target);
    }
    return inUtf8(target);
}

} // namespace woglac::region
