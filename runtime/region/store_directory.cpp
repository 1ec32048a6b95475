#include "runtime/region/store_directory.h"

#include <algorithm>
#include <charconv>

namespace woglac::region {
namespace {

constexpr std::size_t kMaxDimensionName = 64;
constexpr std::size_t kMaxFileName = 255;

bool isDimensionName(std::string_view name) {
    return !name.empty() && name.size() <= kMaxDimensionName && name != "manifest" &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

std::string layerFileName(std::string_view exportName, ValueType type) {
    std::string name;
    for (const char c : exportName) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
        name += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<u8>(c));
    }
    return fmt::format("{}.{}", name, typeName(type));
}

std::string regionFileName(RegionPos pos) { return fmt::format("r.{}.{}.{}.synr", pos.x, pos.y, pos.z); }

// Both parsers read loosely, and then accept a name only if they would have written it the same way.

std::optional<LayerName> parseLayer(const std::string& dimension, std::string_view fileName) {
    const std::string_view escaped = fileName.substr(0, fileName.rfind('.'));
    std::string exportName;
    for (std::size_t i = 0; i < escaped.size(); ++i) {
        auto byte = static_cast<u8>(escaped[i]);
        if (byte == '%' && i + 2 < escaped.size()) {
            std::from_chars(escaped.data() + i + 1, escaped.data() + i + 3, byte, 16);
            i += 2;
        }
        exportName += static_cast<char>(byte);
    }
    for (std::size_t type = 0; type < kTypeNames.size(); ++type)
        if (!exportName.empty() && layerFileName(exportName, static_cast<ValueType>(type)) == fileName)
            return LayerName{dimension, exportName, static_cast<ValueType>(type)};
    return std::nullopt;
}

std::optional<RegionPos> parseRegion(std::string_view fileName) {
    RegionPos pos;
    const char* end = fileName.data() + fileName.size();
    const char* at = fileName.data();
    for (i32* coordinate : {&pos.x, &pos.y, &pos.z}) {
        at = std::find(at, end, '.');
        if (at == end)
            return std::nullopt;
        at = std::from_chars(at + 1, end, *coordinate).ptr;
        if (*coordinate < INT32_MIN >> 4 || *coordinate > INT32_MAX >> 4)
            return std::nullopt;
    }
    return regionFileName(pos) == fileName ? std::optional(pos) : std::nullopt;
}

/// A region's name, on Windows perhaps a number, and the suffix.
bool isTemporaryRegion(std::string_view name) {
    if (!name.ends_with(kTemporarySuffix))
        return false;
    name.remove_suffix(kTemporarySuffix.size());
    const std::size_t dot = name.find_last_not_of("0123456789");
    return parseRegion(dot != std::string_view::npos && name[dot] == '.' ? name.substr(0, dot) : name).has_value();
}

std::string withoutTrailingSlashes(std::string path) {
    if (path.empty())
        fail(ErrorCode::InvalidArgument, "the store's path is empty");
    while (path.size() > 1 && path.back() == '/')
        path.pop_back();
    return path;
}

void createDurably(FileSystem& files, const std::string& directory) {
    const std::string parent = parentOf(directory);
    if (parent != directory && !files.exists(parent))
        createDurably(files, parent);
    files.makeDirectory(directory);
    files.syncDirectory(parent, SyncReason::StoreCreated);
}

} // namespace

void checkDimensionName(const std::string& name) {
    if (!isDimensionName(name))
        fail(ErrorCode::InvalidArgument,
             "'{}' cannot name a dimension: use 1 to {} of a-z, 0-9, '_' and '-', other than 'manifest'", name,
             kMaxDimensionName);
}

StoreDirectory::StoreDirectory(FileSystem& fileSystem, std::string path, Access mode)
    : files(fileSystem), root(withoutTrailingSlashes(std::move(path))), access(mode) {
    // Until there is a manifest, the directory may be the unsynced work of a killed writer.
    if (access == Access::Write && !files.exists(manifestPath()))
        createDurably(files, root);
    if (files.exists(root))
        lock_ = files.lock(root, access);
    if (access == Access::Write)
        removeTemporaries();
}

std::string StoreDirectory::extrasPath(const std::string& dimension) const {
    checkDimensionName(dimension);
    return fmt::format("{}/{}/extras.pile", root, dimension);
}

std::string StoreDirectory::layerPath(const LayerName& layer) const {
    checkDimensionName(layer.dimension);
    const std::string name = layerFileName(layer.exportName, layer.type);
    if (layer.exportName.empty() || name.size() > kMaxFileName)
        fail(ErrorCode::InvalidArgument,
             "the export '{}' cannot be stored: its name must not be empty, and its directory's name has at most {} "
             "bytes",
             layer.exportName, kMaxFileName);
    return fmt::format("{}/{}/{}", root, layer.dimension, name);
}

std::string StoreDirectory::regionPath(const std::string& layerPath, RegionPos pos) {
    return layerPath + '/' + regionFileName(pos);
}

std::optional<Bytes> StoreDirectory::read(const std::string& path) const {
    return isLocked() ? readFile(files, path) : std::nullopt;
}

std::vector<std::string> StoreDirectory::list(const std::string& directory) const {
    return isLocked() ? files.list(directory) : std::vector<std::string>();
}

std::vector<std::string> StoreDirectory::dimensions() const {
    std::vector<std::string> names = list(root);
    std::erase_if(names, [](const std::string& name) { return !isDimensionName(name); });
    return names;
}

std::vector<std::string> StoreDirectory::dimensionsWithExtras() const {
    std::vector<std::string> names = dimensions();
    std::erase_if(names, [&](const std::string& name) { return !files.exists(extrasPath(name)); });
    return names;
}

std::vector<LayerName> StoreDirectory::layers() const {
    std::vector<LayerName> found;
    for (const std::string& dimension : dimensions())
        for (const std::string& name : list(root + '/' + dimension))
            if (std::optional<LayerName> layer = parseLayer(dimension, name))
                found.push_back(std::move(*layer));
    return found;
}

std::vector<RegionPos> StoreDirectory::regions(const std::string& layerPath) const {
    std::vector<RegionPos> found;
    for (const std::string& name : list(layerPath))
        if (const std::optional<RegionPos> pos = parseRegion(name))
            found.push_back(*pos);
    return found;
}

void StoreDirectory::prepare(const std::string& directory) {
    if (prepared_.contains(directory))
        return;
    std::vector<std::string> chain{root};
    for (std::size_t end = root.size(); end < directory.size();) {
        end = directory.find('/', end + 1);
        chain.push_back(directory.substr(0, end));
        if (!files.exists(chain.back())) {
            files.makeDirectory(chain.back());
            files.resemble(chain.back(), root);
        }
    }
    for (const std::string& each : chain)
        files.syncDirectory(each, SyncReason::Directories);
    prepared_.insert(directory);
}

void StoreDirectory::removeTemporaries() {
    std::vector<std::string> replaced{manifestPath()};
    for (const std::string& dimension : dimensions())
        replaced.push_back(extrasPath(dimension));
    for (const LayerName& layer : layers()) {
        const std::string directory = layerPath(layer);
        for (const std::string_view name : list(directory))
            if (isTemporaryRegion(name))
                files.remove(fmt::format("{}/{}", directory, name));
    }
    for (std::string& path : replaced)
        if (files.exists(path.append(kTemporarySuffix)))
            files.remove(path);
}

} // namespace woglac::region
