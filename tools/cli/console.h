#pragma once

#include <functional>
#include <string_view>

namespace woglac {
class Diagnostics;
class Servable;
} // namespace woglac

namespace woglac::cli {

/// Writes one line to stderr, whole. Any thread may call it.
void printLine(std::string_view line);
void printError(std::string_view message);
void printWarning(std::string_view message);

/// Writes a line on a terminal's stderr that the next one replaces. Elsewhere it does nothing. An empty one clears it.
void showProgress(std::string_view text);
/// Has a printer clear that line first.
std::function<void(std::string_view)> aboveProgress(void (*print)(std::string_view));

/// Writes to stdout, and gives the exit status.
int printResult(std::string_view text);

/// Shows diagnostics on stderr, and gives whether they are free of errors.
bool report(const Diagnostics& diagnostics);
bool report(const Servable& world);

} // namespace woglac::cli
