#pragma once

#include "runtime/region/pile/format.h"
#include "runtime/region/pile/names.h"
#include "runtime/region/provider.h"

/// Moves one Block layer between a store and a `.pile` file. Chunk (x, y, z) is section z of column (x, y).
namespace woglac::region::pile {

struct ImportOptions {
    LayerName layer;
    /// Detected unless it is given.
    std::optional<Layout> layout;
    NameTable names;
};

struct ImportReport {
    uint32_t version = 0;
    Layout layout = Layout::Current;
    SectionRange range;
    uint64_t columns = 0;
    uint64_t chunks = 0;
    /// Whether the file's user data became the store's settings.
    bool tookSettings = false;
};

/// Validates the whole file, then stores every section, replacing what was there, and saves. `fileName` is for
/// messages, and `fingerprint` is a hash of the file.
Result<ImportReport> importFile(Provider& store, ByteView file, std::string_view fileName,
                                const Fingerprint& fingerprint, const ImportOptions& options = {});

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
    uint64_t columns = 0;
    uint64_t chunks = 0;
    uint64_t clippedChunks = 0;
};

/// Replaces the file at `path` atomically. After an error, it is as it was.
Result<ExportReport> exportFile(Provider& store, const std::string& path, const ExportOptions& options = {});

} // namespace woglac::region::pile
