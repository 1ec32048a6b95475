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
    u32 version = 0;
    Layout layout = Layout::Current;
    SectionRange range;
    u64 columns = 0;
    u64 chunks = 0;
    /// Whether the file's user data became the store's settings.
    bool tookSettings = false;
};

/// Validates the whole file, then stores every section, replacing what was there, and saves. `fileName` is for
/// messages, and `fingerprint` is a hash of the file.
ImportReport importFile(Provider& store, ByteView file, std::string_view fileName, const Sha256& fingerprint,
                        const ImportOptions& options = {});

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
};

/// Replaces the file at `path` atomically. After an error, it is as it was.
ExportReport exportFile(Provider& store, const std::string& path, const ExportOptions& options = {});

} // namespace woglac::region::pile
