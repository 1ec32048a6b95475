#pragma once

#include "compiler/assets/files.h"
#include "compiler/support/platform_tools.h"

namespace woglac::render {

/// The files that a picture was made from, and the places where one was looked for in vain.
class Watch {
public:
    void add(const std::vector<LoadedFile>& files, const std::vector<std::string>& missedPaths);

    /// Throws a `std::runtime_error` if writing to a path would destroy one of them.
    void requireOutside(const std::filesystem::path& path) const;

    /// Whether one differs from what was read, and all have been at rest since the last call.
    bool hasChanged();
    void waitForChange();

private:
    struct Entry {
        std::string path;
        std::shared_ptr<const std::string> bytes; ///< Null if it could not be read.
        std::optional<platform::FileStamp> stamp;
    };

    std::vector<Entry> entries_;
    bool differs_ = false;
};

} // namespace woglac::render
