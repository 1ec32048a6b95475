#include "tools/lsp/paths.h"

#include <uriparser/Uri.h>

#include <filesystem>
#include <vector>

namespace woglac::lsp {

std::string pathOf(const std::string& uri) {
    if (!uri.starts_with("file:"))
        return uri;
    std::vector<char> path(uri.size() + 1);
    uriUriStringToUnixFilenameA(uri.c_str(), path.data());
    return canonical(path.data());
}

std::string uriOf(const std::string& path) {
    std::vector<char> uri(3 * path.size() + sizeof "file://");
    uriUnixFilenameToUriStringA(path.c_str(), uri.data());
    return uri.data();
}

std::string canonical(const std::string& path) {
    std::error_code error;
    const std::string real = std::filesystem::weakly_canonical(path, error);
    return error ? path : real;
}

} // namespace woglac::lsp
