#include "compiler/codegen/disk_cache.h"

#include "compiler/support/bytes.h"
#include "compiler/support/platform.h"
#include "compiler/support/platform_tools.h"

#include <fmt/ranges.h>

namespace woglac::codegen {
namespace {

namespace fs = std::filesystem;

/// Only files with this ending are ever deleted, so the folder may hold others.
constexpr std::string_view kExtension = ".woglac-kernel";
/// The least that a file takes on disk.
constexpr u64 kBlockBytes = 4096;

/// A file holds the code and then this, so neither damage nor another key's file can pass.
std::string sealOf(const Sha256& key, std::string_view code) {
    return std::string(textOf(sha256(std::array{textOf(key), code})));
}

} // namespace

fs::path DiskCache::pathOf(const Sha256& key) const {
    return folder_ / fmt::format("{:02x}{}", fmt::join(key, ""), kExtension);
}

std::optional<std::string> DiskCache::find(const Sha256& key) const {
    const fs::path path = pathOf(key);
    std::optional<std::string> file = platform::readOwnFile(path.string(), budget_);
    if (!file || file->size() < sizeof(Sha256))
        return std::nullopt;
    const std::size_t size = file->size() - sizeof(Sha256);
    if (!file->ends_with(sealOf(key, std::string_view(*file).substr(0, size))))
        return std::nullopt;
    file->resize(size);
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return file;
}

void DiskCache::add(const Sha256& key, std::string_view code) {
    const std::lock_guard lock(adding_);
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    const fs::path path = pathOf(key);
    const fs::path draft = fs::path(path).replace_extension(fmt::format("{}{}", platform::processId(), kExtension));
    if (platform::writeOwnFile(draft.string(), std::string(code) + sealOf(key, code)))
        fs::rename(draft, path, ignored);
    fs::remove(draft, ignored);

    bytesSinceTrim_ += code.size() + kBlockBytes;
    if (bytesSinceTrim_ >= budget_ / 8) {
        bytesSinceTrim_ = 0;
        trim();
    }
}

/// Deletes the least recently used files, down to where the next trim is due before the budget is passed.
void DiskCache::trim() const {
    std::vector<std::tuple<fs::file_time_type, u64, fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator file(folder_, error); file != fs::directory_iterator(); file.increment(error)) {
        const u64 size = file->file_size(error);
        if (!error && file->path().extension() == kExtension)
            files.emplace_back(file->last_write_time(error), std::max(size, kBlockBytes), file->path());
    }
    std::ranges::sort(files, std::greater());
    u64 total = 0;
    for (const auto& [time, size, path] : files) {
        total += size;
        if (total > budget_ - budget_ / 8)
            fs::remove(path, error);
    }
}

} // namespace woglac::codegen
