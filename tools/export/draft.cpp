#include "tools/export/draft.h"

#include "compiler/support/platform.h"
#include "runtime/region/file_system.h"

#include <fmt/format.h>

namespace woglac::exporting {
namespace {

namespace fs = std::filesystem;

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

/// With links followed, and no slash at the end.
fs::path realPath(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(region::behindLinks(fs::current_path() / path), error);
    if (error)
        refuse("cannot reach '{}': {}", path.string(), error.message());
    return real.has_filename() ? real : real.parent_path();
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void sync(const fs::path& path) {
    region::FileSystem& files = region::hostFileSystem();
    if (!fs::is_directory(path))
        return files.open(path, region::Access::Write)->sync(region::SyncReason::Replacement);
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
        sync(entry.path());
    files.syncDirectory(path, region::SyncReason::Replacement);
}

} // namespace

Draft::Draft(const fs::path& target, Options options)
    : shown_(target), target_(realPath(target)), options_(std::move(options)) {
    checkTarget();
    std::error_code error;
    // A folder of that name was left by a process that was killed.
    for (u64 number = platform::processId(); folder_.empty() || (!fs::create_directory(folder_, error) && !error);)
        folder_ = target_.parent_path() / fmt::format(".woglac-export-{}", number++);
    if (!error && !options_.landmark.empty())
        fs::create_directory(path(), error);
    if (error)
        refuse("cannot write '{}': {}", shown_.string(), error.message());
}

Draft::~Draft() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

void Draft::checkTarget() const {
    const std::string shown = shown_.string();
    const bool wantsFolder = !options_.landmark.empty();
    if (!fs::exists(target_))
        return;
    if (wantsFolder ? !fs::is_directory(target_) : !fs::is_regular_file(target_))
        refuse("'{}' exists, and is not a {}", shown, wantsFolder ? "folder" : "file");
    if (isWithin(realPath("."), target_))
        refuse("'{}' holds the working directory; name a new folder", shown);
    if (wantsFolder && fs::is_empty(target_))
        return;
    if (wantsFolder && !fs::exists(target_ / options_.landmark))
        refuse("'{}' has no {}, so it is not a world to replace; name a new folder", shown, options_.landmark);
    for (const fs::path& input : options_.inputs)
        if (isWithin(realPath(input), target_))
            refuse("replacing '{}' would destroy '{}', which the export reads", shown, input.string());
    if (!options_.overwrites)
        refuse("'{}' exists; --overwrite replaces it{}", shown, wantsFolder ? ", with all that was built there" : "");
}

void Draft::publish() const {
    sync(path());
    checkTarget();
    const fs::path old = folder_ / "old";
    if (fs::is_regular_file(target_))
        region::hostFileSystem().resemble(path(), target_);
    if (fs::is_directory(target_))
        fs::rename(target_, old);
    std::error_code error;
    fs::rename(path(), target_, error);
    if (error && fs::exists(old))
        fs::rename(old, target_);
    if (error)
        refuse("cannot write '{}': {}", shown_.string(), error.message());
    region::hostFileSystem().syncDirectory(target_.parent_path(), region::SyncReason::Renamed);
}

} // namespace woglac::exporting
