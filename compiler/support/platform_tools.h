#pragma once

#include "compiler/support/types.h"

#include <string>
#include <system_error>

/// What the compiler and its tools ask of the operating system beyond `platform.h`. It exists only for Linux.
namespace woglac::platform {

/// Whether the system lets this process run code that it has written.
bool mayExecuteMemory();

/// Differs whenever the file may have changed. All zeros if there is no such file.
using FileStamp = std::array<i64, 4>;
FileStamp stampOf(const std::string& path);

/// The bytes of a regular file of at most that size, if it is this user's and no one else may write to it.
std::optional<std::string> readOwnFile(const std::string& path, u64 mostBytes);
/// Makes such a file, unless the name is taken. Gives whether all was written.
bool writeOwnFile(const std::string& path, std::string_view bytes);

/// Asks the desktop to show a URL, and does not wait for it.
std::errc openInBrowser(const std::string& url);

/// As a shell matches a file's name, with `*`, `?` and `[…]`.
bool matchesGlob(const std::string& pattern, const std::string& text);

} // namespace woglac::platform
