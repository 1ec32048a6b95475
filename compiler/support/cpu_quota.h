#pragma once

#include <filesystem>
#include <optional>

namespace woglac {

/// How many cores' worth of time Linux's control groups allow this process, rounded up. Nothing if there is no limit.
/// `root` is where `proc` and `sys` are.
std::optional<unsigned> cpuQuota(const std::filesystem::path& root = "/");

} // namespace woglac
