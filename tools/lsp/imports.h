#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace woglac::lsp {

/// A file that the editor has open.
struct Buffer {
    std::string uri, text;
    int version = 0;
    std::uintmax_t revision = 0; ///< No two texts of one run have the same.
};

/// By canonical path, as are all paths here.
using Buffers = std::map<std::string, Buffer>;

/// It changes whenever the text at a path does.
struct Stamp {
    Stamp(const std::string& path, const Buffers& buffers);
    bool operator==(const Stamp&) const = default;

    std::uintmax_t revision = 0, size = 0;
    std::filesystem::file_time_type time;
};

/// Which source imports which, so that a file can be checked within its program.
class Imports {
public:
    Imports(const Buffers& buffers, std::vector<std::string> lookupDirectories)
        : buffers_(buffers), lookupDirectories_(std::move(lookupDirectories)) {}

    /// Looks again for the sources in the editor's folders, and in those around its buffers.
    void survey(const std::set<std::string>& folders);

    /// The files that import a path, however indirectly, and are not imported themselves; or else that path. Those that
    /// are open come first.
    std::vector<std::string> rootsOf(const std::string& path);
    /// Where the compiler would find what a source names.
    std::optional<std::string> find(std::string_view name, const std::string& source) const;
    /// With the file itself.
    std::set<std::string> reachedFrom(const std::string& path);

private:
    struct Known {
        Stamp stamp;
        std::vector<std::string> imports;
    };

    void addSourcesIn(const std::filesystem::path& folder, bool goesDeeper);
    const std::vector<std::string>& importsOf(const std::string& path);
    std::vector<std::string> readImports(const std::string& path) const;

    const Buffers& buffers_;
    std::vector<std::string> lookupDirectories_;
    std::set<std::string> sources_;
    std::map<std::string, Known> known_;
};

} // namespace woglac::lsp
