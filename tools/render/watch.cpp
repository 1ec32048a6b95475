#include "tools/render/watch.h"

#include <algorithm>
#include <fstream>
#include <thread>

// Polling follows a path through all that editors do to it, such as saving by renaming, and works on shared folders.
namespace woglac::render {
namespace {

constexpr std::chrono::milliseconds kInterval(100);

bool holds(const std::string& path, const std::string& bytes) {
    std::ifstream file(path, std::ios::binary);
    return file &&
           std::equal(bytes.begin(), bytes.end(), std::istreambuf_iterator(file), std::istreambuf_iterator<char>());
}

} // namespace

void Watch::add(const std::vector<LoadedFile>& files, const std::vector<std::string>& missedPaths) {
    // A file that was read gets no stamp, since one taken now could already be that of a later edit.
    for (const LoadedFile& file : files)
        if (!std::filesystem::is_other(file.path))
            entries_.push_back({file.path, file.bytes, std::nullopt});
    for (const std::string& path : missedPaths)
        entries_.push_back({path, nullptr, platform::stampOf(path)});
}

void Watch::requireOutside(const std::filesystem::path& path) const {
    for (const Entry& entry : entries_)
        if (std::error_code isMissing; std::filesystem::equivalent(path, entry.path, isMissing))
            throw std::runtime_error("cannot write '" + path.string() + "': it is one of the inputs");
}

bool Watch::hasChanged() {
    bool isAtRest = true;
    for (Entry& entry : entries_) {
        if (const platform::FileStamp stamp = platform::stampOf(entry.path); entry.stamp != stamp) {
            entry.stamp = stamp;
            isAtRest = false;
            differs_ = differs_ || !entry.bytes || !holds(entry.path, *entry.bytes);
        }
    }
    return differs_ && isAtRest;
}

void Watch::waitForChange() {
    while (!hasChanged())
        std::this_thread::sleep_for(kInterval);
}

} // namespace woglac::render
