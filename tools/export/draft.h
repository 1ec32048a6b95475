#pragma once

#include <filesystem>
#include <vector>

namespace woglac::exporting {

/// A file or a folder that is written beside its place, and takes that place only when it is whole.
class Draft {
public:
    struct Options {
        /// A file that every folder of this kind has. Empty if the target is itself a file.
        std::string_view landmark;
        bool overwrites = false;
        /// What must not be replaced, or go with a folder that is.
        std::vector<std::filesystem::path> inputs;
    };

    /// Throws a `std::runtime_error` if something is in the way.
    Draft(const std::filesystem::path& target, Options options);
    /// Removes all that was not published.
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    /// Where to write. A folder is already there.
    std::filesystem::path path() const { return folder_ / "new"; }
    /// For a file that is only needed meanwhile.
    std::filesystem::path scratch() const { return folder_ / "scratch"; }
    std::string name() const { return target_.filename(); }

    void publish() const;

private:
    void checkTarget() const;

    std::filesystem::path shown_, target_, folder_;
    Options options_;
};

} // namespace woglac::exporting
