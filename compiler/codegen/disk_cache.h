#pragma once

#include "compiler/support/sha256.h"

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

namespace woglac::codegen {

/// Keeps machine code from run to run, in a folder that any number of processes may share. Nothing that goes wrong with
/// the folder is an error: what is missing, damaged or not the user's own is simply not found. Thread-safe.
class DiskCache {
public:
    static constexpr u64 kDefaultBytes = u64{64} << 20;

    explicit DiskCache(std::filesystem::path folder, u64 budgetBytes = kDefaultBytes)
        : folder_(std::move(folder)), budget_(budgetBytes), bytesSinceTrim_(budgetBytes) {}

    std::optional<std::string> find(const Sha256& key) const;
    void add(const Sha256& key, std::string_view code);

private:
    std::filesystem::path pathOf(const Sha256& key) const;
    void trim() const;

    std::filesystem::path folder_;
    u64 budget_;
    std::mutex adding_;
    u64 bytesSinceTrim_;
};

} // namespace woglac::codegen
