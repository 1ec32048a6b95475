#include "runtime/region/pile/transfer.h"

#include "runtime/region/file_system.h"
#include "runtime/region/pile/extras.h"
#include "runtime/region/pile/settings.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

/// The lowest and the highest of some chunks' heights.
struct Heights {
    int32_t lowest = INT32_MAX, highest = INT32_MIN;

    void add(int32_t z) { *this = {std::min(lowest, z), std::max(highest, z)}; }
};

/// The ranges that Pile's own provider assumes, whatever a file says.
std::optional<SectionRange> standardRange(std::string_view dimension) {
    if (dimension == "overworld")
        return SectionRange{-4, 20};
    if (dimension == "nether")
        return SectionRange{0, 8};
    if (dimension == "end")
        return SectionRange{0, 16};
    return std::nullopt;
}

class Exporter {
public:
    Exporter(Provider& provider, const ExportOptions& exportOptions)
        : store(provider), options(exportOptions), layer(store.layer(options.layer).value()),
          manifest(store.manifest().value()),
          extras(store.extras(options.layer.dimension).value(), options.layer.dimension) {
        if (options.layer.type != ValueType::Block)
            fail(ErrorCode::InvalidArgument, "only a Block export can become a Pile file");
        survey();
    }

    void write(const ByteSink& sink) {
        Writer writer({report.range, userData()}, columns.size(), options.encoding, sink);
        for (const auto& [pos, heights] : columns) {
            Column column = extras.get(pos, report.range);
            for (int32_t z = heights.lowest; z <= heights.highest; ++z)
                loadBlocks({pos.x, pos.z, z}, column.sections[z - report.range.min].blocks);
            writer.write(column);
        }
        writer.finish();
    }

    ExportReport report;

private:
    /// Finds the columns and the section range from the indexes alone.
    void survey() {
        if (options.clip)
            options.clip->check(ErrorCode::InvalidArgument);
        const std::vector<RegionPos> regions = store.regions(layer).value();
        // Only the import of a file without any section leaves a dimension that rightly has no chunks.
        const bool importedEmpty = extras.range() && (extras.range()->size() == 0 || extras.positions().empty());
        if (regions.empty() && !importedEmpty)
            fail(ErrorCode::InvalidArgument, "the dimension '{}' has no Block export '{}'", options.layer.dimension,
                 options.layer.exportName);
        for (const ColumnPos pos : extras.positions())
            columns.try_emplace(pos);
        Heights all;
        for (const RegionPos region : regions) {
            for (const ChunkListing& chunk : store.listRegion(layer, region).value().chunks) {
                if (options.clip && !options.clip->contains(chunk.pos.z)) {
                    ++report.clippedChunks;
                    continue;
                }
                columns[{chunk.pos.x, chunk.pos.y}].add(chunk.pos.z);
                all.add(chunk.pos.z);
                ++report.chunks;
            }
            if (columns.size() > kMaxColumns)
                fail(ErrorCode::PayloadTooLarge, "a Pile file holds at most {} columns", kMaxColumns);
        }
        report.columns = columns.size();
        report.range = chooseRange(all);
    }

    SectionRange chooseRange(Heights all) const {
        std::optional<SectionRange> range = options.clip ? options.clip : extras.range();
        if (!range)
            range = standardRange(options.layer.dimension);
        if (report.chunks == 0)
            return range.value_or(SectionRange());
        if (!range)
            range = {all.lowest, int32_t(std::min<int64_t>(
                                     {all.highest + int64_t(1), INT32_MAX, all.lowest + int64_t(kMaxSections)}))};
        if (!range->contains(all.lowest) || !range->contains(all.highest))
            fail(
                ErrorCode::InvalidArgument,
                "the stored chunks have z from {} to {}, but the file's sections are {} to {}; give a range to clip to",
                all.lowest, all.highest, range->min, range->max - int64_t(1));
        return *range;
    }

    Bytes userData() const {
        if (const auto data = manifest.userData.find(options.layer.dimension); data != manifest.userData.end())
            return data->second;
        return options.layer.dimension == kDefaultDimension ? encodeSettings(manifest.settings) : Bytes();
    }

    /// Of several UIDs for one ID, one that the name table lists is preferred, and then the first in byte order.
    const std::map<uint16_t, std::string>& namesOf(uint32_t version) {
        const auto [entry, isNew] = namesByVersion.try_emplace(version);
        std::map<uint16_t, std::string>& names = entry->second;
        if (!isNew)
            return names;
        // Another thread may have added the version since the export began.
        if (version > manifest.versions.size())
            manifest = store.manifest().value();
        const WorldVersion& row = manifest.versions.at(version - 1);
        std::vector<MappedBlock> blocks = row.blocks;
        std::ranges::sort(blocks, {}, [&](const MappedBlock& block) {
            return std::pair(!options.names.hasPairFor(block.uid), std::string_view(block.uid));
        });
        for (const MappedBlock& block : blocks)
            if (row.imported || block.id > kUndefinedId)
                names.emplace(block.id, row.imported ? block.importedName : options.names.nameOf(block.uid));
        names.emplace(kAirId, options.names.nameOf(std::string(kAirUid)));
        names.emplace(kUndefinedId, options.names.nameOf(std::string(kUndefinedUid)));
        return names;
    }

    /// Leaves `blocks` as it is if the chunk is absent.
    void loadBlocks(ChunkPos pos, Cells& blocks) {
        CellIndices ids;
        const std::optional<LoadedChunk> chunk =
            store.loadPinned(layer, pos, std::as_writable_bytes(std::span(ids))).value();
        if (!chunk)
            return;
        const std::map<uint16_t, std::string>& names = namesOf(chunk->version);
        blocks.palette.clear();
        std::map<uint16_t, uint16_t> byId;
        std::map<std::string_view, uint16_t> byName;
        const auto indexOf = [&](uint16_t id) {
            const auto [entry, isNewId] = byId.try_emplace(id);
            if (isNewId) {
                const std::string& name = names.at(names.contains(id) ? id : kUndefinedId);
                const auto [named, isNewName] = byName.try_emplace(name, uint16_t(blocks.palette.size()));
                if (isNewName)
                    blocks.palette.push_back(name);
                entry->second = named->second;
            }
            return entry->second;
        };
        CellIndices indices;
        for (size_t cell = 0; cell < chunk->count; ++cell)
            indices[cell] = cell > 0 && ids[cell] == ids[cell - 1] ? indices[cell - 1] : indexOf(ids[cell]);
        // One value stands for the whole chunk, and 256 for each of its layers.
        for (size_t cell = chunk->count; cell < indices.size(); ++cell)
            indices[cell] = indices[cell - chunk->count];
        blocks.pack(indices);
    }

    Provider& store;
    const ExportOptions& options;
    const LayerHandle layer;
    Manifest manifest;
    const Extras extras;
    std::map<ColumnPos, Heights> columns;
    std::map<uint32_t, std::map<uint16_t, std::string>> namesByVersion;
};

} // namespace

Result<ExportReport> exportFile(Provider& store, const std::string& path, const ExportOptions& options) {
    return guarded([&] {
        FileSystem& files = options.files ? *options.files : posixFileSystem();
        // Opening refuses a directory, a device or a pipe, which the rename must not replace.
        files.open(path, Access::Read);
        Exporter exporter(store, options);
        replaceFile(files, path, [&](File& file) {
            uint64_t size = 0;
            exporter.write([&](ByteView bytes) { file.write(std::exchange(size, size + bytes.size()), bytes); });
        });
        return exporter.report;
    });
}

} // namespace woglac::region::pile
