#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/file_system.h"

#include <set>

namespace woglac::region {

/// Throws InvalidArgument unless the name can be a dimension's.
void checkDimensionName(const std::string& name);

/// A store's locked directory: which file holds what, and which files there are. Names that the store would not have
/// chosen are ignored and left alone.
class StoreDirectory {
public:
    /// A writer creates the directory and deletes the temporary files of its predecessors.
    StoreDirectory(FileSystem& fileSystem, std::string path, Access mode);

    std::string manifestPath() const { return root + "/manifest"; }
    std::string extrasPath(const std::string& dimension) const;
    /// Throws InvalidArgument for a name that cannot be stored.
    std::string layerPath(const LayerName& layer) const;
    static std::string regionPath(const std::string& layerPath, RegionPos pos);

    /// Empty if there is no such file.
    std::optional<Bytes> read(const std::string& path) const;
    std::vector<std::string> dimensionsWithExtras() const;
    std::vector<LayerName> layers() const;
    std::vector<RegionPos> regions(const std::string& layerPath) const;

    /// Creates a directory of the store if need be, and makes it and its content durable. For the saving thread only.
    void prepare(const std::string& directory);
    /// Has the next `prepare` sync the directory again.
    void distrust(const std::string& directory) { prepared_.erase(directory); }

    /// False for a reader that found no directory. Whatever appears there later belongs to an unknown manifest.
    bool isLocked() const { return lock_ != nullptr; }
    void unlock() { lock_.reset(); }

    FileSystem& files;
    const std::string root;
    const Access access;

private:
    std::vector<std::string> list(const std::string& directory) const;
    std::vector<std::string> dimensions() const;
    void removeTemporaries();

    std::unique_ptr<DirectoryLock> lock_;
    std::set<std::string> prepared_;
};

} // namespace woglac::region
