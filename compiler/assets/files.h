#pragma once

#include "compiler/support/diagnostics.h"

#include <filesystem>
#include <functional>
#include <map>

namespace woglac {

constexpr std::size_t kMaxSourceMiB = 16;
constexpr std::size_t kMaxVoxMiB = 256;
constexpr std::size_t kMaxPictureMiB = 1024;

struct LoadedFile {
    std::string name; ///< As the command line or the source wrote it.
    std::string path; ///< Where it was found.
    std::shared_ptr<const std::string> bytes;
};

/// A file's name as a source writes it. Throws a `std::runtime_error` if no source can, since strings have no escapes.
std::string quotedForSource(const std::string& name);

/// Stands in for the disk: gives the bytes at a path, or nothing if there is no such file.
/// It is asked for each place of the lookup in turn, the last being the name as written.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Finds and reads sources, models and pictures, each once, and remembers every place where it looked.
class Files {
public:
    Files(std::vector<std::string> lookupDirectories, FileReader reader, Diagnostics& diagnostics);

    /// Makes a text that is already in memory a file, which hides any other at that path.
    void supply(const std::string& name, std::string text);

    /// Looks in the lookup directories, beside the source that holds `use` (if it has a line), and in the working
    /// directory. Returns the same object for the same file, or null after reporting why not.
    const LoadedFile* load(std::string_view name, Span use, std::size_t maxMiB);
    /// As `load`, for a name that was given to `supply`.
    const LoadedFile* loadSupplied(const std::string& name);

    /// In the order of their first use.
    std::vector<LoadedFile> loaded() const { return {loaded_.begin(), loaded_.end()}; }
    /// Where a file was looked for in vain, or could not be read.
    const std::vector<std::string>& missed() const { return missed_; }

private:
    std::vector<std::filesystem::path> placesFor(std::string_view name, Span use) const;
    const LoadedFile* loadAt(const std::filesystem::path& path, std::string_view name, std::size_t maxMiB);

    std::vector<std::string> lookupDirectories_;
    FileReader reader_;
    Diagnostics& diagnostics_;
    std::map<std::filesystem::path, std::string> supplied_;
    std::deque<LoadedFile> loaded_;
    std::map<std::filesystem::path, const LoadedFile*> byIdentity_;
    std::vector<std::string> missed_;
};

} // namespace woglac
