#include "tools/lsp/imports.h"

#include "compiler/assets/files.h"
#include "compiler/syntax/parser.h"
#include "tools/lsp/paths.h"
#include "tools/lsp/text.h"

namespace woglac::lsp {
namespace {

namespace fs = std::filesystem;

/// An editor may well be started in a home directory.
constexpr int kMostEntriesInAFolder = 20'000;

bool isWorthEntering(const std::string& name) { return !name.starts_with('.') && name != "node_modules"; }

/// All that can be reached from `start`.
std::set<std::string> closureOf(const std::string& start, const auto& neighboursOf) {
    std::set<std::string> reached{start};
    for (std::vector pending{start}; !pending.empty();) {
        const std::string path = std::move(pending.back());
        pending.pop_back();
        for (const std::string& next : neighboursOf(path))
            if (reached.insert(next).second)
                pending.push_back(next);
    }
    return reached;
}

} // namespace

Stamp::Stamp(const std::string& path, const Buffers& buffers) {
    if (const auto buffer = buffers.find(path); buffer != buffers.end()) {
        revision = buffer->second.revision;
        return;
    }
    std::error_code absent;
    size = fs::file_size(path, absent);
    time = fs::last_write_time(path, absent);
}

void Imports::survey(const std::set<std::string>& folders) {
    sources_.clear();
    known_.clear();
    for (const std::string& folder : folders)
        addSourcesIn(folder, true);
    std::set<fs::path> around;
    for (const auto& [path, buffer] : buffers_) {
        sources_.insert(path);
        const fs::path folder = fs::path(path).parent_path();
        around.insert({folder, folder.parent_path()});
    }
    for (const fs::path& folder : around)
        addSourcesIn(folder, false);
}

void Imports::addSourcesIn(const fs::path& folder, bool goesDeeper) {
    std::error_code error, ignored;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (int count = 0; !error && entry != end(entry) && count < kMostEntriesInAFolder;
         entry.increment(error), ++count) {
        if (!goesDeeper || !isWorthEntering(entry->path().filename()))
            entry.disable_recursion_pending();
        if (entry->path().extension() == ".woglac" && entry->is_regular_file(ignored))
            sources_.insert(canonical(entry->path()));
    }
}

std::vector<std::string> Imports::rootsOf(const std::string& path) {
    std::map<std::string, std::vector<std::string>> importers;
    std::set<std::string> seen = sources_;
    for (std::vector pending(seen.begin(), seen.end()); !pending.empty();) {
        const std::string source = std::move(pending.back());
        pending.pop_back();
        for (const std::string& imported : importsOf(source)) {
            importers[imported].push_back(source);
            if (seen.insert(imported).second)
                pending.push_back(imported);
        }
    }
    const auto above = [&](const std::string& start) {
        return closureOf(start, [&](const std::string& each) -> const auto& { return importers[each]; });
    };
    const std::set<std::string> all = above(path);
    std::vector candidates(all.begin(), all.end());
    std::ranges::sort(candidates, {},
                      [&](const std::string& each) { return std::pair(!buffers_.contains(each), each); });

    // Files may import each other. Then the first of them stands for all.
    std::vector<std::string> roots;
    for (const std::string& candidate : candidates) {
        const std::set<std::string> importing = above(candidate);
        const auto isUnderIt = [&](const std::string& each) {
            return above(each).contains(candidate) && std::ranges::count(roots, each) == 0;
        };
        if (std::ranges::all_of(importing, isUnderIt))
            roots.push_back(candidate);
    }
    return roots;
}

std::optional<std::string> Imports::find(std::string_view name, const std::string& source) const {
    const auto emptyIfPresent = [&](const std::string& place) {
        std::error_code absent;
        const bool isPresent = fs::is_regular_file(place, absent) || buffers_.contains(canonical(place));
        return isPresent ? std::optional<std::string>("") : std::nullopt;
    };
    Diagnostics ignored;
    Files files(lookupDirectories_, emptyIfPresent, ignored);
    const LoadedFile* file = files.load(name, {ignored.addFile(source, nullptr), 1, 1}, kMaxSourceMiB);
    return file ? std::optional(canonical(file->path)) : std::nullopt;
}

std::set<std::string> Imports::reachedFrom(const std::string& path) {
    return closureOf(path, [&](const std::string& each) -> const auto& { return importsOf(each); });
}

const std::vector<std::string>& Imports::importsOf(const std::string& path) {
    const Stamp stamp(path, buffers_);
    auto known = known_.find(path);
    if (known == known_.end() || known->second.stamp != stamp)
        known = known_.insert_or_assign(path, Known{stamp, readImports(path)}).first;
    return known->second.imports;
}

std::vector<std::string> Imports::readImports(const std::string& path) const {
    Diagnostics ignored;
    Files disk({}, nullptr, ignored);
    if (const auto buffer = buffers_.find(path); buffer != buffers_.end())
        disk.supply(path, buffer->second.text);
    const LoadedFile* source = disk.load(path, {}, kMaxSourceMiB);
    if (!source || source->bytes->find("import") == std::string::npos)
        return {};

    std::vector<std::string> imports;
    const syntax::File tree = syntax::parse(*source->bytes, 0, ignored);
    for (const syntax::Statement& statement : tree.statements)
        if (const auto* import = std::get_if<syntax::Import>(&statement.form))
            if (std::optional<std::string> found = find(import->file.text, path))
                imports.push_back(std::move(*found));
    return imports;
}

} // namespace woglac::lsp
