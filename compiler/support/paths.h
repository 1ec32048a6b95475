#pragma once

#include <filesystem>
#include <string>

/// Our paths are UTF-8. Given a plain string, the C++ library on Windows takes it for something else.
namespace woglac {

inline std::filesystem::path pathOf(const std::string& text) { return std::u8string(text.begin(), text.end()); }

inline std::string inUtf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

} // namespace woglac
