#pragma once

#include "runtime/region/pile/extras.h"
#include "runtime/region/pile/names.h"
#include "runtime/region/provider.h"

#include <unordered_map>

/// Moves one Block layer between a store and a `.pile` file. Chunk (x, y, z) is section z of column (x, y).
namespace woglac::region::pile {

struct ImportOptions {
    LayerName layer;
    /// Detected unless it is given.
    std::optional<Layout> layout;
    NameTable names;
};

struct ImportReport {
    u32 version = 0;
    Layout layout = Layout::Current;
    SectionRange range;
    u64 columns = 0;
    u64 chunks = 0;
    /// Whether the file's user data became the store's settings.
    bool tookSettings = false;
};

/// A file that has been read to its end and found sound, so that a bad one never touches a store.
class Import {
public:
    /// The file must outlive this object. `fileName` is for messages, and `fingerprint` is a hash of the file.
    Import(ByteView file, std::string_view fileName, const Sha256& fingerprint, const ImportOptions& options = {});

    /// Stores every section, replacing what was there, and saves.
    ImportReport into(Provider& store) &&;

private:
    void addBlock(const std::string& name, const NameTable& names);
    CellIndices idsOf(const Cells& blocks) const;

    ByteView file_;
    LayerName layer_;
    Layout layout_ = Layout::Current;
    Header header_;
    Extras extras_;
    /// Every distinct block string has an ID of its own, in order of appearance.
    WorldVersion version_;
    std::unordered_map<std::string, u16> ids_;
    std::size_t nameBytes_ = 0;
};

struct ExportOptions {
    LayerName layer;
    EncodeOptions encoding;
    /// The sections to write. Without it, a chunk outside the dimension's range is an error.
    std::optional<SectionRange> clip;
    NameTable names;
    /// Null for the real one.
    FileSystem* files = nullptr;
};

struct ExportReport {
    SectionRange range;
    u64 columns = 0;
    u64 chunks = 0;
    u64 clippedChunks = 0;
    /// By UID, the names that were written for want of a pair.
    std::map<std::string, std::string> guesses;
    /// Those of the store's blocks that a table may name.
    std::vector<std::string> uids;
};

/// Replaces the file at `path` atomically. After an error, it is as it was.
ExportReport exportFile(Provider& store, const std::string& path, const ExportOptions& options = {});

} // namespace woglac::region::pile
