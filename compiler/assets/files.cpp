#include "compiler/assets/files.h"

#include "compiler/support/lookalikes.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace woglac {
namespace {

namespace fs = std::filesystem;

/// Why a file that exists cannot be used.
struct Unreadable {
    std::string reason;
};

void checkSize(std::uintmax_t bytes, std::size_t maxMiB) {
    if (bytes > maxMiB << 20)
        throw Unreadable{fmt::format("it is larger than the limit of {} MiB", maxMiB)};
}

std::string readFromDisk(const fs::path& path, std::size_t maxMiB) {
    std::string bytes;
    std::error_code hasNoSize; // As with a pipe, which is measured as it is read.
    if (const std::uintmax_t size = fs::file_size(path, hasNoSize); !hasNoSize) {
        checkSize(size, maxMiB);
        bytes.reserve(size);
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::array<char, 1 << 16> buffer;
    while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
        bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
        checkSize(bytes.size(), maxMiB);
    }
    if (!file || std::ferror(file.get()))
        throw Unreadable{std::generic_category().message(errno)};
    return bytes;
}

} // namespace

std::string quotedForSource(const std::string& name) {
    if (name.find('"') != std::string::npos || validUtf8Bytes(name) < name.size())
        throw std::runtime_error(fmt::format("a source cannot name {:?}; rename it in UTF-8, without quotes", name));
    return fmt::format("\"{}\"", name);
}

Files::Files(std::vector<std::string> lookupDirectories, FileReader reader, Diagnostics& diagnostics)
    : lookupDirectories_(std::move(lookupDirectories)), reader_(std::move(reader)), diagnostics_(diagnostics) {}

void Files::supply(const std::string& name, std::string text) {
    supplied_[fs::path(name).lexically_normal()] = std::move(text);
}

const LoadedFile* Files::load(std::string_view name, Span use, std::size_t maxMiB) {
    std::vector<std::string> tried;
    std::error_code ignored;
    for (const fs::path& place : placesFor(name, use)) {
        try {
            if (const LoadedFile* file = loadAt(place, name, maxMiB))
                return file;
        } catch (const Unreadable& failure) {
            missed_.push_back(place);
            diagnostics_.error(use, "cannot read '{}': {}", place.string(), failure.reason);
            return nullptr;
        }
        missed_.push_back(place);
        const bool isFolder = !reader_ && fs::is_directory(place, ignored);
        tried.push_back(fmt::format("'{}'{}", place.string(), isFolder ? " (a folder)" : ""));
    }
    Diagnostic& error = diagnostics_.error(use, "cannot find the file '{}'", name);
    if (!tried.empty())
        error.hint("looked for {}", fmt::join(tried, ", "));
    if (name.find('\\') != std::string_view::npos)
        error.hint("a backslash does not separate folders; type '/' instead");
    hintAtLookalike(error, name);
    return nullptr;
}

const LoadedFile* Files::loadSupplied(const std::string& name) {
    try {
        return loadAt(name, name, kMaxSourceMiB);
    } catch (const Unreadable& failure) {
        diagnostics_.error({}, "cannot read '{}': {}", name, failure.reason);
        return nullptr;
    }
}

std::vector<fs::path> Files::placesFor(std::string_view name, Span use) const {
    if (name.empty() || name.find('\0') != std::string_view::npos)
        return {};
    std::vector<fs::path> folders(lookupDirectories_.begin(), lookupDirectories_.end());
    if (use.line > 0)
        folders.push_back(fs::path(diagnostics_.fileNames()[use.file]).parent_path());
    folders.emplace_back();

    std::vector<fs::path> places;
    for (const fs::path& folder : folders)
        if (fs::path place = folder == "." ? name : folder / name; std::ranges::find(places, place) == places.end())
            places.push_back(std::move(place));
    return places;
}

const LoadedFile* Files::loadAt(const fs::path& path, std::string_view name, std::size_t maxMiB) {
    fs::path identity = path.lexically_normal();
    if (!supplied_.contains(identity) && !reader_) {
        std::error_code error;
        if (!fs::exists(path, error) || fs::is_directory(path, error))
            return nullptr;
        if (fs::path real = fs::canonical(path, error); !error) // A pipe has no such name.
            identity = std::move(real);
    }
    if (const auto known = byIdentity_.find(identity); known != byIdentity_.end()) {
        checkSize(known->second->bytes->size(), maxMiB);
        return known->second;
    }

    const auto supplied = supplied_.find(identity);
    std::optional<std::string> bytes = supplied != supplied_.end() ? supplied->second
                                       : reader_                   ? reader_(path)
                                                                   : readFromDisk(path, maxMiB);
    if (!bytes)
        return nullptr;
    checkSize(bytes->size(), maxMiB);
    loaded_.push_back({std::string(name), path, std::make_shared<const std::string>(std::move(*bytes))});
    return byIdentity_[identity] = &loaded_.back();
}

} // namespace woglac
